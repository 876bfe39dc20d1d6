"""Reads and writes text, JSON, YAML and assistant.toml, with errors that name the place."""
