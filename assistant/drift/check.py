"""Checks one stack for drift, by reading each resource through the plugin that state names.

It takes no lock and runs no program, so neither a pending bump nor undeployed code shows as drift.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, date, datetime
from functools import cache
from pathlib import Path

from assistant.drift.actions import Actions
from assistant.drift.field_managers import managers_of
from assistant.drift.findings import judge
from assistant.drift.guards import with_severities
from assistant.drift.ignores import UNREAD, with_ignores
from assistant.drift.observation import Observation
from assistant.drift.observing import FailedRead, Reader
from assistant.drift.reading import Doubted, Result, StackReading
from assistant.drift.surroundings import Surroundings
from assistant.engine import exports
from assistant.engine.cli import StackLike
from assistant.files.settings import load_settings
from assistant.model.errors import InputError, PendingOperationsError, PluginError, StaleStateError
from assistant.model.redaction import Redactor
from assistant.model.release import Release, writer_of
from assistant.model.report import DriftSummary, Problem, Report, StackReport
from assistant.model.serialized import DYNAMIC_PACKAGES
from assistant.model.settings import Guard, IgnoreRule, Settings
from assistant.model.state import Resource
from assistant.model.urn import is_default_provider, name_of, package_of
from assistant.model.values import Properties
from assistant.program.yaml_lines import yaml_declarations
from assistant.recipes.loading import load_recipes
from assistant.upgrade.former_names import former_labels
from assistant.upgrade.options import Progress, StrPath, old_versions
from assistant.upgrade.retrying import WAIT_VARIABLE, first_wait
from assistant.upgrade.session import Session, open_session


def check_drift(
    stack: StackLike,
    *,
    from_version: str | Iterable[str] | None = None,
    settings: StrPath | None = None,
    progress: Progress | None = None,
) -> Report:
    """Compare the cloud with the stack's state. Nothing is written, and nobody is notified.

    `settings` names an assistant.toml, for its ignore rules and guards. Resources that cannot be
    read give a report that is not `complete`. A stack that cannot be opened, or is being updated,
    raises.
    """
    versions = old_versions(from_version)
    own = load_settings(Path(), Path(settings)) if settings else Settings()
    with open_session(stack, progress) as session:
        return Report(stacks=(drift_of(session, versions, own.ignore, own.guard),))


@cache
def built_in_guards() -> tuple[Guard, ...]:
    return load_settings(Path(), Path(__file__).with_name("guards.toml")).guard


def drift_of(
    session: Session,
    written_by: Mapping[str, str],
    rules: Sequence[IgnoreRule] = (),
    guards: Sequence[Guard] = (),
) -> StackReport:
    """The drift report of an open stack. `written_by` has the versions that `--from` names."""
    guards = [*built_in_guards(), *guards]
    state, today = session.state, datetime.now(UTC).date()
    if count := state.pending_operations:
        raise PendingOperationsError(
            f"The stack has {count} pending operation(s), so its state is not what was deployed",
            "Wait for the running update, or resolve them with `pulumi refresh`.",
        )
    managed = [entry for entry in state.resources if entry.is_managed]
    # Starting a dynamic provider would run the code that state holds.
    readable = [entry for entry in managed if package_of(entry.type) not in DYNAMIC_PACKAGES]
    if "" in written_by and len({package_of(entry.type) for entry in readable}) > 1:
        raise InputError("The stack has several providers", "Name one, as in --from aws@6.0.0.")

    results, problems = _read(session, readable, written_by, guards)
    seen = {urn: result for urn, result in results.items() if isinstance(result, Observation)}
    unread = [entry for entry in readable if entry.urn not in seen]
    sides = [r for result in seen.values() for r in (result.stored, result.live) if r]
    redactor = session.redactor
    redactor.learn([side for r in sides for side in (r.inputs, r.outputs)])
    redactor.learn([session.environment_variables] if seen else [])
    problems += [
        _problem(urn, result, redactor)
        for urn, result in results.items()
        if isinstance(result, FailedRead)
    ]
    surroundings = Surroundings(list(seen.values()), unread, guards)
    verdicts = [judge(result, redactor, surroundings) for result in seen.values()]
    findings = sorted((found for found, _ in verdicts if found), key=lambda found: found.urn)
    if findings and exports.export(session.cli).digest != session.export.digest:
        raise StaleStateError("The stack was updated while the cloud was read", "Run this again.")
    skipped = len(managed) - len(readable)
    report = StackReport(
        stack=session.cli.stack,
        project=session.identity.project,
        complete=not problems,
        errors=tuple(problems),
        unreached=tuple(sorted(entry.urn for entry in unread)),
        findings=tuple(findings),
        warnings=(f"{skipped} dynamic resource(s) are not read.",) if skipped else (),
        quiet=len(seen) - len(findings),
        drift=DriftSummary(
            read=len(seen),
            noise=tuple(n for _, noise in verdicts for n in noise),
            record_keys=(session.location.label, *former_labels(session.location)),
            checked_on=today,
        ),
    )
    report = with_severities(with_ignores(report, rules, today), guards)
    actions = _actions(session, surroundings, redactor, today)
    explained = tuple(actions.added_to(found, seen[found.urn]) for found in report.findings)
    return report.model_copy(update={"findings": explained})


def _read(
    session: Session,
    entries: Sequence[Resource],
    written_by: Mapping[str, str],
    guards: Sequence[Guard],
) -> tuple[dict[str, Result], list[Problem]]:
    """The result for each resource by URN, and the errors that concern a whole provider."""
    wait = first_wait(session.cli.env.get(WAIT_VARIABLE))
    readers, problems = {}, []
    for reference, entry in {entry.provider: entry for entry in entries}.items():
        session.progress("Starting the plugins")
        try:
            readers[reference] = _reader(session, entry, written_by)
        except PluginError as error:
            problems.append(Problem.of(error))
    pairs = [(entry, readers[entry.provider]) for entry in entries if entry.provider in readers]
    results = StackReading(pairs, wait, session.progress, guards).results
    totals = Counter(entry.provider for entry, _ in pairs)
    doubted = Counter(e.provider for e, _ in pairs if isinstance(results[e.urn], Doubted))
    problems += [
        _not_trusted(session.state.providers[reference], count, totals[reference])
        for reference, count in doubted.items()
    ]
    return results, problems


def _reader(session: Session, entry: Resource, written_by: Mapping[str, str]) -> Reader:
    provider = session.state.providers.get(entry.provider)
    if provider is None:
        raise PluginError(f"State lacks the provider of {name_of(entry.urn)}")
    release = writer_of(provider.release, written_by)
    configs = _current_configs(session, provider, release)
    plugin = session.pool.provider(release, provider, configs, exact=True)
    schema = session.pool.schema(release, exact=True)
    managers = managers_of(session.state.resources)
    return Reader(plugin, release, schema, load_recipes([release.package]), managers)


def _current_configs(session: Session, entry: Resource, release: Release) -> Iterator[Properties]:
    """The stack's present config for a default provider, in case the stored one has expired."""
    if is_default_provider(entry.urn):
        if own := session.default_provider_config(release.package):
            yield {**entry.inputs, **own}


