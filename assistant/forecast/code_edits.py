"""Turns the edits that single resources need into the forecast's list of code edits."""

from collections.abc import Iterable

from assistant.model.forecast import CodeEdit, Site
from assistant.model.redaction import Redactor
from assistant.model.state import Resource
from assistant.model.values import Value
from assistant.program.required_edits import Need
from assistant.program.source import source_of


def pin(path: str, value: Value) -> Need:
    """The edit that keeps a value which the new release would change."""
    summary = f"Set `{path}` to keep its value: the new release would change it"
    return Need("pin", summary, path, value=value)


def merged(needs: Iterable[tuple[Resource, Need]], redactor: Redactor) -> tuple[CodeEdit, ...]:
    """List each edit once, with every resource that needs it."""
    groups: dict[tuple[str, str, str], tuple[Need, dict[str, Site]]] = {}
    for resource, need in needs:
        _, sites = groups.setdefault((resource.type, need.kind, need.summary), (need, {}))
        value = None if need.value is None else redactor.value(need.value)
        sites.setdefault(
            resource.urn, Site(urn=resource.urn, source=source_of(resource), value=value)
        )
    edits = (
        CodeEdit(
            kind=need.kind,
            type=token,
            path=need.path,
            to=need.to,
            summary=need.summary,
            certain=need.certain,
            sites=tuple(sites.values()),
        )
        for (token, _, _), (need, sites) in groups.items()
    )
    return tuple(sorted(edits, key=lambda edit: (not edit.certain, edit.type)))
