"""The imports and commands for a resource whose successors must be imported in its place."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from assistant.model.paths import look_up, provider_path
from assistant.model.recipe import Recipe, Reimport
from assistant.model.shell import quoted
from assistant.model.state import Resource
from assistant.model.urn import STACK_TYPE, is_default_provider, name_of, provider_urn
from assistant.model.values import Value, scalar_to_string

_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
IMPORT_FLAGS = "--protect=false --generate-code=false"
"""For resources that the program already has. By default an import protects them."""


def missing_imports(
    stored: Resource,
    recipes: Sequence[Recipe],
    version: str,
    in_state: Iterable[Resource],
    is_public: Callable[[Value], bool],
) -> tuple[dict[str, str], ...]:
    """Entries of a `pulumi import` file, for the successors of `stored` that state lacks.

    Their `parent` and `provider` are still URNs.
    """
    context = {"version": version}
    if not is_default_provider(provider_urn(stored.provider)):
        context = {"provider": provider_urn(stored.provider)}
    if stored.parent and f"::{STACK_TYPE}::" not in stored.parent:
        context["parent"] = stored.parent
    return tuple(
        {"type": item.type, "name": name, "id": import_id, **context}
        for name, item in _missing(stored, recipes, in_state)
        if not item.cannot_import and (import_id := _filled(item.id, stored, is_public))
    )


def not_imported(
    stored: Resource,
    recipes: Sequence[Recipe],
    in_state: Iterable[Resource],
    is_public: Callable[[Value], bool],
) -> Iterator[str]:
    """Says what becomes of each successor that `missing_imports` leaves out."""
    for name, item in _missing(stored, recipes, in_state):
        if item.cannot_import:
            yield (
                f"`{name}` is not imported, because {item.cannot_import}. "
                "The next deployment creates it, which sends the program's value once more."
            )
        elif not _filled(item.id, stored, is_public):
            yield f"Import `{name}` yourself: a part of its ID, `{item.id}`, is secret or unknown."


def _missing(
    stored: Resource, recipes: Sequence[Recipe], in_state: Iterable[Resource]
) -> Iterator[tuple[str, Reimport]]:
    """Each successor that state lacks, with its name."""
    others = (one for one in in_state if one.parent == stored.parent and one.urn != stored.urn)
    siblings = {(one.type, name_of(one.urn)) for one in others}
    listed = (item for recipe in recipes for item in recipe.imports)
    for item in (one for entry in listed for one in entry.needed_by(stored)):
        if (item.type, name := name_of(stored.urn) + item.suffix) not in siblings:
            yield name, item


def import_file_text(entries: Iterable[dict[str, str]]) -> str:
    """The file for `pulumi import --file`, which refers to parents and providers by a table."""
    names: dict[str, str] = {}
    resources = [
        entry
        | {
            key: names.setdefault(entry[key], f"{key}{len(names)}")
            for key in ("parent", "provider")
            if key in entry
        }
        for entry in entries
    ]
    table = {name: urn for urn, name in names.items()}
    return json.dumps({"nameTable": table, "resources": resources}, indent=1) + "\n"


def state_steps(
    forgotten: Iterable[Resource],
    in_state: Sequence[Resource],
    import_step: str | None,
    old_providers: Iterable[str],
    flags: str = "",
) -> Iterator[str]:
    """The steps that import the successors and drop the old entries, in an order that is safe.

    `old_providers` are the URNs of explicit providers that state may still have at the old release.
    `flags` go on each command, such as its stack.
    """
    targets = "".join(f" --target {quoted(urn)}" for urn in dict.fromkeys(old_providers))
    if import_step and not targets:
        yield import_step
    for stored in forgotten:
        urn = stored.urn
        yield (
            "Before any `pulumi up`, forget the old entry, which leaves the object as it is: "
            f"`pulumi state delete{' --force' * stored.protected}{flags} {quoted(urn)}`"
        )
        if users := [e.urn for e in in_state if urn in (e.parent, *e.dependencies())]:
            yield (
                f"Pulumi refuses that while {', '.join(sorted(map(name_of, users)))} depends on "
                "it, and `--target-dependents` would forget those too. So first remove its URN "
                "from their entries, with `pulumi stack export` and `pulumi stack import`."
            )
    # Updating a provider deletes the entries under it that the program has dropped.
    if import_step and targets:
        yield f"Then update only the provider, which the import runs: `pulumi up{flags}{targets}`"
        yield import_step


def _filled(template: str, stored: Resource, is_public: Callable[[Value], bool]) -> str | None:
    """Fill in an import ID's template. None if state lacks a part, or holds it as a secret."""
    properties = {**stored.inputs, **stored.outputs, "id": stored.id}
    parts = {
        name: look_up(properties, provider_path(name)) for name in _PLACEHOLDER.findall(template)
    }
    for part in parts.values():
        if not isinstance(part, str | int | float) or part == "" or not is_public(part):
            return None
    return _PLACEHOLDER.sub(lambda match: scalar_to_string(parts[match.group(1)]), template)
