"""Predicts, before any preview, which providers the program has moved to a new major version."""

from dataclasses import replace

from assistant.engine.installed_sdks import installed_release
from assistant.model.evidence import Target
from assistant.model.release import Release, version_key, writer_of
from assistant.model.state import Resource
from assistant.model.urn import Urn, is_default_provider
from assistant.upgrade.options import Options
from assistant.upgrade.session import Session


def expected_upgrades(session: Session, options: Options) -> dict[str, Target]:
    """The target of each such provider in state, by its reference.

    Smaller bumps are left out. Most of them change nothing, so a head start would be wasted.
    """
    providers = session.state.providers
    used = {entry.provider for entry in session.state.resources if entry.is_managed}
    stored = {reference: providers[reference].release for reference in used & providers.keys()}
    packages = {release.package for release in stored.values()}
    installed = {package: installed_release(session.cli, package) for package in packages}
    return {
        reference: target_after_bump(providers[reference], writer_of(old, options.written_by), new)
        for reference, old in sorted(stored.items())
        if (new := installed[old.package]) and old.version and _major(new) > _major(old)
    }


def target_after_bump(provider: Resource, old: Release, new: Release) -> Target:
    """The provider that a program uses if it changes nothing but the release."""
    if is_default_provider(provider.urn):
        urn = str(replace(Urn.parse(provider.urn), name=new.default_provider_name))
        # A default provider gets the stack's config, and not the old plugin's defaults.
        return Target(provider, old, new, urn, {"version": new.version})
    # An explicit provider in a YAML program stores the base plugin's version.
    names_plugin = provider.inputs.get("version") == provider.release.plugin_version
    version = new.plugin_version if names_plugin else new.version
    return Target(provider, old, new, provider.urn, {**provider.inputs, "version": version})


def _major(release: Release) -> tuple[int, int]:
    """Before 1.0, each minor version counts as a major one."""
    version = version_key(release.version)
    return version.major, 0 if version.major else version.minor
