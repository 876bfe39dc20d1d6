"""Component packages, such as awsx, as the subject of a forecast or the owner of resources."""

from collections.abc import Sequence

from assistant.forecast.code_edits import merged
from assistant.forecast.findings import new_finding, with_edits
from assistant.forecast.schemas import Schemas
from assistant.model.components import Components
from assistant.model.errors import InputError
from assistant.model.forecast import ComponentChildren, Forecast, ResourceForecast
from assistant.model.release import Release, version_key, writer_of
from assistant.model.report import Problem, Remedy, StackReport, Upgrade
from assistant.model.state import Resource, State
from assistant.model.urn import is_default_provider, package_of
from assistant.program.required_edits import needs_of
from assistant.program.source import source_of
from assistant.upgrade.deployed import StateAndPlugins
from assistant.upgrade.options import Options


def left_to_components(
    state: State, components: Components, users: Sequence[Resource]
) -> tuple[ComponentChildren, ...]:
    """Those among a provider's resources that the program's bump of that provider does not reach.

    A component's plugin has its own copy of the provider's SDK, which decides the release. Only an
    explicit provider that the program passes in overrides that.
    """
    groups: dict[str, list[Resource]] = {}
    for entry in users:
        provider = state.providers[entry.provider]
        owner = components.owners.get(entry.urn)
        if owner and (is_default_provider(provider.urn) or provider.urn in components.owners):
            groups.setdefault(package_of(owner.type), []).append(entry)
    return tuple(
        ComponentChildren(
            package=package,
            version=_deployed_release(state, package).version,
            provider_versions=tuple(
                sorted(
                    {state.providers[entry.provider].release.version for entry in entries} - {""},
                    key=version_key,
                )
            ),
            urns=tuple(entry.urn for entry in entries),
        )
        for package, entries in sorted(groups.items())
    )


def component_forecast(
    sources: StateAndPlugins, components: Components, package: str, version: str, options: Options
) -> StackReport:
    """The edits that the components' arguments need for a new release of their package.

    Which children the new release makes shows only when its code runs, and a forecast runs none.
    So no component is cleared.
    """
    old = writer_of(_deployed_release(sources.state, package), options.written_by)
    if not old.version:
        raise InputError(
            f"The package {package} has no version in state",
            f"Name the one that is deployed with --from {package}@VERSION.",
        )
    new, entries = old.at(version), components.by_package[package]
    stack = StackReport(stack=sources.stack, project=sources.project, complete=True)
    if old == new:
        quiet = tuple(ResourceForecast(urn=e.urn, type=e.type, verdict="quiet") for e in entries)
        warning = f"State already names {new}. If another version wrote it, name it with `--from`."
        forecast = Forecast(provider=package, version=version, resources=quiet)
        return stack.model_copy(
            update={"forecast": forecast, "quiet": len(quiet), "warnings": (warning,)}
        )
    schemas = Schemas(sources.pool)
    needs = {
        e.urn: needs_of(e, e.type, (), schemas.of(old), schemas.of(new), None) for e in entries
    }
    reason = (
        f"{new} decides which resources this component makes, and only a preview shows them: "
        "make the bump, then run `assistant check`"
    )
    check = Remedy(kind="check", summary="Make the bump, then run `assistant check`.")
    findings = []
    for entry in entries:
        finding = new_finding(entry, "same", "unexplained", reason, remedies=(check,))
        findings.append(with_edits(finding, [need for need in needs[entry.urn] if need.certain]))
    forecast = Forecast(
        provider=package,
        version=version,
        basis="schemas",
        resources=tuple(
            ResourceForecast(
                urn=e.urn, type=e.type, verdict="person", reason=reason, source=source_of(e)
            )
            for e in entries
        ),
        code_edits=merged(((e, need) for e in entries for need in needs[e.urn]), sources.redactor),
    )
    silent = sum(not entry.inputs for entry in entries)
    warning = (
        f"State holds no arguments for {silent} component(s), so edits to those are not listed."
    )
    return stack.model_copy(
        update={
            "complete": not schemas.errors,
            "errors": tuple(map(Problem.of, schemas.errors)),
            "findings": tuple(findings),
            "warnings": (warning,) if silent else (),
            "upgrades": (Upgrade(provider=package, old=old.version, new=version),),
            "forecast": forecast,
        }
    )


def _deployed_release(state: State, package: str) -> Release:
    # Reversed, so that a release wins over its own pre-release, which was deployed earlier.
    releases = (entry.release for entry in reversed([*state.providers.values()]))
    own = (release for release in releases if release.package == package)
    return max(own, key=lambda release: version_key(release.version))
