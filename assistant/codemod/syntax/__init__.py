"""Parsers that reduce Python, TypeScript, JavaScript and YAML to one small tree."""
