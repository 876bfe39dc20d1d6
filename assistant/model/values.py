"""Property values: JSON, plus secrets and unknowns."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from sys import intern
from typing import Any, Final, TypeAlias

Value: TypeAlias = Any
Properties: TypeAlias = dict[str, Value]

SIGNATURE: Final = "4dabf18193072939515e22adb298388d"
SECRET_SIGNATURE: Final = "1b47061264138c4ac30d75fd1eb44270"
REFERENCE_SIGNATURE: Final = "5cf8f73096256a8f31e491e813e4eb8e"
UNKNOWN: Final = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"
MASK: Final = "[secret]"

META: Final = "__meta"
DEFAULTS: Final = "__defaults"
DELTA: Final = "__pulumi_raw_state_delta"
"""An output in which the Terraform bridge records how to rebuild Terraform's own state.

The code calls it the delta. It is only valid for the outputs that it was written with.
"""
INTERNAL: Final = "__internal"
RESERVED: Final = frozenset({META, DEFAULTS, DELTA, INTERNAL})
"""Keys that Pulumi or the bridge adds to inputs and outputs, and that are no properties."""


@dataclass(frozen=True, repr=False, slots=True)
class Secret:
    """A secret value.

    It is *sealed* if its content is not known: encrypted, or masked by Pulumi.
    """

    value: Value = None
    ciphertext: str | None = None

    @property
    def sealed(self) -> bool:
        return self.ciphertext is not None

    def __repr__(self) -> str:
        return MASK


def decode(raw: Any) -> Value:
    """Turn JSON from an export or an event into a value."""
    if isinstance(raw, dict):
        if raw.get(SIGNATURE) != SECRET_SIGNATURE:
            # Most values are text, and a call for each is a tenth of the time on a large stack.
            # Each event would else hold its own copy of every key.
            return {intern(k): v if type(v) is str else decode(v) for k, v in raw.items()}
        if "plaintext" in raw:
            return Secret(decode(json.loads(raw["plaintext"])))
        return Secret(ciphertext=str(raw.get("ciphertext", MASK)))
    if isinstance(raw, list):
        return [decode(item) for item in raw]
    return raw


def encode(value: Value) -> Any:
    """Turn a value into the JSON of an export.

    Secrets that are not sealed come out as plaintext.
    """
    if isinstance(value, Secret):
        if value.sealed:
            return {SIGNATURE: SECRET_SIGNATURE, "ciphertext": value.ciphertext}
        return {SIGNATURE: SECRET_SIGNATURE, "plaintext": json.dumps(encode(value.value))}
    if isinstance(value, dict):
        return {key: encode(item) for key, item in value.items()}
    if isinstance(value, list):
        return [encode(item) for item in value]
    return value


def opened(value: Value) -> Value:
    """Return the value without its outer secret wrappers. A sealed secret stays as it is."""
    while isinstance(value, Secret) and not value.sealed:
        value = value.value
    return value


def revealed(value: Value) -> Value:
    """Return the value with every secret unwrapped.

    Use it only to compare, or to send to a plugin.
    """
    value = opened(value)
    if isinstance(value, Secret):
        return MASK
    if isinstance(value, dict):
        return {key: revealed(item) for key, item in value.items()}
    return [revealed(item) for item in value] if isinstance(value, list) else value


def is_object(value: Value) -> bool:
    """Whether this is a plain object, not an asset, an archive or a resource reference."""
    return isinstance(value, dict) and SIGNATURE not in value


def is_zero(value: Value) -> bool:
    """Whether this is null, `""`, 0, false, `[]` or `{}`."""
    value = opened(value)
    if isinstance(value, dict):
        return all(key == DEFAULTS for key in value)
    return not isinstance(value, Secret) and not value


def is_blank(value: Value) -> bool:
    """Whether this holds nothing but zero values, at any depth."""
    value = opened(value)
    if is_object(value):
        return all(is_blank(item) for key, item in value.items() if key != DEFAULTS)
    if isinstance(value, list):
        return all(is_object(opened(item)) and is_blank(item) for item in value)
    return is_zero(value)


def walk(value: Value) -> Iterator[Value]:
    """The value and everything inside it, secrets and their content included."""
    yield value
    if isinstance(value, Secret):
        yield from walk(value.value)
    elif isinstance(value, dict):
        for item in value.values():
            yield from walk(item)
    elif isinstance(value, list):
        for item in value:
            yield from walk(item)


def has_secret(value: Value) -> bool:
    """True if the value is a secret, or holds one."""
    if isinstance(value, dict | list):
        return any(map(has_secret, value.values() if isinstance(value, dict) else value))
    return isinstance(value, Secret)


def has_unknown(value: Value) -> bool:
    return any(item == UNKNOWN for item in walk(value) if isinstance(item, str))


def is_masked(value: Value) -> bool:
    """True for a sealed secret, or a string in which the engine has put `[secret]`."""
    if isinstance(value, Secret):
        return value.sealed
    return isinstance(value, str) and MASK in value


def has_masked(value: Value) -> bool:
    return any(is_masked(item) for item in walk(value))


def mark_secrets(value: Value, like: Value) -> Value:
    """Mark as secret whatever is secret in `like`: plugins hand secrets back unmarked."""
    if isinstance(value, Secret) or value is None:
        return value
    if isinstance(value, dict) and isinstance(like, dict):
        return {key: mark_secrets(item, like.get(key)) for key, item in value.items()}
    # Lists may be reordered or reshaped, so one secret inside marks the whole.
    return Secret(value) if has_secret(like) else value


def without_defaults(value: Value) -> Value:
    """Return stored inputs as the program sent them, without those that `__defaults` lists."""
    if isinstance(value, Secret) and not value.sealed:
        return Secret(without_defaults(value.value))
    if is_object(value):
        listed = opened(value.get(DEFAULTS))
        filled = [DEFAULTS, *(listed if isinstance(listed, list) else [])]
        return {key: without_defaults(item) for key, item in value.items() if key not in filled}
    if isinstance(value, list):
        return [without_defaults(item) for item in value]
    return value


def scalar_to_string(value: str | float | bool) -> str:
    """Format a scalar as Terraform would: `true` for True, and `1` for 1.0."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int) or (
        isinstance(value, float) and math.isfinite(value) and value.is_integer()
    ):
        return str(int(value))
    return json.dumps(value)


def masked(value: Value) -> Any:
    """The value as JSON that is safe to show."""
    if isinstance(value, Secret):
        return MASK
    if isinstance(value, dict):
        return {key: masked(item) for key, item in value.items() if key not in RESERVED}
    if isinstance(value, list):
        return [masked(item) for item in value]
    return "[unknown]" if value == UNKNOWN else value
