"""Replaces a resource's names and values with others of the same shape.

Everything is replaced unless the caller lists it, so a field that nobody thought of is safe.
"""

import ipaddress
import json
import re
import string
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from random import SystemRandom
from typing import Final

from assistant.model.paths import Path, format_path, leaves, provider_path
from assistant.model.redaction import Redactor
from assistant.model.schema import ResourceSchema, Shape
from assistant.model.state import Resource
from assistant.model.values import (
    DEFAULTS,
    META,
    REFERENCE_SIGNATURE,
    RESERVED,
    SIGNATURE,
    Properties,
    Secret,
    Value,
    is_object,
    is_zero,
    revealed,
    scalar_to_string,
    walk,
)

SMALL: Final = 100_000
"""Numbers below this are counts, ports and durations. Larger ones may be IDs."""
_ASSET: Final = "c44067f5952c0a294b673a41bacd8c17"
_ARCHIVE: Final = "0def7320c3a5731c473e5ecbe6d01bc7"
_RUN = re.compile(r"[A-Za-z0-9\x80-\U0010ffff]+")
_SYNTAX: Final = frozenset({"true", "false", "null", "arn", "http", "https"})
_SMALL_NUMBER = re.compile(r"0|[1-9][0-9]{0,4}")
_ATTEMPTS: Final = 200


class Aliases:
    """One random replacement for each word, so that `www` matches in a name and a hostname."""

    def __init__(self, resources: Collection[Resource]) -> None:
        self._random = SystemRandom()
        self._words: dict[str, str] = {}
        self._addresses: dict[object, str] = {}
        self._secrets: dict[str, int] = {}
        texts = (text for e in resources for text in texts_in([e.urn, e.id, e.inputs, e.outputs]))
        self._taken = {word.lower() for text in texts for word in _RUN.findall(text)}

    def text(self, text: str) -> str:
        return self._address(text) or _RUN.sub(lambda match: self._word(match.group()), text)

    def number(self, number: float) -> int:
        return int(self._word(str(abs(int(number))))) * (-1 if number < 0 else 1)

    def secret(self, value: Value) -> Value:
        """A numbered placeholder. Equal secrets get the same one; length and form are lost."""
        if isinstance(value, bool):
            return False
        number = self._secrets.setdefault(scalar_to_string(value), len(self._secrets) + 1)
        return f"redacted-secret-{number}" if isinstance(value, str) else number

    def _word(self, word: str) -> str:
        if word in _SYNTAX:
            return word
        folded = "".join(char.lower() if char.isascii() else char for char in word)
        if folded not in self._words:
            self._words[folded] = self._fresh(folded)
        pairs = zip(word, self._words[folded], strict=True)
        return "".join(new.upper() if old.isupper() else new for old, new in pairs)

    def _fresh(self, word: str) -> str:
        letters = "abcdef" if set(word) <= set(string.hexdigits) else string.ascii_lowercase
        pools = [string.digits if char in string.digits else letters for char in word]
        pools[0] = pools[0].lstrip("0").replace(word[0], "")
        fresh = word
        # Very short words can run out of unused replacements, and then share one.
        for _ in range(_ATTEMPTS):
            fresh = "".join(map(self._random.choice, pools))
            if fresh not in self._taken:
                break
        self._taken.add(fresh)
        return fresh

    def _address(self, text: str) -> str | None:
        """A random private address if the text is an IP address, since plugins validate those."""
        try:
            interface = ipaddress.ip_interface(text)
        except ValueError:
            return None
        if interface not in self._addresses:
            base = ipaddress.ip_network("10.0.0.0/8" if interface.version == 4 else "fd00::/8")
            fresh = base[self._random.randrange(base.num_addresses)]
            if interface.ip == interface.network.network_address:
                length = interface.network.prefixlen
                fresh = ipaddress.ip_network(f"{fresh}/{length}", strict=False).network_address
            self._addresses[interface] = str(fresh)
        suffix = f"/{interface.network.prefixlen}" if "/" in text else ""
        return self._addresses[interface] + suffix


