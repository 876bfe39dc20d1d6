"""Finds and applies edits to state that end false changes and keep its meaning. It does no I/O.

The search is never given the program's values, so a repair cannot absorb a user's edit. The one
exception is `sync`, which copies a dynamic provider's code when the user asks for that.
"""
