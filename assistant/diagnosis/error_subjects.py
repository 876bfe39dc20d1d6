"""Corrects which resource a saved preview's errors are about.

The engine reports a provider's bad config on the first resource that uses the provider. And with
`--diff`, the CLI prints an error with no resource at all.
"""

import re
from dataclasses import replace

from assistant.diagnosis.complaints import Complaint, complaint_in
from assistant.diagnosis.error_place import place_of_failure
from assistant.model.errors import PluginError
from assistant.model.failures import Failure, FailureKind, is_about_a_resource
from assistant.model.preview import Preview
from assistant.model.recipe import Recipes
from assistant.model.redaction import Redactor
from assistant.model.shell import quoted
from assistant.model.state import Resource, State
from assistant.model.urn import Urn, is_default_provider, name_of, package_of, provider_urn

_LONGEST_ERROR = 600


def with_subjects(
    preview: Preview, state: State, recipes: Recipes, redactor: Redactor
) -> tuple[Preview, list[PluginError]]:
    """Move each failure to the resource that it is about.

    Also return the providers' config errors.
    """
    failures, config_errors = [], {}
    for failure in preview.failures:
        is_providers = failure.kind in (FailureKind.OTHER, FailureKind.REJECTED_INPUTS)
        complaint = complaint_in(failure.message, recipes.error_phrases) if is_providers else None
        if complaint and (error := _config_error(failure, complaint, state, redactor)):
            config_errors[error.message] = error
            failures.append(replace(failure, urn=""))
        elif complaint and not is_about_a_resource(failure):
            holders = _resources_with_the_value(state, complaint, failure.message)
            failures += [replace(failure, urn=entry.urn) for entry in holders] or [failure]
        else:
            failures.append(failure)
    return replace(preview, failures=tuple(failures)), list(config_errors.values())


def _resources_with_the_value(state: State, complaint: Complaint, message: str) -> list[Resource]:
    """The resources that hold the failing value, if they are all of one type."""
    found = [
        entry
        for entry in state.by_urn.values()
        if entry.is_managed and place_of_failure(entry, complaint, message)
    ]
    return found if len({entry.type for entry in found}) == 1 else []


def _config_error(
    failure: Failure, complaint: Complaint, state: State, redactor: Redactor
) -> PluginError | None:
    """Return an error about the provider's config, if that is what the failure is about."""
    resource = state.by_urn.get(failure.urn)
    provider = state.providers.get(resource.provider) if resource else None
    key = complaint.key
    if complaint.about != "config":
        message = failure.message
        if not (resource and provider) or place_of_failure(resource, complaint, message):
            return None
        if not (place := place_of_failure(provider, complaint, message)):
            return None
        key = str(place.path[0])
    text = redactor.message(failure.message, about=failure.urn)[:_LONGEST_ERROR]
    package = _package(failure, state)
    subject = f"the provider {package}" if package else "a provider"
    return PluginError(
        f"The config of {subject} is at fault, and no resource: {text}",
        _advice(redactor.text(key) if key else None, package, resource),
    )


def _package(failure: Failure, state: State) -> str:
    if is_about_a_resource(failure):
        return package_of(Urn.parse(failure.urn).type)
    packages = {package_of(entry.type) for entry in state.providers.values()}
    return packages.pop() if len(packages) == 1 else ""


def _advice(key: str | None, package: str, resource: Resource | None) -> str:
    if key is None:
        return "Give the provider the credentials and config that the error asks for."
    named_package, _, name = key.rpartition(":")
    name = re.sub(r"_([a-z0-9])", lambda match: match[1].upper(), name)
    provider = provider_urn(resource.provider) if resource else ""
    if provider and not is_default_provider(provider):
        return f"Set `{name}` on the provider `{name_of(provider)}` in your program."
    full = f"{named_package.removesuffix(':config') or package or 'PROVIDER'}:{name}"
    return f"Set `{full}`: run `pulumi config set {quoted(full)}`, which asks for the value."
