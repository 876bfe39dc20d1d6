"""Questions the plugins while the first preview runs. The runner keeps their answers."""

from assistant.evidence.mapping import Knowledge, map_resources
from assistant.model.preview import Preview
from assistant.model.state import State
from assistant.upgrade.experiments import ExperimentRunner


class EarlyQuestions:
    def __init__(self, state: State, knowledge: Knowledge, runner: ExperimentRunner) -> None:
        self._state, self._knowledge, self._runner = state, knowledge, runner
        self._next_at = 0

    def ask(self, so_far: Preview) -> None:
        """Only what the whole preview is sure to raise: a step under a provider that is bumped."""
        if len(so_far.steps) < self._next_at:
            return
        # Each round maps the whole stack, so their number must not grow with it.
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
