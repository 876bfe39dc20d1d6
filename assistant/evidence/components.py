"""Finds the component packages, such as awsx, that the program has bumped."""

from collections.abc import Callable, Mapping, Sequence

from assistant.evidence.targets import default_releases
from assistant.model.evidence import ComponentPackage
from assistant.model.preview import Preview
from assistant.model.release import Release, version_key
from assistant.model.schema import PackageSchema
from assistant.model.state import State
from assistant.model.urn import Urn, package_of


def component_packages(
    state: State,
    preview: Preview,
    declared: Callable[[], Sequence[Release]],
    schemas: Mapping[str, Callable[[], PackageSchema]],
) -> dict[str, ComponentPackage]:
    """The packages that the program uses, or may use, at another version than state does.

    `schemas` are those of bumped providers. They tell a provider's components from the user's own
    that borrow its name.
    """
    stored = [entry.release for entry in state.providers.values()]
    components = {
        package
        for token in {
            entry.type for entry in state.by_urn.values() if not entry.fields.get("custom")
        }
        if (package := package_of(token)) not in schemas or not schemas[package]().lacks(token)
    }
    packages = sorted(components & {release.package for release in stored})
    if not packages:
        return {}
    registered = (step.new for step in preview.steps.values() if step.new)
    used = [*(e.release for e in registered if e.is_provider), *default_releases(preview)]
    changing = (Urn.parse(urn).types for urn, step in preview.steps.items() if not step.quiet)
    in_question = {package_of(token) for types in changing for token in types[:-1]}
    found = {}
    for package in packages:
        old, new = _versions(stored, package), _versions(used, package)
        if not new and package in in_question:
            # CLIs before 3.131 hide default providers' steps.
            new = _versions(declared(), package)
        if new - old or (not new and package in in_question):
            found[package] = ComponentPackage(
                max(old - new or old, key=version_key),
                max(new - old, key=version_key, default=None),
            )
    return found


def _versions(releases: Sequence[Release], package: str) -> set[str]:
    return {release.version for release in releases if release.package == package}
