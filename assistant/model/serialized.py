"""Compares two serialized dynamic providers without running either."""

import base64
import io
import pickle
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import Any, ClassVar, Final

from assistant.model.values import MASK

PROVIDER_KEY: Final = "__provider"
DYNAMIC_PACKAGES: Final = ("pulumi-python", "pulumi-nodejs")
_NODE_START: Final = "exports.handler"
_CODE_BUILDER: Final = "dill._dill._create_code"


class Difference(Enum):
    """How the code of two serialized dynamic providers differs."""

    NONE = "none"
    MOVED = "moved"
    """The code is the same. Only file names, line numbers, comments or layout differ."""
    CHANGED = "changed"
    UNKNOWN = "unknown"


class _Call:
    """A recorded call that the pickle asks for, with whatever it then adds to the call's result."""

    def __init__(self, number: int, function: Any, arguments: Any) -> None:
        self.number, self.function, self.arguments = number, function, arguments
        self.additions: list[Any] = []

    def __setitem__(self, key: Any, value: Any) -> None:
        self.additions.append((key, value))

    def append(self, item: Any) -> None:
        self.additions.append(item)


@dataclass(frozen=True)
class _Name:
    text: str


class _InertUnpickler(pickle._Unpickler):
    """Reads a pickle without importing or calling anything.

    It records the calls instead, since dill builds and fills its objects through calls.
    """

    stack: list[Any]

    def __init__(self, data: bytes) -> None:
        super().__init__(io.BytesIO(data))
        self.calls: list[_Call] = []

    def find_class(self, module: str, name: str) -> _Name:
        return _Name(f"{module}.{name}")

    def _note_call(self) -> None:
        arguments, function = self.stack.pop(), self.stack.pop()
        self.calls.append(_Call(len(self.calls), function, arguments))
        self.stack.append(self.calls[-1])

    def _note_state(self) -> None:
        state = self.stack.pop()
        self.stack[-1].additions.append(state)

    def _refuse(self) -> None:
        raise pickle.UnpicklingError

    dispatch: ClassVar[dict[int, Any]] = {
        **pickle._Unpickler.dispatch,
        **dict.fromkeys(pickle.REDUCE + pickle.NEWOBJ, _note_call),
        **dict.fromkeys(pickle.BUILD, _note_state),
        **dict.fromkeys(pickle.INST + pickle.OBJ + pickle.NEWOBJ_EX, _refuse),
        **dict.fromkeys(pickle.EXT1 + pickle.EXT2 + pickle.EXT4, _refuse),
    }


def difference(old: object, new: object) -> Difference:
    """Compare two values of `__provider`, from Python or from Node.js."""
    if not isinstance(old, str) or not isinstance(new, str):
        return Difference.UNKNOWN
    if old == new:
        return Difference.NONE
    if old.startswith(_NODE_START) and new.startswith(_NODE_START):
        return _difference_in_node(old, new)
    first, second = _comparable_form(old), _comparable_form(new)
    if first is None or second is None:
        return Difference.UNKNOWN
    return Difference.MOVED if first == second else Difference.CHANGED


@lru_cache(maxsize=32)
def _difference_in_node(old: str, new: str) -> Difference:
    from assistant.model.serialized_node import parse_script

    if MASK in old or MASK in new:
        return Difference.UNKNOWN
    first, second = parse_script(old), parse_script(new)
    # Another compiler target rewrites code that nobody edited.
    if first is None or second is None or first.helpers != second.helpers:
        return Difference.UNKNOWN
    return Difference.MOVED if first.syntax == second.syntax else Difference.CHANGED


@lru_cache(maxsize=32)
def _comparable_form(blob: str) -> str | None:
    """Return the pickle's content without file names and line numbers. None if it is unreadable."""
    try:
        unpickler = _InertUnpickler(base64.b64decode(blob, validate=True))
        root = unpickler.load()
        calls = [
            [call.function, _without_positions(call), call.additions] for call in unpickler.calls
        ]
        return repr(_plain([calls, root], ()))
    except Exception:
        # A damaged or foreign pickle can raise nearly anything.
        return None


def _without_positions(call: _Call) -> list[Any]:
    """Return a call's arguments, without the file name and line numbers of a code object."""
    arguments = list(call.arguments)
    if call.function != _Name(_CODE_BUILDER):
        return arguments
    if not isinstance(arguments[0], int):
        del arguments[0]  # dill's copy of the old-style line table
    # From Python 3.11 there are 18: ..., file, name, qualified name, line, table, ...
    file, line = (10, 13) if len(arguments) == 18 else (10, 12)
    expected = isinstance(arguments[file], str) and isinstance(arguments[line], int)
    if len(arguments) not in (16, 18) or not expected:
        raise ValueError("an unknown layout")
    return [item for index, item in enumerate(arguments) if index not in (file, line, line + 1)]


def _plain(value: Any, above: tuple[int, ...]) -> Any:
    """Turn unpickled data into a form whose `repr` is stable. `above` detects cycles."""
    if isinstance(value, _Call):
        return "call", value.number
    if id(value) in above:
        return "cycle", above.index(id(value))
    above = (*above, id(value))
    if isinstance(value, dict):
        items = [item for item in value.items() if item[0] != "__firstlineno__"]
        return "dict", [[_plain(part, above) for part in item] for item in items]
    if isinstance(value, set | frozenset):
        return "set", sorted(repr(_plain(item, above)) for item in value)
    if isinstance(value, list | tuple):
        return type(value).__name__, [_plain(item, above) for item in value]
    return value
