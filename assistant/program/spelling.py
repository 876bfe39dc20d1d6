"""How a program spells a schema's names."""

import re

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_PYTHON_RESERVED = frozenset({"from", "in", "class", "global", "import", "lambda", "not", "async"})


def python_name(name: str) -> str:
    """The name as Python SDKs have it: `zoneId` becomes `zone_id`."""
    snake = _WORD_START.sub("_", name).lower()
    return f"{snake}_" if snake in _PYTHON_RESERVED else snake
