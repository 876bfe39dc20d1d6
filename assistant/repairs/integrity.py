"""Checks state against Pulumi's integrity rules, and a few that `pulumi stack import` skips."""

from collections.abc import Iterator

from assistant.model.state import State
from assistant.model.urn import Urn


def integrity_problems(state: State) -> Iterator[str]:
    seen: set[str] = set()
    live: set[str] = set()
    providers: set[str] = set()
    for entry in state.resources:
        by_input = entry.fields.get("propertyDependencies") or {}
        needed = [
            entry.parent,
            entry.fields.get("deletedWith"),
            *entry.dependencies(),
            *(entry.fields.get("replaceWith") or ()),
            *(urn for urns in by_input.values() for urn in urns or ()),
        ]
        for urn in filter(None, needed):
            if urn not in seen:
                yield f"{entry.urn} refers to {urn}, which does not come before it"
        waived = entry.fields.get("pendingReplacement")
        if entry.provider and entry.provider not in providers and not waived:
            yield f"{entry.urn} has a provider that does not come before it"
        if Urn.parse(entry.urn).type != entry.type:
            yield f"{entry.urn} has the type {entry.type}"
        if not entry.pending_delete:
            if entry.urn in live:
                yield f"{entry.urn} is in state twice"
            live.add(entry.urn)
        seen.add(entry.urn)
        if entry.is_provider:
            providers.add(entry.reference)
