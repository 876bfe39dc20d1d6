"""A stack's exported state. Fields that this tool does not know pass through untouched."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from assistant.model.paths import look_up
from assistant.model.release import Release
from assistant.model.urn import PROVIDER_PREFIX, STACK_TYPE, Urn, package_of
from assistant.model.values import (
    INTERNAL,
    MASK,
    META,
    SECRET_SIGNATURE,
    SIGNATURE,
    Properties,
    decode,
    encode,
    opened,
    revealed,
)

IN_A_PACKAGE = re.compile(r"(?:^|/)(?:node_modules|site-packages|dist-packages)/|@v\d")
"""Matches the path of a source file that belongs to an installed package."""


@dataclass(frozen=True, slots=True)
class Resource:
    """One entry of a stack's state, or one side of a preview's step."""

    urn: str
    type: str
    inputs: Properties = field(default_factory=dict, repr=False)
    outputs: Properties = field(default_factory=dict, repr=False)
    fields: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """The rest of the entry, under the export's names."""

    @classmethod
    def from_json(cls, raw: Mapping[str, Any]) -> "Resource":
        """Parse one entry of an export. Raises ValueError if it is not a resource."""
        rest = decode(dict(raw))
        urn = rest.pop("urn", None)
        if not isinstance(urn, str):
            raise ValueError("a resource has no `urn`")
        token = rest.pop("type", None) or Urn.parse(urn).type
        inputs, outputs = rest.pop("inputs", None) or {}, rest.pop("outputs", None) or {}
        if not isinstance(inputs, dict) or not isinstance(outputs, dict):
            raise ValueError(f"`inputs` and `outputs` of {urn} must be objects")
        _check_fields(urn, {**rest, "type": token})
        return cls(urn, token, inputs, outputs, rest)

    def to_json(self) -> dict[str, Any]:
        sides = {"inputs": self.inputs, "outputs": self.outputs}
        entry = {"urn": self.urn, "type": self.type, **self.fields}
        return dict(encode(entry | {name: side for name, side in sides.items() if side}))

    def with_fields(self, **fields: Any) -> "Resource":
        return replace(self, fields={**self.fields, **fields})

    @property
    def id(self) -> str:
        return str(self.fields.get("id") or "")

    @property
    def parent(self) -> str:
        return str(self.fields.get("parent") or "")

    @property
    def provider(self) -> str:
        """The reference to this resource's provider, `URN::ID`."""
        return str(self.fields.get("provider") or "")

    @property
    def protected(self) -> bool:
        return bool(self.fields.get("protect"))

    @property
    def pending_delete(self) -> bool:
        return bool(self.fields.get("delete"))

    @property
    def init_errors(self) -> bool:
        return bool(self.fields.get("initErrors"))

    @property
    def ignore_changes(self) -> list[str]:
        return list(self.fields.get("ignoreChanges") or [])

    @property
    def is_provider(self) -> bool:
        return self.type.startswith(PROVIDER_PREFIX)

    @property
    def is_component(self) -> bool:
        """True for a component resource, other than the stack itself."""
        return not self.fields.get("custom") and self.type != STACK_TYPE

    @property
    def is_managed(self) -> bool:
        """True for a cloud resource that a provider manages, and so diffs in a preview."""
        passive = self.pending_delete or self.fields.get("external") or self.fields.get("viewOf")
        builtin = self.type.startswith("pulumi:")
        return bool(self.fields.get("custom") and self.provider) and not passive and not builtin

    @property
    def declared_in_a_library(self) -> bool:
        """True if the code that declares it is an installed package, or outside the project."""
        is_outside = str(self.fields.get("sourcePosition")).startswith("project:///../")
        return is_outside or self.declared_in_a_package

    @property
    def declared_in_a_package(self) -> bool:
        """True if the code that declares it is an installed package."""
        return bool(IN_A_PACKAGE.search(str(self.fields.get("sourcePosition"))))

    @property
    def reference(self) -> str:
        """How other resources refer to this provider."""
        return f"{self.urn}::{self.id}"

    @property
    def release(self) -> Release:
        """For a provider's entry: its package and version."""
        return Release.of_provider(package_of(self.type), self.inputs)

    @property
    def variable_mappings(self) -> dict[str, str]:
        """A provider entry's `envVarMappings`, from source to target."""
        mappings = revealed(look_up(self.inputs, (INTERNAL, "envVarMappings")))
        return {str(k): str(v) for k, v in mappings.items()} if isinstance(mappings, dict) else {}

    @property
    def meta(self) -> Properties | None:
        """The parsed `__meta`: empty if absent, None if unreadable."""
        try:
            meta = json.loads(opened(self.outputs.get(META)) or "{}")
        except (TypeError, ValueError):
            return None
        return meta if isinstance(meta, dict) else None

    @property
    def marker(self) -> int:
        """The *marker*: the schema version in the outputs' `__meta`, or 0.

        A provider built on Terraform reads it to decide which state migrations to run.
        """
        text = str((self.meta or {}).get("schema_version", "0"))
        return int(text) if text.isdecimal() else 0

    def dependencies(self, name: object = None) -> list[str]:
        """Return the URNs that this input depends on or, by default, the whole resource."""
        by_input = self.fields.get("propertyDependencies") or {}
        if name is not None and by_input:
            return list(by_input.get(name) or [])
        return list(self.fields.get("dependencies") or [])


