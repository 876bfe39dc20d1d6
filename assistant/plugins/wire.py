"""Converts property values to and from the protobuf structs of the provider protocol."""

from dataclasses import dataclass
from typing import Final

from google.protobuf import struct_pb2

from assistant.model.values import (
    MASK,
    REFERENCE_SIGNATURE,
    SECRET_SIGNATURE,
    SIGNATURE,
    Properties,
    Secret,
    Value,
)
from assistant.plugins.special_values import for_plugin


@dataclass(frozen=True, slots=True)
class Encoding:
    """How special values are sent."""

    secrets: bool = True
    """If false, a secret is sent as its plain value."""
    references: bool = True
    """If false, a resource reference is sent as the resource's ID or URN."""
    from_state: bool = False
    """If true, assets, archives and references are converted from the form that state has."""


_UNCHANGED: Final = Encoding()


def to_struct(properties: Properties, encoding: Encoding = _UNCHANGED) -> struct_pb2.Struct:
    struct = struct_pb2.Struct()
    for key, value in properties.items():
        _write(struct.fields[key], value, encoding)
    return struct


def _write(slot: struct_pb2.Value, value: Value, encoding: Encoding) -> None:
    if isinstance(value, str):
        slot.string_value = value
    elif isinstance(value, bool):
        slot.bool_value = value
    elif value is None:
        slot.null_value = struct_pb2.NULL_VALUE
    elif isinstance(value, Secret):
        inner = MASK if value.sealed else value.value
        wrapped = {SIGNATURE: SECRET_SIGNATURE, "value": inner} if encoding.secrets else inner
        _write(slot, wrapped, encoding)
    elif isinstance(value, list):
        slot.list_value.SetInParent()
        for item in value:
            _write(slot.list_value.values.add(), item, encoding)
    elif not isinstance(value, dict):
        slot.number_value = value
    elif value.get(SIGNATURE) == REFERENCE_SIGNATURE and not encoding.references:
        _write(slot, value.get("id") or value.get("urn"), encoding)
    else:
        if encoding.from_state:
            value = for_plugin(value)
        slot.struct_value.SetInParent()
        fields = slot.struct_value.fields
        for key, item in value.items():
            _write(fields[key], item, encoding)


def from_struct(struct: struct_pb2.Struct) -> Properties:
    return {key: _read(slot) for key, slot in struct.fields.items()}


def _read(slot: struct_pb2.Value) -> Value:
    kind = slot.WhichOneof("kind")
    if kind == "struct_value":
        value = from_struct(slot.struct_value)
        return Secret(value.get("value")) if value.get(SIGNATURE) == SECRET_SIGNATURE else value
    if kind == "list_value":
        return [_read(item) for item in slot.list_value.values]
    if kind == "number_value":
        number = slot.number_value
        return int(number) if number.is_integer() else number
    return None if kind in (None, "null_value") else getattr(slot, str(kind))
