"""The steps for a removed type that cannot be renamed: import its successor, forget the old one."""

import re
from collections.abc import Iterator

from assistant.diagnosis.case import Case
from assistant.model.paths import look_up, provider_path
from assistant.model.shell import quoted
from assistant.model.state import Resource
from assistant.model.urn import STACK_TYPE, is_default_provider, name_of, provider_urn
from assistant.model.values import scalar_to_string

_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")


def forget_steps(case: Case) -> Iterator[str]:
    """Yield the commands that import the new resources and drop the old entry from state."""
    if case.stored is None:
        return
    if imports_for(case):
        yield (
            "Run `assistant check --import-file import.json`, then "
            "`pulumi import --file import.json`, and add the code that it prints."
        )
    force = " --force" if case.stored.protected else ""
    yield (
        "Before any `pulumi up`, forget the old entry, which leaves the object as it is: "
        f"`pulumi state delete{force} {quoted(case.stored.urn)}`"
    )


def imports_for(case: Case) -> tuple[dict[str, str], ...]:
    """Entries of a `pulumi import` file, with `parent` and `provider` still as URNs."""
    stored = case.stored
    if stored is None or case.target is None:
        return ()
    context = {"version": case.target.new.version}
    if not is_default_provider(provider_urn(stored.provider)):
        context = {"provider": provider_urn(stored.provider)}
    if stored.parent and f"::{STACK_TYPE}::" not in stored.parent:
        context["parent"] = stored.parent
    return tuple(
        {"type": item.type, "name": name_of(stored.urn) + item.suffix, "id": import_id, **context}
        for recipe in case.recipes
        for item in recipe.imports
        if all(condition.holds(stored) for condition in item.when)
        and (import_id := _filled(item.id, stored, case))
    )


def _filled(template: str, stored: Resource, case: Case) -> str | None:
    """Fill in an import ID's template. None if state lacks a part, or holds it as a secret."""
    properties = {**stored.inputs, **stored.outputs, "id": stored.id}
    parts = {
        name: look_up(properties, provider_path(name)) for name in _PLACEHOLDER.findall(template)
    }
    for part in parts.values():
        if not isinstance(part, str | int | float) or part == "":
            return None
        if case.evidence.redactor.holds_secret(part):
            return None
    return _PLACEHOLDER.sub(lambda match: scalar_to_string(parts[match.group(1)]), template)
