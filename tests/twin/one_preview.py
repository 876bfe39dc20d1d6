"""What `check` says where it does without a rehearsal."""

from unittest import mock

from assistant import check
from assistant.upgrade import rehearsal


class _WouldRehearseError(BaseException):
    pass


def check_with_one_preview(stack, case):
    """None where it would rehearse. An inline program always does, so the case speaks for it."""
    waits = any(node.inside_apply for node in case.after)
    with (
        mock.patch.object(rehearsal, "_may_register_more", return_value=waits),
        mock.patch.object(rehearsal, "prove", side_effect=_WouldRehearseError),
    ):
        try:
            return check(stack).stacks[0]
        except _WouldRehearseError:
            return None


def causes(report):
    return {finding.urn: (finding.op, finding.causes) for finding in report.findings}
