"""Confirms a suggested rename by reading the cloud, and turns renames into ordinary recipes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Final

import yaml

from assistant.codemod.edits.catalogue import Catalogue
from assistant.codemod.edits.deployed import Deployed
from assistant.codemod.evidence import NewPlugin
from assistant.codemod.result import Codemod, Rename
from assistant.files.text import write_output
from assistant.model.errors import InputError
from assistant.model.paths import expand, look_up, parse_path
from assistant.model.recipe import Recipe
from assistant.model.release import version_key
from assistant.model.values import Properties, Value, is_blank, revealed, without_defaults
from assistant.repairs.recipe_edits import follow
from assistant.repairs.reshape import EditError
from assistant.schemas.tokens import name_in

_MOST_READS: Final = 20
"""For each rename and stack."""
_READ_BY_PLUGIN: Final = "the new plugin reads the deployed value under the new name"


class LiveCheck:
    """Compares each deployed value with what the new plugin reads under the suggested name."""

    def __init__(self, catalogue: Catalogue, renames: Sequence[Rename]) -> None:
        self._catalogue, self._renames = catalogue, renames
        self._agreeing: set[Rename] = set()
        self._differing: set[Rename] = set()

    def users(self, rename: Rename, deployed: Iterable[Deployed]) -> list[Deployed]:
        return [
            one
            for one in deployed
            if one.is_old and one.resource.type == rename.type and _stored(one, rename)
        ][:_MOST_READS]

    def is_needed_for(self, deployed: Sequence[Deployed]) -> bool:
        return any(self.users(rename, deployed) for rename in self._renames)

    def read(self, plugin: NewPlugin, deployed: Sequence[Deployed]) -> None:
        """Reads one stack's resources from the cloud, and compares their values."""
        live: dict[Deployed, Properties] = {}
        for rename in self._renames:
            for one in self.users(rename, deployed):
                if one not in live:
                    live[one] = self._live(plugin, one)
                stored, read = _stored(one, rename), _values(live[one], rename.to)
                if read and read != stored:
                    self._differing.add(rename)
                # A false or a zero is what most properties hold, so it proves nothing.
                elif read and not all(map(is_blank, stored)):
                    self._agreeing.add(rename)

    def results(self) -> list[Rename]:
        def judged(rename: Rename) -> Rename:
            if rename in self._differing:
                evidence = f"{rename.evidence}, but the new plugin reads another value there"
                return rename.model_copy(update={"evidence": evidence})
            update = {"confirmed": True, "evidence": _READ_BY_PLUGIN}
            return rename.model_copy(update=update) if rename in self._agreeing else rename

        return list(map(judged, self._renames))

    def _live(self, plugin: NewPlugin, one: Deployed) -> Properties:
        """A resource's outputs in the cloud. Empty if the read fails or finds another object."""
        entry, provider = one.resource, plugin.of(one.resource)
        entry = replace(entry, type=self._catalogue.change(entry.type).new_token)
        # A plugin repeats what it does not read, so it is not shown any suggested name.
        hidden = {parse_path(rename.to)[0] for rename in self._renames if "." not in rename.to}
        inputs, outputs = (
            {key: value for key, value in side.items() if key not in hidden}
            for side in (entry.inputs, entry.outputs)
        )
        reading = provider and provider.read(replace(entry, inputs=inputs, outputs=outputs))
        return (reading.outputs or {}) if reading and reading.id == entry.id else {}


def _stored(one: Deployed, rename: Rename) -> list[Value]:
    """The deployed values, in the form that they take under the new name."""
    entry = replace(one.resource, inputs=one.sent)
    if rename.conversion:
        try:
            entry, _ = follow(entry, [Recipe.model_validate(_conversion(rename))])
        except EditError:
            return []
    return _values(entry.inputs, rename.path) or _values(entry.outputs, rename.path)


def _conversion(rename: Rename) -> dict[str, object]:
    return {"id": "", "types": [rename.type], "to": "", "reason": "", "edits": rename.conversion}


def _values(properties: Properties, pattern: str) -> list[Value]:
    found = (look_up(properties, path) for path in expand(properties, parse_path(pattern)))
    return [without_defaults(revealed(value)) for value in found if value not in (None, "")]


def as_recipe(rename: Rename, catalogue: Catalogue) -> Recipe:
    new = catalogue.new
    return Recipe.model_validate(_document(rename, new.version, new.numbering) | {"draft": False})


def save_recipes(plan: Codemod, file: Path) -> None:
    """Writes a plan's renames as a new recipe file. One that nothing confirmed is a draft."""
    if file.exists():
        raise InputError(f"{file} exists already", "No file was changed. Name a new one.")
    recipes = [_document(rename, plan.version, plan._numbering) for rename in plan.renames]
    document = {"format_version": 1, "recipes": recipes}
    write_output(file, yaml.safe_dump(document, sort_keys=False, width=100))


def _document(rename: Rename, version: str, numbering: str) -> dict[str, object]:
    return {
        "id": f"renamed/{rename.type}/{rename.path}",
        "types": [rename.type],
        "from": f"<{version_key(version)}",
        "to": f">={version_key(version)}",
        "numbering": numbering,
        "reason": f"`{name_in(rename.type)}` now calls it `{rename.to}`: {rename.evidence}",
        "edits": [
            *rename.conversion,
            {"op": "move", "path": rename.path, "to": rename.to, "in": rename.side},
        ],
        **({} if rename.confirmed else {"draft": True}),
    }
