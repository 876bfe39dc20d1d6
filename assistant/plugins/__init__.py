"""Pulumi's provider protocol: find a plugin, start it, question it."""
