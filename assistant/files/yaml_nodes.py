"""Finds values in a YAML file, and replaces them without touching a byte around them."""

from collections.abc import Mapping
from pathlib import Path

import yaml

from assistant.model.errors import InputError


def parsed(file: Path | None, text: str) -> yaml.Node | None:
    """Parse YAML into nodes, which know where they are in the text. Raises InputError."""
    try:
        node: yaml.Node | None = yaml.compose(text)
    except yaml.YAMLError:
        raise InputError(f"{file} cannot be read as YAML", "Correct it.") from None
    return node


def members(node: yaml.Node | None) -> dict[str, yaml.Node]:
    """Return a mapping's values by key. Any other node gives an empty result."""
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return {key.value: value for key, value in pairs if isinstance(key, yaml.ScalarNode)}


def with_values(text: str, values: Mapping[yaml.ScalarNode, str]) -> str:
    """Return the text with each of these scalars set to its new value. Quotes and comments stay."""
    # From the end, so that earlier positions hold.
    for node in sorted(values, key=lambda node: -node.start_mark.index):
        start, end = node.start_mark.index, node.end_mark.index
        text = text[:start] + text[start:end].replace(node.value, values[node]) + text[end:]
    return text
