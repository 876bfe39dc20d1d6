"""Which provider, at which release, the program gives each resource in state."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from assistant.evidence.target_keys import moved_keys
from assistant.model.comparison import Likeness
from assistant.model.evidence import Target
from assistant.model.preview import Preview, Step
from assistant.model.provider_config import BOOKKEEPING, config_likeness
from assistant.model.recipe import Recipes
from assistant.model.release import Release, version_in_default_name, writer_of
from assistant.model.state import Resource, State
from assistant.model.urn import Urn, is_default_provider, name_of, package_of, provider_urn
from assistant.model.values import Properties
from assistant.repairs.config_edits import config_edits, with_config_edits


def find_targets(
    state: State,
    preview: Preview,
    steps: Mapping[str, Step],
    recipes: Recipes,
    declared: Sequence[Release],
    written_by: Mapping[str, str],
) -> dict[str, Target]:
    """The provider that the program gives each resource, by the resource's URN in state.

    `steps` are by that URN too. `written_by` overrides old versions, by package. A resource that no
    preview reached is assumed to get the same provider as most others of its old provider.
    """
    users: dict[str, list[Resource]] = {}
    for entry in state.by_urn.values():
        if entry.is_managed and entry.provider in state.providers:
            users.setdefault(entry.provider, []).append(entry)

    targets: dict[str, Target] = {}
    for reference, resources in users.items():
        provider = state.providers[reference]
        seen = {
            entry.urn: provider_urn(step.provider)
            for entry in resources
            if (step := steps.get(entry.urn)) and step.new and step.provider
        }
        usual = next((urn for urn, _ in Counter(seen.values()).most_common(1)), None)
        usual = usual or _presumed_urn(provider, preview, declared)
        forced = any(("provider",) in steps[urn].changes and not steps[urn].diffed for urn in seen)
        by_urn = {
            urn: _target(provider, urn, preview, recipes, declared, forced, written_by)
            for urn in {usual, *seen.values()}
            if urn
        }
        for entry in resources:
            step = steps.get(entry.urn)
            # A resource that the program dropped is deleted by the default provider that made it.
            dropped = step is not None and step.new is None and is_default_provider(provider.urn)
            if not dropped and (target := by_urn.get(seen.get(entry.urn) or usual or "")):
                targets[entry.urn] = target
    return targets


def default_releases(preview: Preview) -> list[Release]:
    """The releases of a preview's default providers, read from names such as `default_6_1_0`."""
    named = (
        (package_of(step.type), version_in_default_name(provider_urn(step.provider)))
        for step in preview.steps.values()
    )
    return list({Release(package, version) for package, version in named if version})


def _presumed_urn(provider: Resource, preview: Preview, declared: Sequence[Release]) -> str | None:
    if not is_default_provider(provider.urn):
        step = preview.step_for(provider.urn)
        return step.urn if step else provider.urn if declared else None
    registered = [
        step.urn
        for step in preview.steps.values()
        if step.type == provider.type and step.new and is_default_provider(step.urn)
    ]
    if len(registered) == 1:
        return registered[0]
    release = _named_in_errors(provider.release, preview) or _declared(provider.release, declared)
    if release is None:
        return None
    return str(replace(Urn.parse(provider.urn), name=release.default_provider_name))


def _named_in_errors(old: Release, preview: Preview) -> Release | None:
    pattern = re.compile(rf"provider={re.escape(old.package)}@v?(\d+\.\d+\.\d+)(?![\w.+-])")
    matches = (pattern.search(failure.message) for failure in preview.failures)
    return next((old.at(match.group(1)) for match in matches if match), None)


def _declared(old: Release, declared: Sequence[Release]) -> Release | None:
    versions = {release.version for release in declared if release.package == old.package}
    return old.at(versions.pop()) if len(versions) == 1 else None


def _target(
    provider: Resource,
    urn: str,
    preview: Preview,
    recipes: Recipes,
    declared: Sequence[Release],
    forced: bool,
    written_by: Mapping[str, str],
) -> Target:
    old, step = provider.release, preview.steps.get(urn)
    config: Properties | None = None
    if step and step.new:
        config = step.inputs
        new = Release.of_provider(package_of(step.type), config)
    elif is_default_provider(urn):
        config = _default_config(old.package, preview)
        named = [r for r in (old, *declared) if r.default_provider_name == name_of(urn)]
        named = [release for release in named if release.package == old.package]
        new = old.at(named[0].version if named else version_in_default_name(urn) or old.version)
    else:
        new = _declared(old, declared) or old
    stays = urn == provider.urn or bool(step and step.old and step.old.urn == provider.urn)
    # Without `custom`, the entry was made up from a name in the events, so its config is unknown.
    before, after = (
        (provider.inputs, config)
        if provider.fields.get("custom") and config is not None
        else ({}, {})
    )
    names = sorted((after.keys() | (before.keys() if step else set())) - {*BOOKKEEPING})
    old = writer_of(old, written_by, meant=new != old or not _any_bump(preview))
    keys, reported = recipes.target_keys, step.changes if step and stays else ()
    moved = moved_keys(keys, before, after, reported)
    if moved and (edits := config_edits(provider, recipes, old, new)):
        # An edit that the new release demands, such as dropping a retired endpoint, moves nothing.
        carried = with_config_edits(provider, edits).inputs
        moved = moved if moved_keys(keys, carried, after, reported) else ()
    return Target(
        entry=provider,
        old=old,
        new=new,
        urn=urn,
        config=config or {},
        changed=tuple(
            key
            for key in names
            if config_likeness(before.get(key), after.get(key)) > Likeness.EQUAL
        ),
        moved=moved,
        replaced=forced or bool(stays and step and step.op == "replace"),
        same_provider=stays or (is_default_provider(urn) and is_default_provider(provider.urn)),
    )


def _default_config(package: str, preview: Preview) -> Properties | None:
    """The stack's config for a default provider, which lacks the plugin's own defaults."""
    if preview.config is None:
        return None
    prefix = re.compile(rf"{re.escape(package)}:(?:config:)?")
    return {prefix.sub("", key, 1): v for key, v in preview.config.items() if prefix.match(key)}


def _any_bump(preview: Preview) -> bool:
    return any(
        step.new and step.new.is_provider and (not step.old or step.old.release != step.new.release)
        for step in preview.steps.values()
    )
