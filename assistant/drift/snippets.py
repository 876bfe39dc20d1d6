"""Writes the text that a user pastes: an argument for the program, or a rule for the settings."""

import json
import re
from datetime import date

from assistant.model.schema import Shape
from assistant.model.values import MASK, Value, is_object
from assistant.program.spelling import python_name, string_literal


def argument_name(key: str, runtime: str) -> str:
    return python_name(key) if runtime == "python" else key


def argument(key: str, value: Value, shape: Shape | None, runtime: str) -> str:
    """One line for a resource's arguments. Runtimes other than Python and YAML get TypeScript."""
    if runtime == "python":
        return f"{python_name(key)}={_literal(value, shape, runtime)},"
    if runtime == "yaml":
        return f"{key}: {_literal(value, shape, runtime)}"
    return f"{key}: {_literal(value, shape, 'typescript')},"


def _literal(value: Value, shape: Shape | None, language: str) -> str:
    if isinstance(value, list):
        return f"[{', '.join(_literal(item, shape and shape.item, language) for item in value)}]"
    if is_object(value):
        is_block = shape is not None and shape.kind == "object"
        pairs = (
            string_literal(argument_name(key, language) if is_block else key, language)
            + f": {_literal(item, shape and shape.child(key), language)}"
            for key, item in value.items()
            # A block in the outputs can have more fields than a program may set.
            if not is_block or (shape and shape.child(key))
        )
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, str):
        return string_literal(value, language)
    value = int(value) if isinstance(value, float) and value.is_integer() else value
    return repr(value) if language == "python" else json.dumps(value, default=repr)


def ignore_rule(stack: str, urn: str, path: str, expires: date) -> str:
    """An `[[ignore]]` table for one property, or for the whole resource if `path` is empty."""
    lines = [
        "[[ignore]]",
        f"stack = {_pattern(stack)}",
        f"urn = {_pattern(urn)}",
        *([f"property = {_pattern(path)}"] if path else []),
        'reason = "TODO: say why"',
        f"expires = {expires}",
    ]
    return "\n".join(lines)


def _pattern(text: str) -> str:
    """A TOML string with a pattern that fits this text.

    A pattern cannot escape `*`, and loses its outer spaces, so `?` stands for those characters.
    TOML reads the escapes of a Python string in the same way.
    """
    return string_literal(re.sub(r"\*|^\s|\s\Z", "?", text).replace(MASK, "*"), "python")