def _actions(
    session: Session, surroundings: Surroundings, redactor: Redactor, today: date
) -> Actions:
    project, location, here = session.cli.project, session.location, Path.cwd().resolve()
    # A relative path still holds when a scheduled job's report is used in another checkout.
    folder = (
        project.folder.relative_to(here) if project.folder.is_relative_to(here) else project.folder
    )
    return Actions(
        session.state,
        surroundings,
        redactor,
        project=project.name,
        stack=location.full_name if location.on_service else location.name,
        folder=str(folder) if folder.parts else "",
        runtime=project.language,
        today=today,
        declarations=yaml_declarations(project),
    )


def _problem(urn: str, unread: FailedRead, redactor: Redactor) -> Problem:
    why = unread.why if unread.advice else redactor.message(unread.why, urn)
    message = f"A resource could not be read: {why}"
    return Problem(kind=UNREAD, message=message, advice=unread.advice, urn=urn)


def _not_trusted(provider: Resource, missing: int, total: int) -> Problem:
    what = (
        f"finds none of its {total} resource(s)"
        if missing == total
        else f"misses {missing} of its {total} resources and does not reliably find the others"
    )
    return Problem(
        kind="suspect-read",
        message=f"The provider {provider.release.package} ({name_of(provider.urn)}) {what}, "
        "so they are not reported as deleted",
        advice="Check that it reaches the right account, region or cluster, and its credentials. "
        "Do not run `pulumi refresh` until then.",
    )
