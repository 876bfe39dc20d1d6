"""Which provider, at which release, the program gives each resource in state."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Final

from assistant.model.evidence import Target
from assistant.model.paths import touches
from assistant.model.preview import Preview, Step
from assistant.model.release import Release, version_in_default_name
from assistant.model.state import Resource, State
from assistant.model.urn import Urn, is_default_provider, name_of, package_of, provider_urn
from assistant.model.values import Likeness, Properties, Value, compare, is_blank, opened

TARGET_KEYS: Final = (
    "region",
    "zone",
    "location",
    "project",
    "projectId",
    "account",
    "accountId",
    "subscriptionId",
    "tenantId",
    "environment",
    "organization",
    "owner",
    "profile",
    "assumeRole",
    "assumeRoles",
    "kubeconfig",
    "context",
    "cluster",
    "clusterIdentifier",
    "namespace",
    "host",
    "address",
    "url",
    "endpoint",
    "endpoints",
    "apiUrl",
    "apiHostname",
    "baseUrl",
)
"""Provider config that says where resources live."""


def find_targets(
    state: State,
    preview: Preview,
    steps: Mapping[str, Step],
    declared: Sequence[Release] = (),
    written_by: Mapping[str, str] | None = None,
) -> dict[str, Target]:
    """`steps` are by the URN in state. `written_by` overrides old versions, by package.

    A resource that no preview reached is taken to go where the others of its provider go.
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
            urn: _target(provider, urn, preview, declared, forced, written_by or {})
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
    """The releases that the names of a preview's default providers give."""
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
    declared: Sequence[Release],
    forced: bool,
    written_by: Mapping[str, str],
) -> Target:
    old, step = provider.release, preview.steps.get(urn)
    if step and step.new:
        config = step.inputs
        new = Release.of_provider(package_of(step.type), config)
    elif is_default_provider(urn):
        prefix = re.compile(rf"{re.escape(old.package)}:(?:config:)?")
        config = {prefix.sub("", k, 1): v for k, v in preview.config.items() if prefix.match(k)}
        named = [r for r in (old, *declared) if r.default_provider_name == name_of(urn)]
        named = [release for release in named if release.package == old.package]
        new = old.at(named[0].version if named else version_in_default_name(urn) or old.version)
    else:
        config, new = {}, _declared(old, declared) or old
    override = written_by.get(old.package) or (written_by.get("") if new != old else None)
    if not override and written_by.get("") and not _any_bump(preview):
        override = written_by[""]
    stays = urn == provider.urn or bool(step and step.old and step.old.urn == provider.urn)
    return Target(
        entry=provider,
        old=old.at(override) if override else old,
        new=new,
        urn=urn,
        config=config,
        moved=_moved_keys(provider.inputs, config, step if stays else None),
        replaced=forced or bool(stays and step and step.op == "replace"),
        same_provider=stays or (is_default_provider(urn) and is_default_provider(provider.urn)),
    )


def _any_bump(preview: Preview) -> bool:
    return any(
        step.new and step.new.is_provider and (not step.old or step.old.release != step.new.release)
        for step in preview.steps.values()
    )


def config_likeness(old: Value, new: Value) -> Likeness:
    """Provider config holds structured values as JSON text, in any key order."""
    return compare(_parsed(old), _parsed(new))


def _parsed(value: Value) -> Value:
    text = opened(value)
    if isinstance(text, str) and text.startswith(("{", "[")):
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            return value
    return value


def _moved_keys(old: Properties, new: Properties, step: Step | None) -> tuple[str, ...]:
    """From one known value to another. A key that only now appears may name the same place."""
    moved = []
    for key in TARGET_KEYS:
        if is_blank(old.get(key)) or is_blank(new.get(key)):
            continue
        likeness = config_likeness(old[key], new[key])
        reported = step is not None and touches((key,), step.changes)
        if likeness is Likeness.DIFFERENT or (likeness is Likeness.MASKED and reported):
            moved.append(key)
    return tuple(moved)
