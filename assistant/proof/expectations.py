"""Works out what a preview of repaired state may show, and what it must still show."""

from collections.abc import Iterable, Iterator

from assistant.model.comparison import Likeness, compare, differences
from assistant.model.evidence import Evidence, Trial
from assistant.model.paths import Path, format_path, look_up, parse_path, surely_overlaps_any
from assistant.model.plan import Expectation
from assistant.model.preview import Preview, Step
from assistant.model.state import State
from assistant.model.urn import PROVIDER_PREFIX, is_default_provider
from assistant.model.values import is_blank, without_defaults


def as_rehearsed(rehearsal: Preview) -> list[Expectation]:
    """Return expectations that the real stack previews just as its copy did in the rehearsal."""
    return [
        Expectation(
            urn=step.old.urn if step.old else step.urn,
            op=step.op,
            allowed=_formatted(step.changes),
            required=() if _is_provider(step) else _formatted(step.changes),
        )
        for step in rehearsal.steps.values()
        if is_judged(step)
    ]


def as_predicted(evidence: Evidence, state: State) -> list[Expectation]:
    """Return expectations from the preview before the repair, and from the plugins' answers."""
    expectations: list[Expectation] = []
    for urn, entry in state.by_urn.items():
        step = evidence.preview.step_for(urn)
        if not entry.is_provider or (step and is_judged(step)):
            expectations += _predicted(evidence, urn, step)
    return expectations


def is_judged(step: Step) -> bool:
    """True if the step must match an expectation.

    Unchanged resources need none. Nor do providers' updates, or default providers' steps: every
    upgrade brings those.
    """
    if _is_provider(step) and (step.op == "update" or is_default_provider(step.urn)):
        return False
    return not step.quiet


def _predicted(evidence: Evidence, urn: str, step: Step | None) -> Iterator[Expectation]:
    """Yield one resource's expectation, or nothing if it must show no change."""
    mapping, trial = evidence.mapping, evidence.trials.get(urn)
    after = evidence.repaired.get(urn, urn)
    edited = trial if trial and trial.candidate and urn in evidence.repaired else None
    predicted: list[Path] = []
    if trial:
        predicted = [*(trial.outcome if edited else trial.bump).changes, *trial.from_config]
    own = mapping.steps.get(urn)
    required = real_edits(own, trial, step if own is step else None) if own and trial else []
    assumed = _formatted(_unconfirmed_fills(edited)) if edited else ()
    reopened = urn in evidence.repaired or urn not in mapping.pairing.pairs
    if step is None or (step.op == "delete" and reopened and (own is not step or after != urn)):
        # No preview has shown its step after the repair. It may be gone from the program, too.
        yield Expectation(
            urn=after,
            op="replace" if own and own.new else "delete",
            allowed=_formatted(predicted),
            required=_formatted(required),
            unseen=True,
            seen_deleted=step is not None,
            assumed=assumed,
        )
    elif not step.quiet:
        # Beside an edit, a provider may list computed properties, as it did before the repair.
        allowed = [*predicted, *(step.changes if required or not edited else ())]
        yield Expectation(
            urn=after,
            op=step.op,
            allowed=_formatted(allowed),
            required=_formatted(required),
            unseen=edited is not None,
            assumed=assumed,
        )


def real_edits(program: Step, trial: Trial, shown: Step | None) -> list[Path]:
    """Return the paths that the user certainly edited, and that the cloud does not have yet.

    `shown` is the step on unrepaired state, if the preview has one.
    """
    if program.new is None:
        return []
    inputs, old = without_defaults(program.inputs), trial.old_plugin_on_program
    answered = old if old and old.error is None else None
    edits = [
        p
        for p in differences(trial.sent, inputs)
        if not surely_overlaps_any(p, trial.changed_defaults)
    ]
    # Prefer the old plugin's list of changes: it may know that two values mean the same, as with
    # letter case.
    listed = answered.changes if answered else shown.changes if shown else ()
    present = trial.live.outputs if trial.live else trial.carried.outputs
    return [
        path
        for path in listed
        if surely_overlaps_any(path, edits)
        and (answered or look_up(inputs, path) is not None)
        and compare(look_up(present, path), look_up(inputs, path)) is not Likeness.EQUAL
    ]


def _unconfirmed_fills(trial: Trial) -> Iterator[Path]:
    """Yield the outputs that are filled with an empty value which neither cloud nor program has."""
    assert trial.candidate
    for edit in trial.candidate.edits:
        path = parse_path(edit.path)
        known = (look_up(side, path) for side in (trial.sent, trial.live and trial.live.outputs))
        if (edit.op, edit.side) == ("fill", "outputs") and is_blank(edit.value):
            if all(value is None for value in known):
                yield path


def _is_provider(step: Step) -> bool:
    return step.type.startswith(PROVIDER_PREFIX)


def _formatted(paths: Iterable[Path]) -> tuple[str, ...]:
    return tuple(sorted({format_path(path) for path in paths}))
