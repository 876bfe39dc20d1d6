"""The part of a Pulumi package schema that gives the shapes of resources and functions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

_KINDS = {"integer": "number", "number": "number", "string": "string", "boolean": "boolean"}
_TYPE_REFERENCE = "#/types/"


@dataclass(frozen=True)
class Shape:
    """One property's type. Nested shapes resolve on demand, since types may be recursive."""

    spec: Mapping[str, Any] = field(repr=False)
    types: Mapping[str, Any] = field(repr=False)

    @cached_property
    def _resolved(self) -> Mapping[str, Any]:
        return self.types.get(self.type_token or "", {}) if "$ref" in self.spec else self.spec

    @cached_property
    def kind(self) -> str:
        """`string`, `number`, `boolean`, `array`, `object`, `map`, or `any` where it is open."""
        spec = self._resolved
        declared = spec.get("type")
        if "oneOf" in spec or declared is None:
            return "any"
        if declared == "object":
            return "object" if "properties" in spec or "$ref" in self.spec else "map"
        return "array" if declared == "array" else _KINDS.get(declared, "any")

    @property
    def type_token(self) -> str | None:
        """The token of the object type or enum that this refers to."""
        reference = str(self.spec.get("$ref", ""))
        is_own = reference.startswith(_TYPE_REFERENCE)
        return reference.removeprefix(_TYPE_REFERENCE).replace("%2F", "/") if is_own else None

    @property
    def noun(self) -> str:
        """The kind in words, such as `a list`."""
        return {"array": "a list", "object": "an object"}.get(self.kind, f"a {self.kind}")

    @cached_property
    def item(self) -> "Shape":
        """The shape of a list's items or a map's values."""
        spec = self._resolved
        return Shape(spec.get("items") or spec.get("additionalProperties") or {}, self.types)

    @cached_property
    def properties(self) -> Mapping[str, "Shape"]:
        specs = self._resolved.get("properties") or {}
        return {name: Shape(spec, self.types) for name, spec in specs.items()}

    @property
    def required(self) -> tuple[str, ...]:
        return tuple(self._resolved.get("required") or ())

    @property
    def secret(self) -> bool:
        return bool(self.spec.get("secret"))

    @property
    def default(self) -> Any:
        """What an SDK sends where the program sets nothing, or None."""
        return self.spec.get("const", self.spec.get("default"))

    def child(self, part: object) -> "Shape | None":
        """Return the type of a property or an item, or None if the schema has no such property."""
        if self.kind == "object":
            return self.properties.get(str(part))
        return self if self.kind == "any" else self.item

    def at(self, path: tuple[object, ...]) -> "Shape | None":
        """Return the type at a path, or None if the schema has no such property."""
        shape: Shape | None = self
        for part in path:
            shape = shape.child(part) if shape else None
        return shape


@dataclass(frozen=True)
class ResourceSchema:
    """The inputs and outputs of one resource type, or of one function."""

    inputs: Shape
    outputs: Shape
    aliases: tuple[str, ...]
    deprecation: str = ""


class PackageSchema:
    """One release's schema. It is empty for a plugin that embeds none."""

    def __init__(
        self, document: Mapping[str, Any], aliases: Mapping[str, Iterable[str]] | None = None
    ) -> None:
        """Pass `aliases`, by resource type, if the document builds its resources on demand.

        Finding a type's successors would otherwise build them all.
        """
        self._aliases = aliases
        self._functions: Mapping[str, Any] = document.get("functions") or {}
        self._resources: Mapping[str, Any] = document.get("resources") or {}
        self._types: Mapping[str, Any] = document.get("types") or {}
        self._provider: Mapping[str, Any] = document.get("provider") or {}
        self._built: dict[str, ResourceSchema] = {}

    @property
    def document(self) -> Mapping[str, Any]:
        """All of the schema that is used here."""
        return {
            "resources": self._resources,
            "types": self._types,
            "provider": self._provider,
            "functions": self._functions,
        }

    @property
    def settings(self) -> Shape:
        """The inputs of the provider itself."""
        return self._object(self._provider.get("inputProperties"), None)

    @property
    def is_empty(self) -> bool:
        """True if the schema lists no resource."""
        return not self._resources

    @property
    def tokens(self) -> list[str]:
        return list(self._resources)

    @property
    def function_tokens(self) -> list[str]:
        return list(self._functions)

    @property
    def types(self) -> Mapping[str, Any]:
        """The object types and enums, by token."""
        return self._types

    @property
    def provider(self) -> ResourceSchema | None:
        """The provider as a resource, or None if the schema does not list its settings."""
        inputs = self.settings
        return ResourceSchema(inputs, self._object(None, None), ()) if inputs.properties else None

    def lacks_function(self, token: str) -> bool:
        """True if the schema lists functions, and this is not one of them."""
        return bool(self._functions) and token not in self._functions

    def function(self, token: str) -> ResourceSchema | None:
        if (spec := self._functions.get(token)) is None:
            return None
        given, result = (
            spec.get("inputs") or {},
            spec.get("outputs") or spec.get("returnType") or {},
        )
        return ResourceSchema(
            self._object(given.get("properties"), given.get("required")),
            self._object(result.get("properties"), result.get("required")),
            (),
            spec.get("deprecationMessage", ""),
        )

    def lacks(self, token: str) -> bool:
        """True if the schema lists resources, and this is not one of them."""
        return bool(self._resources) and token not in self._resources

    def resource(self, token: str) -> ResourceSchema | None:
        spec = self._resources.get(token)
        if spec is not None and token not in self._built:
            self._built[token] = ResourceSchema(
                self._object(spec.get("inputProperties"), spec.get("requiredInputs")),
                self._object(spec.get("properties"), spec.get("required")),
                tuple(alias["type"] for alias in spec.get("aliases") or () if "type" in alias),
                spec.get("deprecationMessage", ""),
            )
        return self._built.get(token)

    def successors(self, token: str) -> tuple[str, ...]:
        """The types that declare this one as an alias."""
        return tuple(self._by_alias.get(token, ()))

    @cached_property
    def _by_alias(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        declared = self._aliases or {
            token: [alias["type"] for alias in spec.get("aliases") or () if "type" in alias]
            for token, spec in self._resources.items()
        }
        for token, aliases in declared.items():
            for alias in set(aliases) - {token}:
                found.setdefault(alias, []).append(token)
        return found

    def _object(self, properties: object, required: object) -> Shape:
        spec = {"type": "object", "properties": properties or {}, "required": required}
        return Shape(spec, self._types)
