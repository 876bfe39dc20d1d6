"""Searches for the smallest set of edits that one resource needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Final

from assistant.model.edit import Edit
from assistant.model.evidence import Answer, Candidate
from assistant.model.paths import format_path, get_at, parse_path
from assistant.model.schema import ResourceSchema
from assistant.model.state import Resource
from assistant.model.values import DELTA, Properties, revealed
from assistant.repairs import empties
from assistant.repairs.edits import DROP_DELTA, apply_edits, marker_edit, with_delta_dropped
from assistant.repairs.fit import fitting_edits
from assistant.repairs.guards import acceptable, beyond, distance, hides
from assistant.repairs.questions import Plugin, own_marker
from assistant.repairs.reshape import EditError

_MOST_QUESTIONS: Final = 1500
_COMPLETE: Final = (0, 0, 0)


@dataclass
class Search:
    """Tries sets of edits on one resource, and asks the new plugin what it would do after each.

    `deployed`, `baseline` and `bump` are those of the resource's `Trial`.
    """

    plugin: Plugin
    stored: Resource
    """The stored resource, with the type that the program gives it."""
    deployed: Properties
    baseline: Answer
    bump: Answer
    schema: ResourceSchema | None
    retyping: bool = False
    """True if the type changes without an alias, so that only a repair avoids a delete."""
    needed: bool = False
    """True if the edits are needed even though the plugin plans no change without them."""
    settings: empties.ProviderSettings = field(default_factory=empties.ProviderSettings)
    questions: int = 0

    def attempt(self, edits: Sequence[Edit]) -> Candidate:
        """Apply these edits to the stored resource, and ask the plugin about the result."""
        complete_edits = with_delta_dropped(self.stored, edits)
        if DROP_DELTA in complete_edits:
            complete_edits += tuple(self._id_moves(complete_edits))
        self.questions += 1
        try:
            resource = apply_edits(self.stored, complete_edits)
        except EditError as error:
            return Candidate(self.stored, complete_edits, Answer(error=str(error)))
        answer = self.plugin.ask(resource, self.deployed)
        return Candidate(resource, complete_edits, answer, self._rank(answer) == _COMPLETE)

    def attempt_without_guesses(self, edits: Sequence[Edit]) -> Candidate:
        return self.attempt([edit for edit in edits if not edit.assumed and edit != DROP_DELTA])

    def _id_moves(self, edits: Sequence[Edit]) -> Iterator[Edit]:
        """Move an output back to `id`, if the bridge's delta records that it was renamed from that.

        The delta is about to be dropped, and nothing else holds that fact.
        """
        outputs = self.stored.outputs
        renamed = revealed(get_at(outputs, (DELTA, "obj", "renamed")))
        if self.schema is None or "id" in outputs or not isinstance(renamed, dict):
            return
        edited = {edit.path for edit in edits if edit.side == "outputs"}
        for key, raw_name in renamed.items():
            path = format_path((key,))
            unmapped_inputs = key in outputs and self.schema.outputs.child(key) is None
            if raw_name == "id" and unmapped_inputs and path not in edited:
                reason = "state records that this output is the `id` under another name"
                yield Edit(
                    op="move", side="outputs", path=path, to="id", source="delta", reason=reason
                )

    def accepts(self, candidate: Candidate) -> bool:
        """True if the candidate is good enough to offer as a repair."""
        if self.needed and candidate.complete:
            return True
        if self.needed and self.bump.error is None and candidate.answer == self.bump:
            return True  # It is needed for another reason than the step, and changes no step.
        return acceptable(candidate.answer, self.bump, self.baseline, retyping=self.retyping)

    def best(self, given: Sequence[Edit], marker: int | None = None) -> Candidate:
        """Start from the given edits and add as few as possible. The result may be unacceptable."""
        tried = []
        for start in self._starting_edits(list(given), marker):
            candidate = self._settle_empties(start)
            if candidate.complete and not any(
                edit.assumed for edit in candidate.edits[len(given) :]
            ):
                return candidate
            tried.append(candidate)
        return min(
            tried,
            key=lambda candidate: (
                not self.accepts(candidate),
                self._rank(candidate.answer),
                sum(edit.assumed for edit in candidate.edits),
            ),
        )

    def _rank(self, answer: Answer) -> tuple[int, int, int]:
        """Score an answer, lower being better. One that hides a change is worse than an error."""
        if answer.error is None and hides(answer, self.baseline):
            return 2, 0, 0
        return distance(answer, self.baseline)

    def _starting_edits(self, given: list[Edit], marker: int | None) -> Iterator[list[Edit]]:
        """Yield edits to start from: `given`, then fitted to the schema, then with a marker."""
        yield given
        resource = apply_edits(self.stored, given)
        fitted = fitting_edits(resource, "outputs", self.schema) if self.schema else []
        if not fitted and DELTA in resource.outputs and self.bump.error is not None:
            fitted = [DROP_DELTA]
        if fitted:
            yield [*given, *fitted]
        if marker is None:
            marker = own_marker(self.plugin, apply_edits(resource, fitted), self.deployed)
        if marker is None and fitted:
            marker = own_marker(self.plugin, resource, self.deployed)
        if marker is not None and marker != resource.marker:
            mark = marker_edit(marker, "marker", "the new plugin writes this version")
            # A higher schema version skips the provider's migration, so the outputs must be
            # reshaped too.
            yield [*given, *fitted, mark]
            if fitted:
                # Some providers expect the old shape, whatever the schema version says.
                yield [*given, mark]

    def _settle_empties(self, start: list[Edit]) -> Candidate:
        """Drop and fill empty values while that helps, then undo the edits that are not needed."""
        added: list[Edit] = []
        best = self.attempt(start)
        # Emptying a property that differed before the upgrade could hide part of the difference.
        reserved = {path[0] for path in self.baseline.changes if path}
        settled: set[object] = set(reserved)
        while not best.complete and not best.answer.unanswered:
            complaints = sorted(beyond(best.answer, self.baseline), key=str)
            name = next((path[0] for path in complaints if path and path[0] not in settled), None)
            if name is None and None in settled:
                break
            settled.add(name)
            for proposal in self._proposals(name, best):
                if self.questions > _MOST_QUESTIONS:
                    break
                proposal = [edit for edit in proposal if parse_path(edit.path)[0] not in reserved]
                candidate = self.attempt([*start, *added, *proposal])
                if self._rank(candidate.answer) >= self._rank(best.answer):
                    continue
                if false := self._ignored_fills([*start, *added], proposal, candidate):
                    proposal = [edit for edit in proposal if edit not in false]
                    candidate = self.attempt([*start, *added, *proposal])
                if self._rank(candidate.answer) < self._rank(best.answer):
                    best, added = candidate, [*added, *proposal]
                    settled = set(reserved)
                    break
        for group in empties.grouped(added):
            fewer = [edit for edit in added if edit not in group]
            candidate = self.attempt([*start, *fewer])
            if self._rank(candidate.answer) <= self._rank(best.answer):
                best, added = candidate, fewer
        return best

    def _ignored_fills(
        self, earlier: list[Edit], proposal: list[Edit], filled: Candidate
    ) -> list[Edit]:
        """Return the fills whose value the plugin ignores: it accepts a non-empty one just as well.

        The plugin computes those properties, so an empty value there would not mean "not set".
        """
        shape = self.schema.outputs if self.schema else None
        false: list[Edit] = []
        for group in empties.grouped([edit for edit in proposal if edit.op == "fill"]):
            other = [empties.with_another_value(e, shape) if e in group else e for e in proposal]
            answer = self.attempt([*earlier, *other]).answer
            objections = Answer(beyond(answer, filled.answer))
            if not objections.shows(parse_path(group[0].path)):
                false += group
        return false

    def _proposals(self, name: object, best: Candidate) -> Iterator[list[Edit]]:
        outputs = best.resource.outputs
        if isinstance(name, str):
            shape = self.schema.outputs if self.schema else None
            yield from empties.proposals(
                name, outputs, self.deployed, best.answer, shape, self.settings
            )
        else:
            yield from empties.blind_proposals(outputs, self.deployed)