def _is_strings(value: object) -> bool:
    return value is None or (isinstance(value, list) and all(isinstance(v, str) for v in value))


def _check_fields(urn: str, fields: Mapping[str, Any]) -> None:
    by_input = fields.get("propertyDependencies") or {}
    fits = {
        "type": isinstance(fields["type"], str),
        "dependencies": _is_strings(fields.get("dependencies")),
        "ignoreChanges": _is_strings(fields.get("ignoreChanges")),
        "propertyDependencies": isinstance(by_input, dict)
        and all(map(_is_strings, by_input.values())),
    }
    for name, fit in fits.items():
        if not fit:
            raise ValueError(f"`{name}` of {urn} has the wrong type")


@dataclass(frozen=True)
class State:
    """A stack's resources in their stored order, and the rest of its export."""

    resources: tuple[Resource, ...] = ()
    document: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """The rest of the export, without the resources."""

    @classmethod
    def from_export(cls, document: Mapping[str, Any]) -> "State":
        """Parse `pulumi stack export` output or a backend's checkpoint file. Raises ValueError.

        A stack that was never deployed has a null deployment.
        """
        if "checkpoint" in document:
            # Go ignores the case of keys, and an import writes this one as `Latest`.
            checkpoint = {key.lower(): item for key, item in document["checkpoint"].items()}
            rest = {key: item for key, item in document.items() if key != "checkpoint"}
            document = {**rest, "deployment": checkpoint.get("latest")}
        deployment = dict(document.get("deployment") or {})
        entries = deployment.pop("resources", None) or []
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise ValueError("`resources` must be a list of objects")
        resources = tuple(Resource.from_json(entry) for entry in entries)
        for resource in resources:
            Urn.parse(resource.urn)
        return cls(resources, {**document, "deployment": deployment})

    def to_export(self) -> dict[str, Any]:
        resources = [resource.to_json() for resource in self.resources]
        return {**self.document, "deployment": {**self.deployment, "resources": resources}}

    def with_resources(self, resources: Iterable[Resource]) -> "State":
        return State(tuple(resources), self.document)

    @property
    def deployment(self) -> Mapping[str, Any]:
        return dict(self.document.get("deployment") or {})

    @property
    def pending_operations(self) -> int:
        return len(self.deployment.get("pending_operations") or [])

    @property
    def written_by(self) -> str:
        """The version of the CLI that last updated the stack."""
        return str((self.deployment.get("manifest") or {}).get("version") or "")

    @cached_property
    def by_urn(self) -> Mapping[str, Resource]:
        """The entries by URN, without older copies that are waiting to be deleted."""
        return {entry.urn: entry for entry in self.resources if not entry.pending_delete}

    @cached_property
    def providers(self) -> Mapping[str, Resource]:
        """The providers' entries by `URN::ID`."""
        return {entry.reference: entry for entry in self.resources if entry.is_provider}

    @cached_property
    def dependents(self) -> Mapping[str, list[str]]:
        """By URN, the resources that depend directly on it."""
        found: dict[str, list[str]] = {}
        for entry in self.by_urn.values():
            for urn in entry.dependencies():
                found.setdefault(urn, []).append(entry.urn)
        return found

    def components_above(self, entry: Resource) -> Iterator[Resource]:
        """Yield the components that contain this resource, innermost first."""
        seen = {entry.urn}  # A damaged state can have a cycle of parents.
        while (parent := self.by_urn.get(entry.parent)) and parent.urn not in seen:
            seen.add(parent.urn)
            if (entry := parent).is_component:
                yield parent

    def equals_but_for_secrets(self, other: "State") -> bool:
        """True if both hold the same resources, ignoring the content of secrets."""
        return len(self.resources) == len(other.resources) and all(
            one == two or _blank_secrets(one.to_json()) == _blank_secrets(two.to_json())
            for one, two in zip(self.resources, other.resources, strict=True)
        )

    def outline(self) -> str:
        """Return a hash of the resources that is the same whether secrets are encrypted or not."""
        return digest([_blank_secrets(resource.to_json()) for resource in self.resources])


def digest(document: object) -> str:
    """Return the SHA-256 of a JSON value, whatever the order of its keys."""
    text = json.dumps(document, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()


def _blank_secrets(raw: Any) -> Any:
    if isinstance(raw, dict):
        if raw.get(SIGNATURE) == SECRET_SIGNATURE:
            return MASK
        return {key: _blank_secrets(item) for key, item in raw.items()}
    if isinstance(raw, list):
        return [_blank_secrets(item) for item in raw]
    # The CLI holds numbers as doubles, and writes 1.0 as 1.
    return int(raw) if isinstance(raw, float) and raw.is_integer() else raw
