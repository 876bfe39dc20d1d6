"""Edits that keep meaning, and the search for those that a plugin accepts. No I/O happens here.

Nothing in this package is given the program's values, so a repair cannot absorb a user's edit.
The two exceptions only read them to refuse (`expectations`) or by the user's choice (`sync`).
"""