@dataclass(frozen=True)
class Anonymizer:
    aliases: Aliases
    redactor: Redactor
    keys: Collection[str] = ()
    """Nested keys that are the provider's property names, not keys of the user's maps."""
    words: Collection[str] = ()
    """Whole values that are the provider's own, such as the members of an enum."""
    properties: Collection[str] = ()
    """Top-level properties whose values the user chose to keep. Secrets still go."""
    kept: set[str] = field(default_factory=set, compare=False)
    """Collects every text that came through unchanged."""

    def resource(self, original: Resource, urn: str, provider: str) -> Resource:
        """The anonymized resource. Of its options, only `ignoreChanges` is kept."""
        outputs = self._side(original.outputs, original.id)
        if META in original.outputs and "schema_version" in (original.meta or {}):
            # The rest of it is the provider's private data, which can hold anything.
            outputs[META] = json.dumps({"schema_version": str(original.marker)})
        fields: Properties = {"custom": True, "id": self.aliases.text(original.id)}
        if self.redactor.holds_secret(original.id):
            fields["id"] = self.aliases.secret(original.id)
        names = {*original.inputs, *original.outputs, "*"}
        ignored = (provider_path(text) for text in original.ignore_changes)
        if paths := [self._path(path) for path in ignored if path and path[0] in names]:
            fields["ignoreChanges"] = paths
        inputs = self._side(original.inputs, original.id)
        return Resource(urn, original.type, inputs, outputs, {**fields, "provider": provider})

    def _path(self, path: Path) -> str:
        return format_path(
            (path[0], *(self._key(p) if isinstance(p, str) else p for p in path[1:]))
        )

    def _side(self, side: Properties, own_id: str) -> Properties:
        result = {
            name: self._value(value, own_id, keep=name in self.properties)
            for name, value in side.items()
            if name not in RESERVED
        }
        if isinstance(filled := revealed(side.get(DEFAULTS)), list):
            result[DEFAULTS] = [name for name in filled if name in list(result)]
        return result

    def _key(self, key: str) -> str:
        if self.redactor.holds_secret(key):
            return str(self.aliases.secret(key))
        return key if key in self.keys else self.aliases.text(key)

    def _value(self, value: Value, own_id: str, *, keep: bool, secret: bool = False) -> Value:
        def inner(item: Value, secret: bool = secret) -> Value:
            return self._value(item, own_id, keep=keep, secret=secret)

        if isinstance(value, Secret):
            hidden = self.aliases.secret("") if value.sealed else inner(value.value, True)
            return Secret(hidden)
        if isinstance(value, list):
            return [inner(item) for item in value]
        if is_object(value):
            result = {self._key(k): inner(item) for k, item in value.items() if k not in RESERVED}
            if isinstance(filled := revealed(value.get(DEFAULTS)), list):
                result[DEFAULTS] = [self._key(str(name)) for name in filled]
            return result
        if isinstance(value, dict):
            if value[SIGNATURE] == REFERENCE_SIGNATURE:
                return inner(value.get("id") or "")
            if value[SIGNATURE] == _ARCHIVE:
                return {SIGNATURE: _ARCHIVE, "assets": {}}
            return {SIGNATURE: _ASSET, "text": "redacted"}
        return self._scalar(value, own_id, keep, secret)

    def _scalar(self, value: Value, own_id: str, keep: bool, secret: bool) -> Value:
        if is_zero(value):
            return value
        # Plugins copy secrets into outputs that nobody marked.
        if secret or (value is not True and self.redactor.holds_secret(scalar_to_string(value))):
            return self.aliases.secret(value)
        if not isinstance(value, str):
            is_id = scalar_to_string(value) == own_id
            return (
                value if keep or (abs(value) < SMALL and not is_id) else self.aliases.number(value)
            )
        if value == own_id:
            return self.aliases.text(value)
        if keep or value in self.words:
            self.kept.add(value)
            return value
        return value if _SMALL_NUMBER.fullmatch(value) else self.aliases.text(value)


def texts_in(value: Value) -> Iterator[str]:
    """Every key and scalar, as text."""
    for item in walk(value):
        if isinstance(item, dict):
            yield from item
        elif isinstance(item, str | int | float) and not isinstance(item, bool):
            yield scalar_to_string(item)


def nested_keys(resource: Resource, schemas: Collection[ResourceSchema]) -> set[str]:
    """The keys below the top level, less those that a schema shows to be of the user's maps."""
    shapes = [shape for schema in schemas for shape in (schema.inputs, schema.outputs)]
    paths = (path for side in (resource.inputs, resource.outputs) for path, _ in leaves(side))
    return {
        key
        for path in paths
        for depth, key in enumerate(path[1:], 1)
        if isinstance(key, str) and _kinds_at(path[:depth], shapes) - {"any"} != {"map"}
    }


def _kinds_at(path: Path, shapes: Collection[Shape]) -> set[str]:
    return {found.kind for shape in shapes if (found := shape.at(path))}
