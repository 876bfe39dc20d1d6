"""Reads each resource through its own plugin. It takes no lock and runs no program.

So neither a pending bump nor code that is not yet deployed can show as drift.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from assistant.diagnosis.drift import Observation, judge, judges_outputs
from assistant.diagnosis.triage import with_ignores
from assistant.engine import state as engine_state
from assistant.engine.cli import StackLike
from assistant.files.recipes import load_recipes
from assistant.files.settings import load_settings
from assistant.model.drift import UNREAD
from assistant.model.errors import InputError, PendingOperationsError, PluginError, StaleStateError
from assistant.model.recipe import Recipes
from assistant.model.redaction import Redactor
from assistant.model.release import Release, writer_of
from assistant.model.report import DriftSummary, Problem, Report, StackReport
from assistant.model.schema import PackageSchema
from assistant.model.secrecy import with_secrets_marked
from assistant.model.serialized import DYNAMIC_PACKAGES
from assistant.model.settings import IgnoreRule
from assistant.model.state import Resource
from assistant.model.urn import is_default_provider, name_of, package_of
from assistant.model.values import Properties, without_defaults
from assistant.plugins.provider import Provider
from assistant.repairs.questions import baseline_of, read_live
from assistant.workflows.experiments import in_parallel
from assistant.workflows.options import Progress, StrPath, old_versions
from assistant.workflows.session import Session, open_session


def check_drift(
    stack: StackLike,
    *,
    from_version: str | Iterable[str] | None = None,
    settings: StrPath | None = None,
    progress: Progress | None = None,
) -> Report:
    """Compare the cloud with the stack's state. Nothing is written, and nobody is notified.

    `settings` names an assistant.toml, for its ignore rules. Resources that cannot be read give a
    report that is not `complete`. A stack that cannot be opened, or is being updated, raises.
    """
    versions = old_versions(from_version)
    rules = load_settings(Path(), Path(settings)).ignore if settings else ()
    with open_session(stack, progress) as session:
        return Report(stacks=(drift_of(session, versions, rules),))


@dataclass(frozen=True)
class _Unread:
    urn: str
    why: str
    advice: str = ""


def drift_of(
    session: Session, written_by: Mapping[str, str], rules: Sequence[IgnoreRule] = ()
) -> StackReport:
    state = session.state
    if count := state.pending_operations:
        raise PendingOperationsError(
            f"The stack has {count} pending operation(s), so its state is not what was deployed",
            "Wait for the running update, or resolve them with `pulumi refresh`.",
        )
    managed = [entry for entry in state.resources if entry.is_managed]
    # Starting a dynamic provider would run the code that state holds.
    readable = [entry for entry in managed if package_of(entry.type) not in DYNAMIC_PACKAGES]
    by_provider: dict[str, list[Resource]] = {}
    for entry in readable:
        by_provider.setdefault(entry.provider, []).append(entry)
    if "" in written_by and len({package_of(entry.type) for entry in readable}) > 1:
        raise InputError("The stack has several providers", "Name one, as in --from aws@6.0.0.")

    seen: list[Observation] = []
    problems: list[Problem] = []
    for reference, entries in by_provider.items():
        session.progress(f"Reading {len(entries)} resource(s) from the cloud")
        try:
            results = _read_all(session, reference, entries, written_by)
        except PluginError as error:
            problems.append(Problem.of(error))
            continue
        observed = [result for result in results if isinstance(result, Observation)]
        problems += [_problem(result) for result in results if isinstance(result, _Unread)]
        if observed and not any(result.live for result in observed):
            problems.append(_all_gone(state.providers[reference], len(observed)))
        else:
            seen += observed

    sides = [r for result in seen for r in (result.stored, result.live) if r]
    redactor = Redactor(state, [side for r in sides for side in (r.inputs, r.outputs)])
    redactor.learn([session.environment_variables] if seen else [])
    verdicts = [judge(result, redactor) for result in seen]
    findings = sorted((found for found, _ in verdicts if found), key=lambda found: found.urn)
    if findings and engine_state.export(session.cli).digest != session.export.digest:
        raise StaleStateError("The stack was updated while the cloud was read", "Run this again.")
    skipped = len(managed) - len(readable)
    report = StackReport(
        stack=session.cli.stack,
        project=session.identity.project,
        complete=not problems,
        errors=tuple(problems),
        unreached=tuple(sorted({e.urn for e in readable} - {r.stored.urn for r in seen})),
        findings=tuple(findings),
        warnings=(f"{skipped} dynamic resource(s) are not read.",) if skipped else (),
        quiet=len(seen) - len(findings),
        drift=DriftSummary(
            read=len(seen),
            noise=tuple(n for _, noise in verdicts for n in noise),
            record_keys=(session.location.label, *session.location.other_labels),
        ),
    )
    return with_ignores(report, rules, datetime.now(UTC).date())


def _read_all(
    session: Session, reference: str, entries: Sequence[Resource], written_by: Mapping[str, str]
) -> list[Observation | _Unread]:
    provider = session.state.providers.get(reference)
    if provider is None:
        raise PluginError(f"State lacks the provider of {name_of(entries[0].urn)}")
    release = writer_of(provider.release, written_by)
    configs = _current_configs(session, provider, release)
    plugin = session.pool.provider(release, provider, configs, exact=True)
    schema = session.pool.schema(release, exact=True)
    recipes = load_recipes([release.package])
    return in_parallel(partial(_read, plugin, schema, session.redactor, recipes), entries)


def _current_configs(session: Session, entry: Resource, release: Release) -> Iterator[Properties]:
    """The stored credentials may have expired."""
    if is_default_provider(entry.urn):
        if own := session.default_provider_config(release.package):
            yield {**entry.inputs, **own}


def _read(
    plugin: Provider,
    package: PackageSchema,
    redactor: Redactor,
    recipes: Recipes,
    entry: Resource,
) -> Observation | _Unread:
    baseline = baseline_of(plugin, entry)
    if baseline.unanswered:
        return _Unread(entry.urn, redactor.message(baseline.error or ""))
    # A plugin that misreads state asks for the wrong object, and answers "gone".
    if baseline.op in ("error", "replace"):
        return _Unread(
            entry.urn,
            f"{plugin.release} fails on its stored state, or would replace it",
            "If another version wrote the state, name that one with --from.",
        )
    schema = package.resource(entry.type)
    reading = read_live(plugin, entry, schema)
    if reading.error is not None:
        return _Unread(entry.urn, redactor.message(reading.error))
    stored = with_secrets_marked(entry, schema)
    if reading.outputs is None:
        known = (r for r in recipes.matching(entry, None, plugin.release) if r.even_if_quiet)
        return Observation(stored, baseline, misread=next((r.reason for r in known), ""))
    live = replace(entry, outputs=reading.outputs, inputs=reading.inputs or stored.inputs)
    answer = plugin.diff(live, baseline.checked or without_defaults(entry.inputs))
    usable = answer.error is None and judges_outputs(reading)
    live = live.with_fields(id=reading.id)
    return Observation(stored, baseline, live, answer if usable else None, schema)


def _problem(unread: _Unread) -> Problem:
    message = f"A resource could not be read: {unread.why}"
    return Problem(kind=UNREAD, message=message, advice=unread.advice, urn=unread.urn)


def _all_gone(provider: Resource, count: int) -> Problem:
    return Problem(
        kind="suspect-read",
        message=f"The provider {provider.release.package} ({name_of(provider.urn)}) finds none of "
        f"its {count} resource(s), which is not taken for drift",
        advice="Check its credentials, account and region. Do not run `pulumi refresh` until then.",
    )
