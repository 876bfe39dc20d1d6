"""Finds the resources that need a diagnosis: those that change, fail or have drifted."""

from collections.abc import Iterator
from dataclasses import replace

from assistant.diagnosis.case import Case
from assistant.diagnosis.rules.provider_step import is_new_name
from assistant.model.comparison import Likeness
from assistant.model.evidence import Evidence, Ternary
from assistant.model.failures import most_telling
from assistant.model.paths import Path, look_up, may_overlap_any
from assistant.model.preview import Step
from assistant.model.provider_config import BOOKKEEPING, config_likeness
from assistant.model.state import Resource
from assistant.model.urn import PROVIDER_PREFIX, Urn, is_default_provider


def cases(evidence: Evidence) -> Iterator[Case]:
    """Yield a case for each such resource, including those that the preview did not reach."""
    preview = evidence.preview
    in_state = evidence.state.by_urn if evidence.state else {}
    failures = {
        urn: failure
        for urn, failure in most_telling(preview.failures).items()
        if urn and not Urn.parse(urn).type.startswith(PROVIDER_PREFIX)
    }
    pairs = evidence.mapping.pairing.pairs
    creates = set(pairs.values())

    yield from _provider_cases(evidence)
    for urn, step in preview.steps.items():
        if step.type.startswith(PROVIDER_PREFIX) or urn in creates:
            continue
        stored = step.old and (None if step.old.pending_delete else in_state.get(step.old.urn))
        # After a refresh, the step's old side is what was read, and not what was deployed.
        stored = stored or preview.refreshes.get(urn, step).old or in_state.get(urn)
        if urn in pairs:
            yield Case(evidence, pairs[urn], stored, preview.steps.get(pairs[urn]))
            continue
        case = Case(evidence, urn, stored, step, failures.pop(urn, None))
        needs_repair = case.trial and case.trial.quiet_recipe
        if (
            not step.quiet
            or case.failure
            or case.refresh
            or case.drifted
            or needs_repair
            or case.step_remains
        ):
            yield case

    for urn, entry in in_state.items():
        if preview.step_for(urn) or entry.is_provider:
            continue
        program_urn = evidence.mapping.program_urns.get(urn, urn)
        failure = failures.pop(program_urn, None) or failures.pop(urn, None)
        case = Case(evidence, program_urn, entry, preview.steps.get(program_urn), failure)
        if case.op not in ("same", "read"):
            yield case

    for urn, failure in failures.items():
        yield Case(evidence, urn, None, None, failure)
    if evidence.rehearsal:
        # The rehearsal may create resources that the first preview stopped short of.
        known = {*preview.steps, *failures, *creates, *in_state}
        for steps in evidence.rehearsal.creates.values():
            for step in steps:
                if step.urn not in known and not step.type.startswith(PROVIDER_PREFIX):
                    yield Case(evidence, step.urn, None, step)


def _provider_cases(evidence: Evidence) -> Iterator[Case]:
    """Yield a case for each provider with a change worth reporting.

    A new version alone is not one, nor is the creation or deletion of a default provider.
    """
    steps = {u: s for u, s in evidence.preview.steps.items() if s.type.startswith(PROVIDER_PREFIX)}
    for target in evidence.mapping.targets.values():
        step = steps.get(target.urn)
        if target.same_provider and (target.moved or target.replaced) and not (step and step.old):
            # The engine hides this change, or shows it as a new default provider. Build the step
            # that compares the old provider with the new one.
            config = {**target.config, "version": target.new.version}
            keys = target.moved or target.changed
            by_version = evidence.experiments.replaces_provider.get(target.entry.reference)
            if target.replaced and target.bumped and (by_version is Ternary.YES or not keys):
                keys += ("version",)
            changes: dict[Path, bool] = {(key,): target.replaced for key in keys}
            steps[target.urn] = Step(
                "replace" if target.replaced else "update",
                target.urn,
                target.entry.type,
                target.entry,
                replace(target.entry, urn=target.urn, inputs=config),
                changes=changes or {(): True},
                diffed=False,
            )
    in_state = evidence.state.by_urn if evidence.state else {}
    for urn, step in steps.items():
        stored = step.old and in_state.get(step.old.urn, step.old)
        if moved := evidence.moved_providers.get(urn):
            missing: dict[Path, bool] = {
                (k,): False for k in moved if not may_overlap_any((k,), step.changes)
            }
            op = "update" if step.quiet else step.op
            step = replace(step, op=op, changes={**step.changes, **missing})
        if step.op in ("update", "replace") and stored:
            edits = {
                path: replaces
                for path, replaces in step.changes.items()
                if replaces or _is_edit(evidence, stored, step, path)
            }
            if edits:
                yield Case(evidence, urn, stored, replace(step, changes=edits))
        elif not step.quiet and not is_default_provider(urn):
            yield Case(evidence, urn, stored, step)


def _is_edit(evidence: Evidence, stored: Resource, step: Step, path: Path) -> bool:
    """True if this change to a provider's config is the user's, and not just a new default.

    An added key is mostly the new release's default, unless it is the new name of a stored key. A
    removed key may be the old release's default, which a repair leaves on a default provider until
    the next `up`.
    """
    if not path or path[0] in BOOKKEEPING:
        return False
    old, new = look_up(stored.inputs, path), look_up(step.inputs, path)
    moves_target = path[0] in evidence.moved_providers.get(step.urn, ())
    if old is None:
        return moves_target or is_new_name(evidence, stored, path)
    if new is None and evidence.upgrading and is_default_provider(step.urn):
        return moves_target or any(path[0] in key.names for key in evidence.recipes.target_keys)
    return config_likeness(old, new) is not Likeness.EQUAL
