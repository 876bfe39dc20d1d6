"""Saves `repair --yes` the preview of unrepaired state, where the bump is all that changed.

The installed SDK suggests the release, so the repair can be built and rehearsed at once. If the
rehearsal shows an edit of any kind, or another release, the skipped preview is run after all.
"""

from dataclasses import replace

from assistant.engine.scratch import UnfaithfulCopyError
from assistant.evidence.mapping import map_bump, map_resources
from assistant.model.evidence import Evidence
from assistant.model.preview import Preview
from assistant.proof import pure_upgrade
from assistant.proof.selection import Selection, select
from assistant.repairs.rewrite import rewrite
from assistant.upgrade.previewed import (
    PreviewedStack,
    gather_evidence,
    not_yet_previewed,
    with_first_preview,
)
from assistant.upgrade.rehearsal import Proof, prove


def prove_rehearsal_first(stack: PreviewedStack) -> Proof:
    """Choose and rehearse the repairs of a stack that has not been previewed."""
    session = stack.session
    if not stack.expected or stack.note or stack.options.live:
        return prove(with_first_preview(stack))
    try:
        predicted = _predicted_repair(stack)
    except _PluginTrouble:
        # The program may hold the credentials that state lacks, so start over with its config.
        for target in stack.expected.values():
            session.pool.stop(target.old)
            session.pool.stop(target.new)
        return prove(with_first_preview(not_yet_previewed(session, stack.options)))
    if predicted is None:
        return prove(with_first_preview(stack))

    evidence, selection = predicted
    repaired = rewrite(stack.state, selection.repairs, selection.rebinds, {})
    try:
        run = session.rehearse_keeping_diffs(repaired)
    except UnfaithfulCopyError:
        return prove(with_first_preview(stack))
    stack = replace(stack, rehearsed=(repaired, run.preview))
    steps = {urn: evidence.preview.steps[urn] for urn in evidence.repaired}
    unedited = all(
        (asked := run.diff_requests.get(urn)) is not None
        and pure_upgrade.is_unedited(
            stack.state.by_urn[urn], evidence.trials[urn], asked.inputs, asked.ignore_changes
        )
        for urn in steps
    )
    if unedited and pure_upgrade.shows_nothing(run.preview, repaired):
        preview = pure_upgrade.before_the_repair(run.preview, stack.state, steps)
        actual = map_resources(stack.state, preview, stack.knowledge)
        if pure_upgrade.as_expected(actual, evidence.mapping):
            proof = prove(replace(stack, preview=preview))
            if proof.evidence.rehearsal is run.preview:
                return replace(proof, steps_are_predicted=True)
    return prove(with_first_preview(stack))


class _PluginTrouble(Exception):
    """A plugin could not be configured, or could not read the cloud."""


def _predicted_repair(stack: PreviewedStack) -> tuple[Evidence, Selection] | None:
    """The repair for the expected upgrades, if it would leave a preview with no change."""
    state, runner, progress = stack.state, stack.runner, stack.session.progress
    targets = {
        urn: stack.expected[entry.provider]
        for urn, entry in state.by_urn.items()
        if entry.is_managed and entry.provider in stack.expected
    }
    if not all(stack.session.pool.is_at_hand(t.old, t.new) for t in stack.expected.values()):
        return None  # The guess may be wrong, so nothing is downloaded for it.
    progress(f"Asking the provider about {len(targets)} resource(s)")
    mapping = map_bump(state, targets, stack.knowledge)
    if mapping.program_urns:
        return None  # Only a preview shows which type the program has chosen.
    trials = runner.ask(state, mapping, list(targets))
    if trials.keys() != targets.keys():
        raise _PluginTrouble
    if not all(map(pure_upgrade.is_predictable, trials.values())):
        return None
    steps = {
        urn: pure_upgrade.predicted_step(state.by_urn[urn], trial, f"{targets[urn].urn}::")
        for urn, trial in trials.items()
    }
    mapping = replace(mapping, steps=steps)
    changing = [urn for urn, step in steps.items() if not step.quiet or trials[urn].quiet_recipe]
    if not runner.read_ahead(state, mapping, changing, progress):
        raise _PluginTrouble
    evidence = gather_evidence(replace(stack, preview=Preview(steps)), mapping)
    selection = select(evidence, state, {})
    evidence = selection.added_to(evidence, state)
    is_enough = selection.repairs and pure_upgrade.is_all_false(evidence) and not runner.errors
    return (evidence, selection) if is_enough else None
