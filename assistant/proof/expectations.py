"""What a preview of repaired state may show. It judges the rehearsal and the verification."""

from collections.abc import Iterator, Mapping, Sequence

from assistant.model.evidence import Evidence, Trial
from assistant.model.paths import Path, format_path, look_up, parse_path, touches
from assistant.model.plan import Expectation
from assistant.model.preview import Preview, Step, harm
from assistant.model.state import State
from assistant.model.urn import PROVIDER_PREFIX, is_default_provider
from assistant.model.values import Likeness, Properties, compare, without_defaults

HIDDEN = "no longer shows"
"""How the gravest violation ends."""


def as_rehearsed(rehearsal: Preview) -> list[Expectation]:
    """The real stack must behave just as its copy did."""
    return [
        Expectation(
            urn=urn, op=step.op, allowed=_texts(step.changes), required=_texts(step.changes)
        )
        for urn, step in rehearsal.by_stored_urn.items()
        if not step.quiet and not step.type.startswith(PROVIDER_PREFIX)
    ] + _provider_expectations(rehearsal)


def as_predicted(evidence: Evidence, state: State) -> list[Expectation]:
    """From the preview before the repair and the plugins' answers."""
    expectations = _provider_expectations(evidence.preview)
    pairs = evidence.pairing.pairs
    for urn, entry in state.by_urn.items():
        if entry.is_provider:
            continue
        after = evidence.repaired.get(urn, urn)
        trial = evidence.trials.get(urn)
        step = evidence.preview.step_for(urn)
        if urn in pairs and urn in evidence.repaired:
            step = None
        predicted = trial.outcome.changes if trial else {}
        if step is None:
            allowed = _texts(predicted)
            expectations.append(Expectation(urn=after, op="delete", allowed=allowed, unseen=True))
        elif not step.quiet:
            repaired = (
                urn in evidence.repaired and trial is not None and trial.candidate is not None
            )
            edits = real_edits(step, trial)
            # Beside an edit, a provider may list computed properties, as it did before the repair.
            allowed_paths = {**predicted, **step.changes} if edits or not repaired else predicted
            expectations.append(
                Expectation(
                    urn=after,
                    op=step.op,
                    allowed=_texts(allowed_paths),
                    required=_texts(edits),
                    unseen=repaired,
                )
            )
    return expectations


def _provider_expectations(preview: Preview) -> list[Expectation]:
    return [
        Expectation(urn=urn, op=step.op, allowed=_texts(step.changes))
        for urn, step in preview.by_stored_urn.items()
        if step.type.startswith(PROVIDER_PREFIX) and harm(step.op) > harm("update")
    ]


def real_edits(step: Step, trial: Trial | None) -> list[Path]:
    """Changes that are plainly the user's, and that the cloud does not have yet."""
    if trial is None:
        return []
    deployed = without_defaults(trial.bump.checked or trial.deployed)
    program = without_defaults(step.inputs)
    edits = trial.candidate.edits if trial.candidate else ()
    assumed = [parse_path(edit.path) for edit in edits if edit.assumed]
    found = []
    for path in step.changes:
        wanted = look_up(program, path)
        if wanted is None or compare(look_up(deployed, path), wanted) is not Likeness.DIFFERENT:
            continue
        if not touches(path, assumed):
            old_plugin_on_program = trial.old_plugin_on_program
            already_so = compare(look_up(trial.carried.outputs, path), wanted) is Likeness.EQUAL
            # The old plugin may know the two to be one value, as with letter case.
            ignored = (
                old_plugin_on_program is not None
                and old_plugin_on_program.error is None
                and not old_plugin_on_program.shows(path)
            )
            if already_so or ignored:
                continue
        found.append(path)
    return found


def violations(
    expectations: Sequence[Expectation], preview: Preview, state: State
) -> Iterator[tuple[str, str]]:
    """Each resource that breaks its expectation, and how. Failures are not covered."""
    expected = {expectation.urn: expectation for expectation in expectations}
    for urn, entry in state.by_urn.items():
        step = preview.step_for(urn)
        if step is None or is_default_provider(urn):
            continue
        if entry.is_provider and harm(step.op) <= harm("update"):
            continue  # A rebound provider picks up the new release's config defaults.
        if problem := _violation(expected.get(urn) or Expectation(urn=urn, op="same"), step):
            yield urn, problem


def _violation(expected: Expectation, step: Step) -> str | None:
    if harm(step.op) > harm(expected.op):
        was = "quiet" if expected.op == "same" else f"an {expected.op}"
        return f"it would now {step.op}, where it was {was}"
    changes = {} if step.quiet else step.changes
    for text in expected.required:
        if not touches(parse_path(text), changes):
            return f"the real change to `{text}` {HIDDEN}"
    allowed = [parse_path(text) for text in expected.allowed]
    for path, replaces in changes.items():
        if not touches(path, allowed) and not (expected.unseen and _is_edit(step, path, replaces)):
            return f"it shows a change to `{format_path(path)}` that was not predicted"
    return None


def _is_edit(step: Step, path: Path, replaces: bool) -> bool:
    """Whether the inputs account for a change. An edit can also move computed properties."""
    stored = step.old.inputs if step.old else {}
    if step.old and step.old.init_errors and not replaces:
        return True
    paths = [path] if replaces and path else [*step.changes, *([()] if not path else [])]
    return any(_may_differ(stored, step.inputs, other) for other in paths)


def _may_differ(old: Properties, new: Properties, path: Path) -> bool:
    return compare(look_up(old, path), look_up(new, path)) is not Likeness.EQUAL


def _texts(paths: Mapping[Path, bool] | Sequence[Path]) -> tuple[str, ...]:
    return tuple(sorted(format_path(path) for path in paths))
