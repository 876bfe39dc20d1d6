"""`forecast`: each resource's fate under a new release, and the code edits that it takes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Final

from assistant.diagnosis.diagnose import diagnose
from assistant.engine.cli import StackLike
from assistant.forecast.evidence import ForecastEvidence, look_ahead
from assistant.forecast.removals import removals
from assistant.model.forecast import Forecast, Notice, ResourceForecast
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
from assistant.model.state import Resource, digest
from assistant.model.urn import package_of
from assistant.program.required_edits import Need, merged, needs_of, pin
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

_NOT_ASKED: Final = "the plugins could not be questioned"


def forecast(
    source: StackLike | StrPath,
    release: str,
    *,
    from_version: str | Iterable[str] | None = None,
    recipes: StrPath | Iterable[StrPath] = (),
    progress: Progress | None = None,
) -> Report:
    """What bumping to `release`, such as `cloudflare@6.17.0`, would do to a stack or a state file.

    The program is not run and nothing is written. Where a plugin cannot be questioned, the report
    rests on schemas and known issues, and is not `complete`.
    """
    package, version = named_release(release)
    options = Options(old_versions(from_version), paths(recipes))
    with open_sources(source, progress) as sources:
        return Report(stacks=(forecasted(sources, package, version, options),))


def forecasted(
    sources: StateAndPlugins, package: str, version: str, options: Options
) -> StackReport:
    sources.progress(f"Questioning the plugins about {package} {version}")
    return report_of(look_ahead(sources, package, version, options))


def unaffected(sources: StateAndPlugins, package: str, version: str) -> StackReport | None:
    """Among many stacks, one that does not use the provider is no mistake."""
    if any(
        package_of(entry.type) == package for entry in sources.state.resources if entry.is_managed
    ):
        return None
    empty = Forecast(provider=package, version=version)
    return StackReport(stack=sources.stack, project=sources.project, complete=True, forecast=empty)


@dataclass(frozen=True)
class _ResourceResult:
    resource: Resource
    forecast: ResourceForecast
    finding: Finding | None
    needs: Sequence[Need]


def report_of(ahead: ForecastEvidence) -> StackReport:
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
        # Its notes are about a preview, and there was none.
        changed = {"notes": (), "op_after_repair": after}
        if trial.void and trial.refusal:
            changed |= {"reason": trial.refusal}
        finding = finding.model_copy(update=changed)
    elif trial.void:
        finding = _finding(entry, "error", "unexplained", "the plugin cannot read this state")
    elif harm := trial.quiet_recipe:
        finding = _finding(entry, "same", "churn", f"it is quiet in the preview, but {harm.reason}")
        repair = (Remedy(kind="repair", summary="Run `assistant repair`."),) if after else ()
        finding = finding.model_copy(update={"remedies": repair, "op_after_repair": after})
    elif edits:
        finding = _finding(entry, "same", "provider-change", "the program needs an edit")
    if finding and edits:
        finding = _with_edits(finding, edits)
    verdict, reason = _verdict(ahead, entry, finding, edits, after)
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
            return "code-edit", "its step cannot be told until the code is edited"
        return "person", finding.reason
    pinned = {need.path for need in edits if need.kind == "pin"}
    left = trial.outcome
    for item in finding.properties:
        if item.path not in pinned and (after is None or left.shows(parse_path(item.path))):
            refusal = ahead.refusal(entry.urn)
            no_repair = item.cause == "churn" and refusal
            return "person", f"no repair is offered: {refusal}" if no_repair else item.reason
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
    return _finding(entry, "error", "unexplained", reason)


def _finding(entry: Resource, op: str, cause: str, reason: str) -> Finding:
    return Finding(
        urn=entry.urn,
        type=entry.type,
        op=op,
        causes=(cause,),
        rule="forecast",
        reason=reason,
        cohort=digest([entry.type, op, cause, reason])[:8],
    )


def _with_edits(finding: Finding, edits: Sequence[Need]) -> Finding:
    steps = tuple(dict.fromkeys(need.summary for need in edits))
    remedy = Remedy(kind="edit-code", summary="The program needs these edits.", steps=steps)
    others = (other for other in finding.remedies if other.kind != "edit-code")
    return finding.model_copy(update={"remedies": (remedy, *others)})


def _has_schema(ahead: ForecastEvidence) -> bool:
    releases = {target.new for target in ahead.targets.values()}
    return all(ahead.schema_of(release).tokens for release in releases)


def _basis(ahead: ForecastEvidence) -> str:
    if len(ahead.trials) == len(ahead.targets):
        return "plugins"
    return "schemas" if _has_schema(ahead) else "known-issues"


def _warnings(ahead: ForecastEvidence, results: Sequence[_ResourceResult]) -> Iterator[str]:
    release, state = f"{ahead.package} {ahead.version}", ahead.sources.state
    olds = {version_key(target.old.version) for target in ahead.targets.values()}
    basis = _basis(ahead)
    if not any(target.bumped for target in ahead.targets.values()):
        yield f"State already names {release}. If another version wrote it, name it with `--from`."
    elif basis != "plugins":
        sources = "schemas, recipes" if basis == "schemas" else "recipes"
        yield f"This forecast falls back on {sources} and known issues, and clears no resource."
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
