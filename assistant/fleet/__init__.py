"""Runs over many stacks: finding them, merging their results, and rendering one report."""
