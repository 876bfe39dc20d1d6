"""What the rest of a stack says about one resource's differences."""

from collections.abc import Sequence
from dataclasses import replace

from assistant.drift.attachments import Attachments
from assistant.drift.guards import holds_guarded_value, is_guarded
from assistant.drift.observation import Difference, Observation
from assistant.drift.server_defaults import Peers
from assistant.drift.spellings import Spellings
from assistant.model.paths import format_path
from assistant.model.settings import Guard
from assistant.model.state import Resource


class Surroundings:
    def __init__(
        self,
        observations: Sequence[Observation] = (),
        unread: Sequence[Resource] = (),
        guards: Sequence[Guard] = (),
    ) -> None:
        read = [(seen.stored, _with_own_live_values(seen)) for seen in observations]
        self.attachments = Attachments([*read, *((entry, entry) for entry in unread)])
        self.spellings = Spellings([(seen.stored, seen.live) for seen in observations])
        self.peers = Peers(observations)
        self._guards = guards

    def guards_access(self, seen: Observation, difference: Difference) -> bool:
        """True if the property is guarded, or one inside its old or new value is."""
        token, path = seen.stored.type, format_path(difference.path)
        return is_guarded(token, path, self._guards) or any(
            holds_guarded_value(token, difference.path, value, self._guards)
            for value in (difference.before, difference.after)
        )


def _with_own_live_values(seen: Observation) -> Resource | None:
    """The stored resource, with live values for its declared and diffed properties.

    Any other output may only repeat an edit to another resource, and must not explain that edit.
    """
    if seen.live is None:
        return None
    own = {
        key: value
        for key, value in seen.live.outputs.items()
        if seen.is_declared((key,)) or seen.would_change((key,))
    }
    return replace(seen.stored, outputs={**seen.stored.outputs, **own})
