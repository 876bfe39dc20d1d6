"""Compares two serialized Python dynamic providers without running either."""

import base64
import io
import pickle
import re
from enum import Enum
from functools import lru_cache
from typing import Any, Final

PROVIDER_KEY: Final = "__provider"
DYNAMIC_PACKAGES: Final = ("pulumi-python", "pulumi-nodejs")
_CODE_BUILDER: Final = "dill._dill._create_code"
_DISPLAY_ONLY: Final = ("__firstlineno__",)


class Difference(Enum):
    NONE = "none"
    MOVED = "moved"
    """Only file paths and line numbers differ."""
    CHANGED = "changed"
    UNKNOWN = "unknown"


class _Inert:
    """Stands for every class and function that the pickle names, and records what it is given."""

    name = ""

    def __new__(cls, *args: Any, **kwargs: Any) -> "_Inert":
        instance = super().__new__(cls)
        instance.__dict__["parts"] = [args, kwargs]
        return instance

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.parts: list[Any]

    def __call__(self, *args: Any) -> "_Inert":
        return type(self)(self, *args)

    def __setstate__(self, state: Any) -> None:
        self.parts.append(state)

    def __setitem__(self, key: Any, value: Any) -> None:
        self.parts.append((key, value))

    def append(self, item: Any) -> None:
        self.parts.append(item)


class _InertUnpickler(pickle._Unpickler):
    """Imports and calls nothing real. It keeps every call, since dill fills objects by calls."""

    def __init__(self, data: bytes) -> None:
        super().__init__(io.BytesIO(data))
        self.calls: list[_Inert] = []

    def find_class(self, module: str, name: str) -> type:
        calls = self.calls

        class Named(_Inert):
            def __new__(cls, *args: Any, **kwargs: Any) -> "Named":
                instance: Any = super().__new__(cls, *args, **kwargs)
                calls.append(instance)
                return instance  # type: ignore[no-any-return]

        Named.name = f"{module}.{name}"
        return Named


def difference(old: object, new: object) -> Difference:
    if not isinstance(old, str) or not isinstance(new, str):
        return Difference.UNKNOWN
    if old == new:
        return Difference.NONE
    first, second = _outline(old), _outline(new)
    if first is None or second is None:
        return Difference.UNKNOWN
    return Difference.MOVED if first == second else Difference.CHANGED


@lru_cache(maxsize=32)
def _outline(blob: str) -> str | None:
    """The pickle's content less its places, or None if it is not one that we can read."""
    try:
        unpickler = _InertUnpickler(base64.b64decode(blob, validate=True))
        root = unpickler.load()
        numbers = {id(call): number for number, call in enumerate(unpickler.calls)}
        calls = [(call.name, _plain(_placeless(call), numbers, ())) for call in unpickler.calls]
        return repr((calls, _plain(root, numbers, ())))
    except Exception:
        # A damaged or foreign pickle can raise nearly anything.
        return None


def _placeless(call: _Inert) -> list[Any]:
    """A code object's arguments without its file, first line and line table."""
    if call.name != _CODE_BUILDER:
        return call.parts
    arguments = list(call.parts[0])
    if not isinstance(arguments[0], int):
        del arguments[0]  # dill's copy of the old-style line table
    # Python 3.11 on has 18 arguments: ..., file, name, qualified name, line, table, ...
    file, line = (9, 12) if len(arguments) == 18 else (9, 11)
    expected = isinstance(arguments[file], str) and isinstance(arguments[line], int)
    if len(arguments) not in (16, 18) or not expected or not re.search(r"\S", arguments[file]):
        raise ValueError("an unknown layout")
    return [item for index, item in enumerate(arguments) if index not in (file, line, line + 1)]


def _plain(value: Any, numbers: dict[int, int], above: tuple[int, ...]) -> Any:
    if isinstance(value, _Inert):
        return "call", numbers[id(value)]
    if isinstance(value, type):
        return "name", getattr(value, "name", "")
    if id(value) in above:
        return "cycle", above.index(id(value))
    above = (*above, id(value))
    if isinstance(value, dict):
        items = [item for item in value.items() if item[0] not in _DISPLAY_ONLY]
        return "dict", [[_plain(part, numbers, above) for part in item] for item in items]
    if isinstance(value, set | frozenset):
        return "set", sorted(repr(_plain(item, numbers, above)) for item in value)
    if isinstance(value, list | tuple):
        return type(value).__name__, [_plain(item, numbers, above) for item in value]
    return value
