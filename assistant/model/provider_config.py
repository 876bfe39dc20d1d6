"""Parses and compares a provider's config, which holds objects and lists as JSON text."""

import json
from typing import Final

import yaml

from assistant.model.comparison import Likeness, compare
from assistant.model.values import INTERNAL, Value, opened

BOOKKEEPING: Final = ("version", INTERNAL, "pluginDownloadURL")
"""What the engine keeps among a provider's config."""


def parsed(value: Value, *, as_yaml: bool = False) -> Value:
    """The object or list that a config text holds as JSON or YAML, or else the value itself."""
    text = opened(value)
    if not isinstance(text, str) or not (as_yaml or text.startswith(("{", "["))):
        return value
    try:
        if as_yaml and any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text)):
            return value  # Aliases can expand without bound.
        return yaml.load(text, yaml.BaseLoader) if as_yaml else json.loads(text)
    except (ValueError, RecursionError, yaml.YAMLError):
        return value


def config_likeness(old: Value, new: Value) -> Likeness:
    """Compare two config values by their content, whatever the layout of their JSON text."""
    return compare(parsed(old), parsed(new))
