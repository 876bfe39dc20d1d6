"""Makes the plan for `assistant repair`. `transaction.py` writes it to state."""

from assistant.diagnosis.earlier import note_for
from assistant.diagnosis.wording import objection_text
from assistant.engine.backend import require_no_pending_operations
from assistant.model.edit import Rebind
from assistant.model.errors import PreviewError
from assistant.model.objections import Ground
from assistant.model.plan import Plan
from assistant.model.report import Refusal, StackReport, stored_urn
from assistant.proof.expectations import as_predicted, as_rehearsed
from assistant.proof.selection import Selection
from assistant.upgrade import transaction
from assistant.upgrade.check import report_of
from assistant.upgrade.options import Options
from assistant.upgrade.previewed import blocker, not_yet_previewed, with_first_preview
from assistant.upgrade.rehearsal import Proof, prove
from assistant.upgrade.rehearsal_first import prove_rehearsal_first
from assistant.upgrade.session import Session


def planned(session: Session, options: Options) -> Plan:
    """Preview the stack, rehearse its repair, and return the plan."""
    return make_plan(proved(session, options))


def proved(session: Session, options: Options) -> Proof:
    """Choose and rehearse the repairs. Raises if an earlier repair or update is unfinished."""
    transaction.require_settled(session)
    require_no_pending_operations(session.state)
    stack = not_yet_previewed(session, options)
    return prove_rehearsal_first(stack) if options.unreviewed else prove(with_first_preview(stack))


def make_plan(proof: Proof) -> Plan:
    """Turn the chosen repairs into a plan. Raises if the stack could not be diagnosed."""
    if error := blocker(proof.stack):
        raise error
    session, evidence, selection = proof.stack.session, proof.evidence, proof.selection
    report = _without_hazards(report_of(proof)) if proof.steps_are_predicted else report_of(proof)
    chosen = any(o.ground is Ground.LEFT_OUT for o in selection.objections.values())
    if not (selection.repairs or report.complete or chosen):
        raise _no_repair_error(report, selection)
    cohorts = {stored_urn(finding): finding.cohort for finding in report.findings}
    rehearsal = evidence.rehearsal
    return Plan(
        identity=session.identity,
        state_digest=session.export.digest,
        repairs=tuple(
            repair.model_copy(update={"cohort": cohorts.get(repair.urn, "")})
            for repair in selection.repairs
        ),
        rebinds=_with_note(proof, report),
        refusals=tuple(
            Refusal(urn=urn, reason=objection_text(selection.objections[urn]))
            for urn in sorted(selection.objections)
            if urn in cohorts
        ),
        expectations=tuple(
            as_rehearsed(rehearsal) if rehearsal else as_predicted(evidence, session.state)
        ),
        rehearsed=rehearsal is not None,
        bypass=proof.bypass,
        notes=proof.notes,
        live=proof.stack.options.live,
        report=report,
    ).sealed()


def _without_hazards(report: StackReport) -> StackReport:
    """Hazards depend on the order of the engine's steps, which a prediction does not have."""
    none: dict[str, object] = {"hazards": (), "hazard_reasons": {}}
    findings = tuple(finding.model_copy(update=none) for finding in report.findings)
    return report.model_copy(update={"findings": findings})


def _with_note(proof: Proof, report: StackReport) -> tuple[Rebind, ...]:
    """Return the rebinds. The first carries a `RepairNote`, if a later `check` will need one."""
    rebinds, note, evidence = proof.selection.rebinds, note_for(report), proof.evidence
    only_own = all(finding.is_own and not finding.hazards for finding in note.findings)
    is_plain = evidence.rehearsal and not (
        proof.stack.note or (evidence.refreshed and note.findings)
    )
    if not rebinds or (only_own and is_plain):
        return rebinds
    text = note.model_dump_json(exclude_defaults=True)
    return rebinds[0].model_copy(update={"note": text}), *rebinds[1:]


def _no_repair_error(report: StackReport, selection: Selection) -> PreviewError:
    failed = (stored_urn(finding) for finding in report.findings if finding.op == "error")
    objection = next(filter(None, map(selection.objections.get, failed)), None)
    first = report.errors[0]
    advice = f"No repair is offered: {objection_text(objection)}." if objection else first.advice
    return PreviewError(first.message, advice)
