"""Which of a resource's values are secret, whether or not a plugin marked them."""

from dataclasses import replace

from assistant.model.schema import ResourceSchema, Shape
from assistant.model.state import Resource
from assistant.model.values import Secret, Value, mark_secrets


def with_secrets_marked(resource: Resource, schema: ResourceSchema | None) -> Resource:
    """Marks, in inputs and outputs alike, what state, the schema or the options call secret."""
    sides = [resource.inputs, resource.outputs]
    for shape in (schema.inputs, schema.outputs) if schema else ():
        sides = [_marked(side, shape) for side in sides]
    named = dict.fromkeys(resource.fields.get("additionalSecretOutputs") or (), Secret())
    inputs, outputs = (mark_secrets(side, named) for side in sides)
    return replace(
        resource, inputs=mark_secrets(inputs, outputs), outputs=mark_secrets(outputs, inputs)
    )


def _marked(value: Value, shape: Shape | None) -> Value:
    if shape is None or value is None or isinstance(value, Secret):
        return value
    if shape.secret:
        return Secret(value)
    if isinstance(value, list):
        return [_marked(item, shape.item if shape.kind == "array" else shape) for item in value]
    if isinstance(value, dict):
        shape = shape.item if shape.kind == "array" else shape
        return {key: _marked(item, shape.child(key)) for key, item in value.items()}
    return value
