"""Puts state, a preview and the plugins' answers together. No I/O happens here."""
