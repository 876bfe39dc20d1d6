"""`forecast`: what a new release would do to each resource, and which code edits it needs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Final

from assistant.diagnosis.diagnose import diagnose
from assistant.engine.cli import StackLike
from assistant.forecast.code_edits import merged, pin
from assistant.forecast.components import component_forecast, left_to_components
from assistant.forecast.evidence import ForecastEvidence, look_ahead
from assistant.forecast.findings import new_finding, with_edits
from assistant.forecast.removals import removals
from assistant.forecast.schemas import Schemas
from assistant.model.components import Components
from assistant.model.forecast import (
    NEEDS_A_READ,
    ComponentChildren,
    Forecast,
    Notice,
    ResourceForecast,
)
from assistant.model.paths import look_up, parse_path
from assistant.model.recipe import KnownIssue
from assistant.model.release import version_key
from assistant.model.report import (
    Finding,
    Problem,
    Remedy,
    Report,
    StackReport,
    Upgrade,
    stored_urn,
)
from assistant.model.state import Resource
from assistant.model.urn import package_of
from assistant.program.required_edits import Need, needs_of
from assistant.program.source import source_of
from assistant.upgrade.deployed import StateAndPlugins, is_sealed, open_sources
from assistant.upgrade.options import (
    Options,
    Progress,
    StrPath,
    named_release,
    old_versions,
    paths,
)

_NOT_ASKED: Final = "the plugins could not be run"


def forecast(
    source: StackLike | StrPath,
    release: str,
    *,
    from_version: str | Iterable[str] | None = None,
    recipes: StrPath | Iterable[StrPath] = (),
    progress: Progress | None = None,
) -> Report:
    """What bumping to `release`, such as `cloudflare@6.17.0`, would do to a stack or a state file.

    The program is not run, no cloud resource is read and nothing is written. If a plugin cannot
    be run, the report is based on schemas and known issues, and is not `complete`.
    """
    package, version = named_release(release)
    options = Options(old_versions(from_version), paths(recipes))
    with open_sources(source, progress) as sources:
        return Report(stacks=(forecasted(sources, package, version, options),))


def forecasted(
    sources: StateAndPlugins, package: str, version: str, options: Options
) -> StackReport:
    sources.progress(f"Asking the plugins about {package} {version}")
    components = Components.of(sources.state)
    if package in components.by_package:
        return component_forecast(sources, components, package, version, options)
    users = sources.users(package)
    left = left_to_components(sources.state, components, users)
    reached = {entry.urn for entry in users} - {urn for group in left for urn in group.urns}
    ahead = look_ahead(sources, package, version, options, reached, Schemas(sources.pool).of)
    return report_of(ahead, left)


def unaffected(sources: StateAndPlugins, package: str, version: str) -> StackReport | None:
    """An empty forecast if the stack does not use the package, else None.

    For commands on many stacks, where such a stack is not an error.
    """
    managed = (entry for entry in sources.state.resources if entry.is_managed)
    if any(package_of(entry.type) == package for entry in managed):
        return None
    if package in Components.of(sources.state).by_package:
        return None
    empty = Forecast(provider=package, version=version)
    return StackReport(stack=sources.stack, project=sources.project, complete=True, forecast=empty)


@dataclass(frozen=True)
class _ResourceResult:
    resource: Resource
    forecast: ResourceForecast
    finding: Finding | None
    needs: Sequence[Need]


def report_of(ahead: ForecastEvidence, left: tuple[ComponentChildren, ...] = ()) -> StackReport:
    sources = ahead.sources
    diagnosed = {stored_urn(f): f for f in diagnose(ahead.evidence)}
    repairs = {repair.urn: repair.op_after for repair in ahead.selection.repairs}
    results = [
        _resource_result(ahead, entry, diagnosed.pop(entry.urn, None), repairs.get(entry.urn))
        for entry in ahead.resources
    ]
    findings = [*diagnosed.values(), *(result.finding for result in results if result.finding)]
    olds = {target.old.version for target in ahead.targets.values()}
    issues = {i.id: i for entry in ahead.resources for i in _known_issues(ahead, entry)}
    return StackReport(
        stack=sources.stack,
        project=sources.project,
        complete=not ahead.errors,
        errors=tuple(map(Problem.of, ahead.errors)),
        findings=tuple(sorted(findings, key=lambda finding: finding.urn)),
        warnings=tuple(_warnings(ahead, results)),
        upgrades=tuple(
            Upgrade(provider=ahead.package, old=old, new=ahead.version)
            for old in sorted(olds - {ahead.version}, key=version_key)
        ),
        quiet=sum(result.finding is None for result in results),
        forecast=Forecast(
            provider=ahead.package,
            version=ahead.version,
            basis=_basis(ahead),
            resources=tuple(result.forecast for result in results),
            code_edits=merged(
                ((f.resource, n) for f in results for n in f.needs), sources.redactor
            ),
            known_issues=tuple(
                Notice(id=i.id, summary=i.summary, fixed=i.fixed, link=i.link)
                for i in issues.values()
            ),
            removals=removals(ahead),
            components=left,
        ),
    )


def _resource_result(
    ahead: ForecastEvidence, entry: Resource, finding: Finding | None, after: str | None
) -> _ResourceResult:
    needs = _needs(ahead, entry, finding)
    edits = [need for need in needs if need.certain]
    trial = ahead.trials.get(entry.urn)
    if trial is None:
        finding = _inferred(ahead, entry)
    elif finding:
        # The notes of a diagnosis are about a preview, and a forecast runs none.
        changed = {"notes": (), "op_after_repair": after}
        if trial.void and trial.refusal:
            changed |= {"reason": trial.refusal}
        finding = finding.model_copy(update=changed)
    elif trial.void:
        finding = new_finding(entry, "error", "unexplained", "the plugin cannot read its state")
    elif harm := trial.quiet_recipe:
        reason = f"the preview shows no change, but {harm.reason}"
        finding = new_finding(entry, "same", "churn", reason)
        repair = (Remedy(kind="repair", summary="Run `assistant repair`."),) if after else ()
        finding = finding.model_copy(update={"remedies": repair, "op_after_repair": after})
    elif edits:
        finding = new_finding(entry, "same", "provider-change", "the program needs an edit")
    verdict, reason = _verdict(ahead, entry, finding, edits, after)
    if owner := ahead.components.owners.get(entry.urn):
        needs = []  # The code that declares this resource is not the user's.
        if finding and edits:
            verdict, reason = "person", _needs_another_component(ahead, owner, edits)
            remedy = Remedy(kind="change-version", summary=f"{reason}.")
            finding = finding.model_copy(update={"remedies": (remedy,)})
    elif finding:
        finding = with_edits(finding, edits)
    known = trial is not None and not trial.void
    result = ResourceForecast(
        urn=entry.urn,
        type=entry.type,
        verdict=verdict,
        op=(finding.op if finding else "same") if known else None,
        op_after_repair=after,
        reason=reason,
        source=source_of(entry),
    )
    return _ResourceResult(entry, result, finding, needs)


def _needs_another_component(
    ahead: ForecastEvidence, owner: Resource, edits: Sequence[Need]
) -> str:
    name, release = package_of(owner.type), f"{ahead.package} {ahead.version}"
    paths = ", ".join(
        dict.fromkeys(f"`{need.path}`" if need.path else "its type" for need in edits)
    )
    return (
        f"{name} declares it, and {release} changes {paths}: "
        f"bump {name} too, to a release that is made for {release}"
    )


def _needs(ahead: ForecastEvidence, entry: Resource, finding: Finding | None) -> list[Need]:
    target, trial = ahead.targets[entry.urn], ahead.trials.get(entry.urn)
    if not target.bumped:
        return []
    needs = needs_of(
        entry,
        ahead.evidence.mapping.type_of(entry),
        ahead.evidence.recipes.matching(entry, target.old, target.new),
        ahead.schema_of(target.old),
        ahead.schema_of(target.new),
        trial,
    )
    for item in finding.properties if finding and trial else ():
        if item.cause == "provider-change" and trial:
            path = parse_path(item.path)
            value = look_up(trial.carried.outputs, path)
            if value is not None and path not in trial.unsettable:
                needs.append(pin(item.path, value))
    return needs


def _verdict(
    ahead: ForecastEvidence,
    entry: Resource,
    finding: Finding | None,
    edits: Sequence[Need],
    after: str | None,
) -> tuple[str, str]:
    if finding is None:
        return "quiet", ""
    trial = ahead.trials.get(entry.urn)
    kinds = {need.kind for need in edits}
    if trial is None or not ahead.judged(entry.urn) or "removed-type" in kinds:
        return "person", finding.reason or (trial and trial.refusal) or "its type is gone"
    if ahead.targets[entry.urn].replaced:
        return "person", "the new release replaces the provider, and with it every resource"
    if trial.void:
        if kinds & {"removed-input", "required-input", "reshaped-input"}:
            return "code-edit", "what else changes shows only once the code is edited"
        return "person", finding.reason
    pinned = {need.path for need in edits if need.kind == "pin"}
    left, needs_a_read = trial.outcome, False
    for item in finding.properties:
        if item.path not in pinned and (after is None or left.shows(parse_path(item.path))):
            refusal = ahead.refusal(entry.urn)
            no_repair = item.cause == "churn" and refusal
            is_unrecorded = (item.rule, item.cause) == ("new-value", "unexplained")
            if is_unrecorded or (no_repair and trial.best and trial.best.answer.error is None):
                needs_a_read = True
            else:
                return "person", f"no repair is offered: {refusal}" if no_repair else item.reason
    if needs_a_read:
        return "person", NEEDS_A_READ
    if after is None and (trial.quiet_recipe or (finding.op != "same" and not pinned)):
        return "person", ahead.refusal(entry.urn) or finding.reason
    if edits:
        return "code-edit", "it needs a state repair too" if after else ""
    return "repairable", finding.reason if finding.op == "same" else ""


def _known_issues(ahead: ForecastEvidence, entry: Resource) -> list[KnownIssue]:
    release = ahead.targets[entry.urn].new
    return [
        issue for issue in ahead.evidence.recipes.known_issues if issue.covers(entry.type, release)
    ]


def _inferred(ahead: ForecastEvidence, entry: Resource) -> Finding:
    """An `unexplained` finding, since no plugin was asked. It says if a known issue may apply."""
    issue = next((i for i in _known_issues(ahead, entry) if i.symptom == "churn"), None)
    reason = f"{_NOT_ASKED}; a known issue may apply" if issue else _NOT_ASKED
    return new_finding(entry, "error", "unexplained", reason)


def _has_schema(ahead: ForecastEvidence) -> bool:
    releases = {target.new for target in ahead.targets.values()}
    return not any(ahead.schema_of(release).is_empty for release in releases)


def _basis(ahead: ForecastEvidence) -> str:
    if len(ahead.trials) == len(ahead.targets):
        return "plugins"
    return "schemas" if _has_schema(ahead) else "known-issues"


def _warnings(ahead: ForecastEvidence, results: Sequence[_ResourceResult]) -> Iterator[str]:
    release, state = f"{ahead.package} {ahead.version}", ahead.sources.state
    olds = {version_key(target.old.version) for target in ahead.targets.values()}
    basis = _basis(ahead)
    if not ahead.targets:
        return
    if not any(target.bumped for target in ahead.targets.values()):
        yield f"State already names {release}. If another version wrote it, name it with `--from`."
    elif basis != "plugins":
        sources = "schemas, recipes" if basis == "schemas" else "recipes"
        yield f"Without the plugins, this forecast falls back on {sources} and known issues."
    elif not _has_schema(ahead):
        yield (
            f"The plugin {release} embeds no schema, so the code edits come from recipes "
            "and from its answers, and may not be all."
        )
    started = (ahead.targets[urn] for urn in ahead.trials)
    keys = {key for t in started for key in ahead.sources.pool.provider(t.new, t.entry).retired}
    if retired := ", ".join(f"`{key}`" for key in sorted(keys)):
        yield f"{release} has no provider config {retired}. Remove those that you set."
    if max(olds) > version_key(ahead.version):
        yield "This is a downgrade, for which no repair is offered."
    if sealed := sum(is_sealed([e.inputs, e.outputs]) for e in ahead.resources):
        yield (
            f"{sealed} resource(s) hold encrypted secrets, for which the plugins got a "
            "placeholder. A change that depends on a secret's content is not seen."
        )
    if count := state.pending_operations:
        yield f"The stack has {count} pending operation(s), which block a repair."
    changing = {f.resource.urn for f in results if f.forecast.op in ("update", "replace")}
    if followers := {urn for root in changing for urn in state.dependents.get(root, ())} - changing:
        yield f"{len(followers)} other resource(s) depend on those that change, and may follow."
