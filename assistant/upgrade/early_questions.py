"""Saves time by asking the plugins about resources while the first preview is still running."""

from assistant.evidence.mapping import Knowledge, map_resources
from assistant.model.preview import Preview
from assistant.model.state import State
from assistant.upgrade.experiments import ExperimentRunner


class EarlyQuestions:
    """Passes the steps that a preview has printed to the runner, which caches the answers."""

    def __init__(self, state: State, knowledge: Knowledge, runner: ExperimentRunner) -> None:
        self._state, self._knowledge, self._runner = state, knowledge, runner
        self._next_at = 0

    def ask(self, so_far: Preview) -> None:
        """Ask about the updates and replacements seen so far whose provider's version changes.

        Those would be asked about, and read, in any case once the preview ends.
        """
        if len(so_far.steps) < self._next_at:
            return
        # Each round maps the whole stack, so allow about 20 rounds, however large it is.
        self._next_at = len(so_far.steps) + len(self._state.resources) // 20
        changing = [
            urn
            for urn, step in so_far.by_stored_urn.items()
            if step.op in ("update", "replace") and step.provider
        ]
        if not changing:
            return
        mapping = map_resources(self._state, so_far, self._knowledge)
        urns = [
            urn
            for urn in changing
            if (target := mapping.targets.get(urn))
            and target.urn in so_far.steps  # Else the release is a guess.
            and target.new != target.entry.release
        ]
        self._runner.ask(self._state, mapping, urns)
        self._runner.read_ahead(self._state, mapping, urns)
