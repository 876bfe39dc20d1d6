"""Decides which repairs are safe, and whether a preview of repaired state confirms them. No I/O.

Two previews are judged here. The *rehearsal* runs on a private copy of the stack, before anything
is written. The *verification* runs on the real stack, after the write.
"""
