"""Runs over many stacks."""
