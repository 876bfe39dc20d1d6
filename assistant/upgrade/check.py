"""`check`: the diagnosis of a stack's next preview."""

from collections.abc import Iterator

from assistant.engine.backend import require_no_pending_operations
from assistant.evidence.renames import is_named
from assistant.model.errors import AssistantError, PreviewError
from assistant.model.report import Problem, StackReport
from assistant.upgrade import transaction
from assistant.upgrade.options import Options
from assistant.upgrade.previewed import preview_stack
from assistant.upgrade.rehearsal import Proof, prove
from assistant.upgrade.reviewed import reviewed_report
from assistant.upgrade.session import Session


def checked(session: Session, options: Options) -> StackReport:
    """Preview the stack, rehearse any repair, and report the cause of each change."""
    return report_of(prove(preview_stack(session, options)))


def report_of(proof: Proof) -> StackReport:
    """Build the report, with warnings about unused `--rename` flags and errors that block `up`."""
    stack = proof.stack
    paired = {stack.state.by_urn[urn].type for urn in proof.evidence.mapping.pairing.renamed}
    unused_renames = [
        f"The rename {old}={new} matches no planned delete and create with one name and parent."
        for old, new in stack.options.renames.items()
        if not any(is_named(token, old) for token in paired)
    ]
    report = reviewed_report(stack, proof.evidence, [*proof.notes, *unused_renames])
    errors = (*report.errors, *map(Problem.of, _obstacles(proof)))
    return report.model_copy(update={"errors": errors})


def _obstacles(proof: Proof) -> Iterator[AssistantError]:
    """Yield the errors that hold whatever the preview shows, such as an unverified repair."""
    session = proof.stack.session
    try:
        transaction.require_settled(session)
        require_no_pending_operations(session.state)
    except AssistantError as error:
        yield error
    if proof.stack.options.rehearse and proof.unrehearsed_because:
        yield PreviewError(
            f"The repair cannot be rehearsed, because {proof.unrehearsed_because}",
            "Leave out --rehearse to go on without a preview of the repaired state.",
        )
