"""Compares a preview of repaired state with what it was expected to show."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from assistant.model.comparison import Likeness, compare
from assistant.model.edit import Rebind
from assistant.model.objections import Breach, Violation
from assistant.model.paths import Path, format_path, look_up, parse_path, surely_overlaps_any
from assistant.model.plan import Expectation
from assistant.model.preview import Preview, Step
from assistant.model.state import State
from assistant.model.urn import provider_urn
from assistant.model.values import without_defaults
from assistant.proof.expectations import is_judged


@dataclass(frozen=True)
class PreviewCheck:
    """How a preview of repaired state compares with the expectations."""

    complete: bool
    violations: tuple[Violation, ...] = ()
    unpredicted_deletes: frozenset[str] = frozenset()
    """Deletes of resources that no earlier preview reached.

    They do not count against the repair, but are never reported as safe.
    """

    @property
    def passes(self) -> bool:
        return self.complete and not self.violations


def judge(
    expectations: Sequence[Expectation], preview: Preview, state: State, *, exact: bool
) -> PreviewCheck:
    """Compare each step with its expectation.

    Set `exact` if the expectations come from a rehearsal. An unexpected create is then a violation,
    and so is an update in the place of a replacement.
    """
    expected = {expectation.urn: expectation for expectation in expectations}
    violations, deletes = [], set()
    for step in preview.steps.values():
        urn = step.old.urn if step.old else step.urn
        expectation = expected.get(urn) or Expectation(urn=urn, op="same")
        if not (step.old or exact) or not (is_judged(step) or step.provider):
            continue
        if violation := _violation(expectation, step, exact):
            violations.append(violation)
        elif step.op == "delete" and expectation.unseen and not expectation.seen_deleted:
            deletes.add(urn)
    return PreviewCheck(preview.complete(state), tuple(violations), frozenset(deletes))


def unused_release(rebinds: Iterable[Rebind], preview: Preview, state: State) -> Rebind | None:
    """Return the first change that points state at a release which the program does not use.

    A clean preview does not rule this out: the old plugin may see no change in repaired state
    either.
    """
    return next((change for change in rebinds if not _runs(change, preview, state)), None)


def _runs(change: Rebind, preview: Preview, state: State) -> bool:
    if change.new_provider is None:
        step = preview.step_for(provider_urn(change.provider))
        return step is None or step.new is None or step.new.release.version == change.version
    users = (entry.urn for entry in state.resources if entry.provider == change.new_provider)
    steps = (step for urn in users if (step := preview.step_for(urn)) and step.new)
    return all(provider_urn(step.provider) == provider_urn(change.new_provider) for step in steps)


def _violation(expected: Expectation, step: Step, exact: bool) -> Violation | None:
    def breach(kind: Breach, path: str = "") -> Violation:
        return Violation(expected.urn, kind, step.op, expected.op, path)

    changes = {} if step.quiet else step.changes
    if not _is_allowed(step, expected, exact):
        return breach(Breach.OTHER_STEP)
    for text in (*expected.required, *(p for p in expected.assumed if _is_now_set(step, p))):
        if not surely_overlaps_any(parse_path(text), changes):
            return breach(Breach.HIDDEN_CHANGE, text)
    allowed = [parse_path(text) for text in expected.allowed]
    for path, replaces in changes.items():
        if not surely_overlaps_any(path, allowed) and not (
            expected.unseen and _is_edit(step, path, replaces)
        ):
            return breach(Breach.UNPREDICTED_CHANGE, format_path(path))
    return None


def _is_allowed(step: Step, expected: Expectation, exact: bool) -> bool:
    """True if the step is the expected one, or a permitted milder one."""
    if step.quiet or step.op == expected.op:
        return True
    if expected.op == "delete" and expected.unseen:
        return step.op in ("update", "replace")
    return not exact and (expected.op, step.op) == ("replace", "update")


def _is_now_set(step: Step, text: str) -> bool:
    return look_up(without_defaults(step.inputs), parse_path(text)) is not None


def _is_edit(step: Step, path: Path, replaces: bool) -> bool:
    """True if an edited input explains this change. An edit can also change computed properties."""
    assert step.old
    if step.old.init_errors and not replaces:
        return True
    stored = step.old.inputs
    return any(
        compare(look_up(stored, other), look_up(step.inputs, other)) is not Likeness.EQUAL
        for other in ([path] if replaces else step.changes)
    )
