"""Writes a schema's names, and strings, as a program's source code has them."""

import re
from functools import lru_cache

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_PYTHON_RESERVED = frozenset({"from", "in", "class", "global", "import", "lambda", "not", "async"})
_SHORT_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
# JSON's pairs of surrogates would be two characters to Python, and an error to YAML.
_BEYOND_FOUR_DIGITS = {
    "python": "\\U{:08x}",
    "yaml": "\\U{:08x}",
    "typescript": "\\u{{{:x}}}",
    "nodejs": "\\u{{{:x}}}",
}


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    """The name without case or underscores, so that `zoneId` and `zone_id` compare equal."""
    return name.replace("_", "").lower()


def python_name(name: str) -> str:
    """The name as Python SDKs have it: `zoneId` becomes `zone_id`."""
    snake = _WORD_START.sub("_", name).lower()
    return f"{snake}_" if snake in _PYTHON_RESERVED else snake


def string_literal(text: str, language: str) -> str:
    """Source code in double quotes that gives exactly this text when the program runs.

    `language` is `python`, `yaml`, or `typescript` (also by its runtime's name, `nodejs`). The
    literal is one line of printable characters. For YAML it is an expression of a program, where
    Pulumi reads `$$` as one `$` and `${` as a reference. It does not suit a stack's config file.
    """
    if language not in _BEYOND_FOUR_DIGITS:
        raise ValueError(f"No string literals are known for the language {language!r}.")

    def escaped(char: str) -> str:
        if char in _SHORT_ESCAPES or char.isprintable():
            return _SHORT_ESCAPES.get(char, char)
        code = ord(char)
        return f"\\u{code:04x}" if code <= 0xFFFF else _BEYOND_FOUR_DIGITS[language].format(code)

    text = text.replace("$", "$$") if language == "yaml" else text
    return '"' + "".join(map(escaped, text)) + '"'
