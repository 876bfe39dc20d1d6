"""Reads previews and state from files that users saved or pasted."""
