"""One command per module, as a function of the module's name.

They import the rest of the tool only when they run, which keeps `--help` fast.
"""
