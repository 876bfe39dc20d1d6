"""Edits a program for a new release of a provider.

`planning` gathers the state, the schemas and the files, and `writing` writes the result. Between
them nothing does I/O: `syntax` parses every language into one tree, `languages` holds all that
differs between them, and `edits` decides what to change.
"""
