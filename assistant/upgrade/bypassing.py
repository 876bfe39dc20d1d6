"""Previews a copy of the stack without the resources on which its preview fails."""

from typing import Final

from packaging.version import Version

from assistant.model.plan import Bypass
from assistant.model.preview import Preview
from assistant.model.state import State
from assistant.proof.partial import without
from assistant.repairs.rewrite import rewrite
from assistant.upgrade.session import Session

FIRST_CLI_WITH_EXCLUDE: Final = Version("3.158.0")


def rehearse_past(
    session: Session, state: State, bypass: Bypass, doing: str
) -> tuple[State, Preview]:
    """Preview a copy with `--exclude` for the failing resources. Returns its state and preview.

    `doing` is the progress line. Raises UnfaithfulCopyError.
    """
    copy = rewrite(state, (), bypass.rebinds)
    return copy, without(session.rehearse(copy, doing, bypass.urns), bypass.urns)
