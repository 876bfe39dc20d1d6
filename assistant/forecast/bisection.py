"""`bisect`: finds each range of a provider's releases that has a fault."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from assistant.engine.cli import StackLike
from assistant.forecast.bisection_result import BadRange, Bisection, Probe, Recommendation
from assistant.forecast.evidence import ForecastEvidence, look_ahead
from assistant.forecast.forecasting import report_of
from assistant.forecast.release_search import bad_ranges, explore
from assistant.model.components import Components
from assistant.model.errors import InputError, PluginError
from assistant.model.evidence import Answer
from assistant.model.paths import ANY, Path, format_path, look_up, parse_path, update_at
from assistant.model.release import Release, in_range, version_key
from assistant.model.report import stored_urn
from assistant.model.state import Resource
from assistant.model.urn import name_of
from assistant.model.values import Properties, Value, opened
from assistant.plugins import releases
from assistant.repairs.rewrite import rewrite
from assistant.upgrade.deployed import StateAndPlugins, open_sources
from assistant.upgrade.options import (
    Options,
    Progress,
    StrPath,
    old_versions,
    parse_release,
    paths,
)


@dataclass(frozen=True)
class Question:
    """The arguments of `bisect`, checked."""

    package: str
    versions: tuple[str, ...] = ()
    within: str = ""
    """A range that narrows the installed and published releases."""
    resources: tuple[str, ...] = ()
    edit: Mapping[Path, Value] = field(default_factory=dict, repr=False)
    expect: str = "update"

    @classmethod
    def of(
        cls,
        provider: str,
        versions: str | Iterable[str] | None,
        resources: str | Iterable[str],
        edit: Mapping[str, Value],
        expect: str,
    ) -> "Question":
        """Raises InputError."""
        if "@" in provider:
            raise InputError(f"{provider!r} names a version", "Give those with --versions.")
        if expect not in ("update", "replace"):
            raise InputError(f"An edit is expected to `update` or `replace`, not {expect!r}")
        texts = [versions] if isinstance(versions, str) else versions or ()
        parts = [part.strip() for text in texts for part in text.split(",")]
        within = ",".join(part for part in parts if part.startswith(tuple("<>=!~")))
        listed = [parse_release(p)[1] for p in parts if not p.startswith(tuple("<>=!~"))]
        try:
            SpecifierSet(within)
            changes = {parse_path(path): value for path, value in edit.items()}
        except (InvalidSpecifier, ValueError) as error:
            raise InputError(str(error)) from None
        if any(not path or ANY in path for path in changes):
            raise InputError("An edit needs the path of one input, such as `engineVersion`")
        names = (resources,) if isinstance(resources, str) else tuple(resources)
        return cls(provider, tuple(listed), within, names, changes, expect)


def bisect(
    source: StackLike | StrPath,
    provider: str,
    *,
    versions: str | Iterable[str] | None = None,
    resources: str | Iterable[str] = (),
    edit: Mapping[str, Value] | None = None,
    expect: str = "update",
    from_version: str | Iterable[str] | None = None,
    recipes: StrPath | Iterable[StrPath] = (),
    progress: Progress | None = None,
) -> Bisection:
    """Find the releases of a provider that change a stack or a state file. Nothing is written.

    With `edit`, such as `{"engineVersion": "6.2"}`, a release is bad where that edit does not get
    the step in `expect`. `resources` are names or URNs.
    """
    question = Question.of(provider, versions, resources, edit or {}, expect)
    with open_sources(source, progress) as sources:
        return bisected(sources, question, Options(old_versions(from_version), paths(recipes)))


def bisected(sources: StateAndPlugins, question: Question, options: Options) -> Bisection:
    """Run `bisect` on state that is already open."""
    if question.package in Components.of(sources.state).by_package:
        raise InputError(
            f"{question.package} is a component package, whose effect only a preview shows",
            "Bump it, then run `assistant check`.",
        )
    chosen = _chosen(sources.users(question.package), question)
    olds = {sources.release_of(entry, options) for entry in chosen}
    current = min(olds, key=lambda release: version_key(release.version))
    versions, cheap, warnings = _candidates(sources, question, current)
    prober = _Prober(sources, question, options, frozenset(entry.urn for entry in chosen), olds)
    probes = explore(versions, cheap, prober.probe)
    ranges = bad_ranges(probes)
    advice = {(r.kind, r.version): r for r in _advice(prober, current, probes, ranges)}
    edited = ", ".join(f"`{format_path(path)}`" for path in question.edit)
    return Bisection(
        stack=sources.stack,
        provider=question.package,
        current=current.version,
        symptom=f"an edit of {edited} gets another step than `{question.expect}`"
        if edited
        else "the bump alone changes a resource, fails, or needs a code edit",
        probes=tuple(probes),
        untried=tuple(v for v in versions if v not in {probe.version for probe in probes}),
        ranges=tuple(ranges),
        recommendations=tuple(advice.values()),
        warnings=tuple(warnings),
    )


def _chosen(users: Sequence[Resource], question: Question) -> list[Resource]:
    for name in question.resources:
        if not any(name in (entry.urn, name_of(entry.urn)) for entry in users):
            raise InputError(f"The state holds no {question.package} resource named {name!r}")
    if question.resources:
        return [e for e in users if {e.urn, name_of(e.urn)} & {*question.resources}]
    having = [e for e in users if all(look_up(e.inputs, p) is not None for p in question.edit)]
    if not having:
        raise InputError("No resource has the edited input", "Name one with --resource.")
    return having


def _candidates(
    sources: StateAndPlugins, question: Question, current: Release
) -> tuple[list[str], list[str], list[str]]:
    """The versions in order, those that must all be tried, and warnings."""
    warnings = []
    cheap = found = list(question.versions)
    if not found:
        cheap = releases.installed(sources.pool.host, current)
        found = [current.version, *cheap]
        if source := releases.source_for(sources.pool.host, current):
            sources.progress("Listing the published releases")
            try:
                found += releases.published(source, sources.pool.host.env)
            except PluginError as error:
                warnings.append(f"{error.message}. Only installed ones are tried. {error.advice}")
        else:
            warnings.append("Published releases were not listed, so only installed ones are tried.")
    within = question.within or ("" if question.versions else f">={version_key(current.version)}")
    versions = sorted({v for v in found if in_range(v, within)}, key=lambda v: (version_key(v), v))
    if not versions or (versions == [current.version] and not question.versions):
        raise InputError(
            f"No other release of {question.package} is known to compare with {current.version}",
            " ".join(warnings) or "Name some with --versions.",
        )
    return versions, cheap, warnings


@dataclass(frozen=True)
class _Prober:
    """Tries one release at a time on the chosen resources."""

    sources: StateAndPlugins
    question: Question
    options: Options
    urns: frozenset[str]
    olds: set[Release]

    def probe(self, version: str) -> Probe:
        self.sources.progress(f"Trying {self.question.package} {version}")
        try:
            ahead = self._evidence_for(version)
            if unjudged := next((urn for urn in ahead.targets if not ahead.judged(urn)), None):
                trial = ahead.trials.get(unjudged)
                why = ahead.errors[0].message if ahead.errors else trial and trial.refusal
                summary = why or "the plugin cannot read the state"
                return Probe(version=version, status="unknown", summary=summary)
            return self._edited(ahead) if self.question.edit else _bumped(ahead)
        finally:
            self._stop(version)

    def leads_to(self, stone: str, goal: str) -> bool:
        """True if state, once repaired for `stone`, needs at most another repair for `goal`."""
        try:
            selection = self._evidence_for(stone).selection
            state = rewrite(self.sources.state, selection.repairs, selection.rebinds, {})
            urns = selection.urns_after(self.sources.state)
            onward = replace(
                self,
                sources=replace(self.sources, state=state),
                options=replace(self.options, written_by={self.question.package: stone}),
                urns=frozenset(urns.get(urn, urn) for urn in self.urns),
            ).probe(goal)
        finally:
            self._stop(stone)
        return onward.status == "good" or onward.repairable

    def _evidence_for(self, version: str) -> ForecastEvidence:
        return look_ahead(self.sources, self.question.package, version, self.options, self.urns)

    def _stop(self, version: str) -> None:
        for release in {old.at(version) for old in self.olds} - self.olds:
            self.sources.pool.stop(release)

    def _edited(self, ahead: ForecastEvidence) -> Probe:
        answers = {urn: self._ask(ahead, urn) for urn in ahead.targets}
        version, expected = ahead.version, self.question.expect
        for answer in answers.values():
            if answer.error is not None or answer.op == "same":
                said = self.sources.redactor.message(answer.error or "the plugin sees no change")
                return Probe(version=version, status="unknown", summary=said)
        wrong = [urn for urn, answer in answers.items() if answer.op != expected]
        if not wrong:
            return Probe(version=version, status="good", summary=expected)
        return Probe(version=version, status="bad", summary=answers[wrong[0]].op, urns=tuple(wrong))

    def _ask(self, ahead: ForecastEvidence, urn: str) -> Answer:
        trial, target = ahead.trials[urn], ahead.targets[urn]
        if trial.void:
            return Answer(error=trial.refusal or "the deployed inputs do not fit this release")
        if trial.outcome.op in ("error", "replace") or target.replaced:
            return Answer(error="the resource fails or is replaced even without the edit")
        stored = replace(self.sources.state.by_urn[urn], urn=trial.carried.urn, type=trial.new_type)
        resource = trial.candidate.resource if trial.candidate else stored
        inputs = _with_edit(trial.deployed, self.question.edit)
        answer = self.sources.pool.provider(target.new, target.entry).ask(resource, inputs)
        # A change to another property does not count as the step of the edit.
        seen = answer.error is not None or any(answer.shows(p) for p in (*self.question.edit, ()))
        return answer if seen else Answer()


def _with_edit(inputs: Properties, edit: Mapping[Path, Value]) -> Properties:
    for path, given in edit.items():
        value = given
        # `6.2` on a command line is text where state holds text, and JSON elsewhere.
        if isinstance(given, str) and not isinstance(opened(look_up(inputs, path)), str):
            try:
                value = json.loads(given)
            except ValueError:
                value = given
        try:
            inputs = update_at(inputs, path, lambda _, value=value: value)  # type: ignore[misc]
        except ValueError:
            raise InputError(f"`{format_path(path)}` does not fit the stored inputs") from None
    return inputs


def _bumped(ahead: ForecastEvidence) -> Probe:
    """Judge one release by its forecast, leaving out what the present release shows too."""
    report = report_of(ahead)
    assert report.forecast
    before = {stored_urn(f) for f in report.findings if f.causes == ("pre-existing",)}
    before -= {site.urn for e in report.forecast.code_edits if e.certain for site in e.sites}
    hit = [r for r in report.forecast.resources if r.verdict != "quiet" and r.urn not in before]
    if not hit:
        summary = "only changes that the present release shows too" if before else "no change"
        return Probe(version=ahead.version, status="good", summary=summary)
    steps = sorted(r.op if r.op not in (None, "same") else "code edit or review" for r in hit)
    tally = ", ".join(f"{len(list(run))} {step}" for step, run in groupby(steps))
    repairable = all(resource.verdict == "repairable" for resource in hit)
    return Probe(
        version=ahead.version,
        status="bad",
        summary=f"{tally}; repairable" if repairable else tally,
        repairable=repairable,
        urns=tuple(resource.urn for resource in hit),
    )


def _advice(
    prober: _Prober, current: Release, probes: Sequence[Probe], ranges: Sequence[BadRange]
) -> Iterator[Recommendation]:
    """Recommend a release, a repair or a stepping stone for each range of bad releases."""

    def advise(kind: str, version: str, summary: str) -> Recommendation:
        return Recommendation(kind=kind, version=version, summary=summary)

    name = current.package
    for found in ranges:
        if safe := found.good_after:
            yield advise("safe-version", safe, f"Use {name} {safe}, the first good release after.")
            continue
        safe = found.good_before
        if prober.question.edit:
            if safe:
                summary = f"Deploy the edit on {name} {safe} first, then go on."
                yield advise("stepping-stone", safe, summary)
            continue
        if safe and safe != current.version:
            yield advise("safe-version", safe, f"Use {name} {safe}, the last good release.")
        mendable = [probe.version for probe in reversed(probes) if probe.repairable]
        goal = found.last
        if goal in mendable:
            summary = f"Go to {goal} with a state repair: `assistant upgrade {name}@{goal}`."
            yield advise("repair", goal, summary)
        elif stone := next((v for v in mendable[:3] if prober.leads_to(v, goal)), None):
            summary = f"Upgrade to {name} {stone} and repair there. That state can go on to {goal}."
            yield advise("stepping-stone", stone, summary)
        elif safe in (None, current.version):
            summary = f"No release tried is safe as it is. See `assistant forecast {name}@{goal}`."
            yield advise("stay", current.version, summary)
