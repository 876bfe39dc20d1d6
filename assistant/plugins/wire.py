"""Values as the provider protocol carries them."""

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


def to_struct(
    properties: Properties, *, secrets: bool = True, references: bool = True
) -> struct_pb2.Struct:
    """Secrets and references are flattened for a plugin that does not accept them."""
    struct = struct_pb2.Struct()
    for key, value in properties.items():
        _write(struct.fields[key], value, secrets, references)
    return struct


def _write(slot: struct_pb2.Value, value: Value, secrets: bool, references: bool) -> None:
    if isinstance(value, str):
        slot.string_value = value
    elif isinstance(value, bool):
        slot.bool_value = value
    elif value is None:
        slot.null_value = struct_pb2.NULL_VALUE
    elif isinstance(value, Secret):
        inner = MASK if value.sealed else value.value
        wrapped = {SIGNATURE: SECRET_SIGNATURE, "value": inner} if secrets else inner
        _write(slot, wrapped, secrets, references)
    elif isinstance(value, list):
        slot.list_value.SetInParent()
        for item in value:
            _write(slot.list_value.values.add(), item, secrets, references)
    elif not isinstance(value, dict):
        slot.number_value = value
    elif value.get(SIGNATURE) == REFERENCE_SIGNATURE and not references:
        _write(slot, value.get("id") or value.get("urn"), secrets, references)
    else:
        slot.struct_value.SetInParent()
        fields = slot.struct_value.fields
        for key, item in value.items():
            _write(fields[key], item, secrets, references)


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
