"""`check`: the diagnosis of a stack's next preview."""

from assistant.evidence.renames import is_named
from assistant.model.report import StackReport
from assistant.upgrade import transaction
from assistant.upgrade.options import Options
from assistant.upgrade.previewed import preview_stack
from assistant.upgrade.rehearsal import Proof, prove_for_a_report
from assistant.upgrade.session import Session
from assistant.upgrade.summary import stack_report


def checked(session: Session, options: Options) -> StackReport:
    return report_of(prove_for_a_report(preview_stack(session, options)))


def report_of(proof: Proof) -> StackReport:
    stack, session = proof.stack, proof.stack.session
    warnings = [*stack.runner.warnings, *proof.notes]
    if backup := transaction.unverified(session):
        warnings[:0] = [
            f"The repair {backup.id} is unverified. Finish it with `assistant repair`, "
            "or undo it with `assistant rollback`."
        ]
    paired = {session.state.by_urn[urn].type for urn in proof.evidence.mapping.pairing.renamed}
    warnings += [
        f"The rename {old}={new} matches no planned delete and create with one name and parent."
        for old, new in stack.options.renames.items()
        if not any(is_named(token, old) for token in paired)
    ]
    if count := session.state.pending_operations:
        warnings.append(f"The stack has {count} pending operation(s), which block a repair.")
    project = session.identity.project
    return stack_report(session.cli.stack, project, proof.evidence, stack.runner.errors, warnings)
