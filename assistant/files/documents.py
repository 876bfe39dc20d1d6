"""Reads JSON and YAML files. Errors name the file and the line, but never quote a value."""

import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, Final, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from assistant.files.text import LARGEST_FILE, read_text
from assistant.model.errors import InputError

DEEPEST_NESTING: Final = 100
MOST_VALUES: Final = 12_000_000
LARGEST_HANDWRITTEN_FILE: Final = 8 * 1024**2
_BETWEEN_DOCUMENTS = re.compile(r"[\s\ufeff\x1a]*(?:(?<=\}),\s*)?")  # Items cut from an array.
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_TOO_DEEP = f"values nest deeper than the limit of {DEEPEST_NESTING} levels"
_DECODER = json.JSONDecoder()
_LONGEST_LINE = 8 * 1024**2
_NOT_BEFORE_VALUES = bytes(set(range(256)) - set(b",{["))

M = TypeVar("M", bound=BaseModel)


class CutOffError(InputError):
    """The file ends inside a document."""


def json_documents(path: Path, text: str) -> Iterator[tuple[int, Any]]:
    """Yield each JSON document in the text, with its offset.

    They may be one per line, pretty-printed one after another, or the items of one array.
    """
    # Limit the number of values, which decides memory use more than the size does. Most values
    # follow one of these characters.
    if len(text) > MOST_VALUES and sum(map(text.count, ",{[")) > MOST_VALUES:
        raise InputError(f"{path} holds more than the limit of {MOST_VALUES:,} values")
    position = _skip(_BETWEEN_DOCUMENTS, text, 0)
    in_array = text.startswith("[", position)
    separator = _BETWEEN_ITEMS if in_array else _BETWEEN_DOCUMENTS
    position += in_array
    while (position := _skip(separator, text, position)) < len(text):
        if in_array and text[position] == "]":
            in_array, separator, position = False, _BETWEEN_DOCUMENTS, position + 1
            continue
        try:
            document, end = _DECODER.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise _syntax_error(path, text, position, error) from None
        except RecursionError:
            raise _too_deep(place(path, text, position)) from None
        except ValueError:
            raise InputError(f"{place(path, text, position)}: a number is too long") from None
        brackets = text.count("{", position, end) + text.count("[", position, end)
        if brackets > DEEPEST_NESTING and _is_too_deep(document):
            raise _too_deep(place(path, text, position))
        yield position, document
        position = end
    if in_array:
        raise CutOffError(f"{path} ends inside its JSON array", "Save it again, whole.")


def json_lines(path: Path) -> Iterator[Any]:
    """Yield the JSON document on each line of a UTF-8 file, without holding the file in memory.

    Raises OSError or ValueError for any other file, or one past a limit. Use `json_documents` then,
    which gives a clear error.
    """
    if not path.is_file() or path.stat().st_size > LARGEST_FILE:
        raise ValueError("not a file within the limit")
    with path.open("rb") as file:
        pieces = iter(partial(file.read, _LONGEST_LINE), b"")
        if sum(len(piece.translate(None, _NOT_BEFORE_VALUES)) for piece in pieces) > MOST_VALUES:
            raise ValueError("too many values")
    with path.open(encoding="utf-8-sig") as file:
        for line in iter(partial(file.readline, _LONGEST_LINE), ""):
            document = from_json(line)  # Twice as fast as `json`, and it shares equal strings.
            if line.count("{") + line.count("[") > DEEPEST_NESTING and _is_too_deep(document):
                raise ValueError("too deep")
            yield document


def place(path: Path, text: str, offset: int) -> str:
    """Return `FILE, line N` for an offset into the file's text."""
    line = text.count("\n", 0, offset) + 1
    return f"{path}, line {line}"


def read_json_object(path: Path, what: str) -> dict[str, Any]:
    """Read a file that holds one JSON object. `what` names it in errors, as in `a plan`."""
    return only_object(path, read_text(path), what)


def only_object(path: Path, text: str, what: str) -> dict[str, Any]:
    """Parse text that must be exactly one JSON object. Raises InputError."""
    documents = [document for _, document in json_documents(path, text)]
    if len(documents) != 1 or not isinstance(documents[0], dict):
        raise InputError(f"{path} is not {what}: it must hold exactly one JSON object")
    return documents[0]


class _StrictLoader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """A safe YAML loader that also refuses a key that occurs twice."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(None, None, "a key is repeated", key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def load_yaml(text: str | bytes, loader: Any) -> Any:
    """Like `yaml.load`, but it raises YAMLError for nesting that would crash the loader."""
    depth = 0
    for event in yaml.parse(text, loader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > DEEPEST_NESTING:
            mark: Any = event.start_mark
            raise yaml.MarkedYAMLError(None, None, _TOO_DEEP, mark)
    return yaml.load(text, loader)


def read_yaml(path: Path) -> Any:
    """Read a handwritten YAML file. Raises InputError if it is invalid, too large or too deep."""
    text = read_text(path, LARGEST_HANDWRITTEN_FILE)
    try:
        document = load_yaml(text, _StrictLoader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line}: not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, ValueError):
        raise InputError(f"{path} is not valid YAML: it holds an unreadable value") from None
    if _is_too_deep(document, most_values=len(text) + 1_000_000):
        raise InputError(f"{path}: its YAML aliases expand without bound")
    return document


def validated(model: type[M], document: Any, path: Path, what: str) -> M:
    """Parse a document as a model. Raises InputError if it is invalid, or in a newer format."""
    version = document.get("format_version") if isinstance(document, dict) else None
    if isinstance(version, int) and version > 1:
        raise InputError(
            f"{path} has format_version {version}, and this release reads {what} only up to 1",
            "Upgrade pulumi-upgrade-assistant.",
        )
    try:
        return model.model_validate(document)
    except ValidationError as error:
        problems = [
            f"{'.'.join(map(str, item['loc'])) or 'the top level'}: {item['msg']}"
            for item in error.errors()[:10]
        ]
        raise InputError(f"{path} is not {what}: {'; '.join(problems)}") from None


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _syntax_error(path: Path, text: str, start: int, error: json.JSONDecodeError) -> InputError:
    where = f"{path}, line {error.lineno}, column {error.colno}"
    rest = text[error.pos :].rstrip()
    ends_here = error.msg.startswith("Unterminated") or re.fullmatch(r"[\w.+\\-]{0,6}", rest)
    if text[start] == "{" and ends_here:
        return CutOffError(f"{where}: the file ends inside a JSON value", "Save it again, whole.")
    return InputError(f"{where}: not valid JSON: {error.msg}")


def _too_deep(where: str) -> InputError:
    return InputError(f"{where}: {_TOO_DEEP}")


def _is_too_deep(document: Any, most_values: float = float("inf")) -> bool:
    """True if the document nests past the limit, or holds more than `most_values` values."""
    level, count = [document], 0
    for _ in range(DEEPEST_NESTING):
        containers = [item for item in level if isinstance(item, dict | list)]
        count += sum(map(len, containers))
        if not containers or count > most_values:
            return bool(containers)
        level = [
            child
            for item in containers
            for child in (item.values() if isinstance(item, dict) else item)
        ]
    return True
