"""Which differences are reported as `unexplained`: they may be edits, but need not be."""

from assistant.drift.observation import Difference, Observation
from assistant.drift.server_defaults import is_known_unset, may_be_unrecorded
from assistant.drift.surroundings import Surroundings
from assistant.model.values import is_blank, opened


def doubt_about(seen: Observation, difference: Difference, stack: Surroundings) -> str | None:
    """Why a difference that is not noise may still not be an edit. None if it is drift."""
    path = difference.path
    if seen.writes:
        return None
    if not (seen.is_input(path) or seen.would_change(path)):
        return "the plugin has no schema to say whether this can be edited"
    if _may_be_server_default(seen, difference, stack):
        return "an earlier release recorded no value, so this may be the server's default"
    was_empty_list = is_blank(difference.before) and isinstance(opened(difference.after), list)
    if seen.would_replace_for(path) and (difference.only_lost_items or was_empty_list):
        return "the provider cannot change this list in place, so it may always have read it so"
    if difference.only_lost_items and seen.would_leave(path) and not seen.is_declared(path):
        return (
            "the program does not set this list, so the items were removed either by hand "
            "or with a resource that a deployment deleted"
        )
    return None


def _may_be_server_default(seen: Observation, difference: Difference, stack: Surroundings) -> bool:
    if not may_be_unrecorded(seen, difference):
        return False
    # The old release had the field, and the new one would undo the value: that is an edit.
    if is_known_unset(seen, difference.path) and not seen.would_leave(difference.path):
        return False
    return not stack.peers.agreement(seen, difference).some_lack_it
