"""`forecast`: each resource's fate under a new release, and the code edits that it takes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Final

from assistant.diagnosis.diagnose import diagnose
from assistant.engine.cli import StackLike
from assistant.model.errors import InputError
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
from assistant.model.source import source_of
from assistant.model.state import Resource, digest
from assistant.model.urn import package_of
from assistant.repairs.code_edits import Need, merged, needs_of, pin
from assistant.workflows.options import (
    Options,
    Progress,
    StrPath,
    old_versions,
    parse_release,
    paths,
)
from assistant.workflows.outlook import Outlook
from assistant.workflows.workbench import Bench, is_sealed, open_bench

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
    with open_bench(source, progress) as bench:
        return Report(stacks=(forecasted(bench, package, version, options),))


def named_release(text: str) -> tuple[str, str]:
    package, version = parse_release(text)
    if not package:
        raise InputError(f"{text!r} names no provider", "Write it as in cloudflare@4.15.0.")
    return package, version


def forecasted(bench: Bench, package: str, version: str, options: Options) -> StackReport:
    bench.progress(f"Questioning the plugins about {package} {version}")
    return report_of(Outlook(bench, package, version, options))


def unaffected(bench: Bench, package: str, version: str) -> StackReport | None:
    """Among many stacks, one that does not use the provider is no mistake."""
    if any(
        package_of(entry.type) == package for entry in bench.state.resources if entry.is_managed
    ):
        return None
    empty = Forecast(provider=package, version=version)
    return StackReport(stack=bench.stack, project=bench.project, complete=True, forecast=empty)


@dataclass(frozen=True)
class _Fate:
    resource: Resource
    forecast: ResourceForecast
    finding: Finding | None
    needs: Sequence[Need]


def report_of(outlook: Outlook) -> StackReport:
    bench = outlook.bench
    diagnosed = {stored_urn(f): f for f in diagnose(outlook.evidence)}
    repairs = {repair.urn: repair.op_after for repair in outlook.selection.repairs}
    fates = [
        _fate(outlook, entry, diagnosed.pop(entry.urn, None), repairs.get(entry.urn))
        for entry in outlook.resources
    ]
    findings = [*diagnosed.values(), *(fate.finding for fate in fates if fate.finding)]
    olds = {target.old.version for target in outlook.targets.values()}
    issues = {i.id: i for entry in outlook.resources for i in _known_issues(outlook, entry)}
    return StackReport(
        stack=bench.stack,
        project=bench.project,
        complete=not outlook.errors,
        errors=tuple(map(Problem.of, outlook.errors)),
        findings=tuple(sorted(findings, key=lambda finding: finding.urn)),
        warnings=tuple(_warnings(outlook, fates)),
        upgrades=tuple(
            Upgrade(provider=outlook.package, old=old, new=outlook.version)
            for old in sorted(olds - {outlook.version}, key=version_key)
        ),
        quiet=sum(fate.finding is None for fate in fates),
        forecast=Forecast(
            provider=outlook.package,
            version=outlook.version,
            basis=_basis(outlook),
            resources=tuple(fate.forecast for fate in fates),
            code_edits=merged(((f.resource, n) for f in fates for n in f.needs), bench.redactor),
            known_issues=tuple(
                Notice(id=i.id, summary=i.summary, fixed=i.fixed, link=i.link)
                for i in issues.values()
            ),
        ),
    )


def _fate(outlook: Outlook, entry: Resource, finding: Finding | None, after: str | None) -> _Fate:
    needs = _needs(outlook, entry, finding)
    edits = [need for need in needs if need.certain]
    trial = outlook.trials.get(entry.urn)
    if trial is None:
        finding = _inferred(outlook, entry)
    elif finding:
        # Its notes are about a preview, and there was none.
        changed = {"notes": (), "op_after_repair": after}
        if trial.void and trial.refusal:
            changed |= {"reason": trial.refusal}
        finding = finding.model_copy(update=changed)
    elif trial.void:
        finding = _finding(entry, "error", "unexplained", "the plugin cannot read this state")
    elif harm := trial.unseen_harm:
        finding = _finding(entry, "same", "churn", f"it is quiet in the preview, but {harm.reason}")
        repair = (Remedy(kind="repair", summary="Run `assistant repair`."),) if after else ()
        finding = finding.model_copy(update={"remedies": repair, "op_after_repair": after})
    elif edits:
        finding = _finding(entry, "same", "provider-change", "the program needs an edit")
    if finding and edits:
        finding = _with_edits(finding, edits)
    verdict, reason = _verdict(outlook, entry, finding, edits, after)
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
    return _Fate(entry, result, finding, needs)


def _needs(outlook: Outlook, entry: Resource, finding: Finding | None) -> list[Need]:
    target, trial = outlook.targets[entry.urn], outlook.trials.get(entry.urn)
    if not target.bumped:
        return []
    needs = needs_of(
        entry,
        outlook.types[entry.urn],
        outlook.recipes_for(entry),
        outlook.laboratory.schema(target.old),
        outlook.laboratory.schema(target.new),
        trial,
    )
    for item in finding.properties if finding and trial else ():
        if item.cause == "provider-change" and trial:
            value = look_up(trial.carried.outputs, parse_path(item.path))
            needs += [pin(item.path, value)] if value is not None else []
    return needs


def _verdict(
    outlook: Outlook,
    entry: Resource,
    finding: Finding | None,
    edits: Sequence[Need],
    after: str | None,
) -> tuple[str, str]:
    if finding is None:
        return "quiet", ""
    trial = outlook.trials.get(entry.urn)
    kinds = {need.kind for need in edits}
    if trial is None or not outlook.judged(entry.urn) or "removed-type" in kinds:
        return "person", finding.reason or (trial and trial.refusal) or "its type is gone"
    if outlook.targets[entry.urn].entry.reference in outlook.replaced_providers:
        return "person", "the new release replaces the provider, and with it every resource"
    if trial.void:
        if kinds & {"removed-input", "required-input", "reshaped-input"}:
            return "code-edit", "its step cannot be told until the code is edited"
        return "person", finding.reason
    pinned = {need.path for need in edits if need.kind == "pin"}
    left = trial.outcome
    for item in finding.properties:
        if item.path not in pinned and (after is None or left.shows(parse_path(item.path))):
            refusal = outlook.selection.refusals.get(entry.urn)
            no_repair = item.cause == "churn" and refusal
            return "person", f"no repair is offered: {refusal}" if no_repair else item.reason
    if after is None and (trial.unseen_harm or (finding.op != "same" and not pinned)):
        return "person", outlook.selection.refusals.get(entry.urn) or finding.reason
    if edits:
        return "code-edit", "it needs a state repair too" if after else ""
    return "repairable", finding.reason if finding.op == "same" else ""


def _known_issues(outlook: Outlook, entry: Resource) -> list[KnownIssue]:
    release = outlook.targets[entry.urn].new
    return [issue for issue in outlook.data.known_issues if issue.covers(entry.type, release)]


def _inferred(outlook: Outlook, entry: Resource) -> Finding:
    """A known issue makes a resource a suspect. Only a plugin could clear or convict it."""
    issue = next((i for i in _known_issues(outlook, entry) if i.symptom == "churn"), None)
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


def _has_schema(outlook: Outlook) -> bool:
    releases = {target.new for target in outlook.targets.values()}
    return all(outlook.laboratory.schema(release).tokens for release in releases)


def _basis(outlook: Outlook) -> str:
    if len(outlook.trials) == len(outlook.targets):
        return "plugins"
    return "schemas" if _has_schema(outlook) else "known-issues"


def _warnings(outlook: Outlook, fates: Sequence[_Fate]) -> Iterator[str]:
    release, state = f"{outlook.package} {outlook.version}", outlook.bench.state
    olds = {version_key(target.old.version) for target in outlook.targets.values()}
    basis = _basis(outlook)
    if not any(target.bumped for target in outlook.targets.values()):
        yield f"State already names {release}. If another version wrote it, name it with `--from`."
    elif basis != "plugins":
        sources = "schemas, recipes" if basis == "schemas" else "recipes"
        yield f"This forecast falls back on {sources} and known issues, and clears no resource."
    elif not _has_schema(outlook):
        yield (
            f"The plugin {release} embeds no schema, so the code edits come from recipes "
            "and from its answers, and may not be all."
        )
    if retired := ", ".join(f"`{key}`" for key in sorted(outlook.retired_config)):
        yield f"{release} has no provider config {retired}. Remove those that you set."
    if max(olds) > version_key(outlook.version):
        yield "This is a downgrade, for which no repair is offered."
    if sealed := sum(is_sealed([e.inputs, e.outputs]) for e in outlook.resources):
        yield (
            f"{sealed} resource(s) hold encrypted secrets, for which the plugins got a "
            "placeholder. A change that depends on a secret's content is not seen."
        )
    if count := state.pending_operations:
        yield f"The stack has {count} pending operation(s), which block a repair."
    changing = {f.resource.urn for f in fates if f.forecast.op in ("update", "replace")}
    if followers := {urn for root in changing for urn in state.dependents.get(root, ())} - changing:
        yield f"{len(followers)} other resource(s) depend on those that change, and may follow."
