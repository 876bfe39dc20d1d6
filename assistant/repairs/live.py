"""Puts values that were read from the cloud into a repair, for guesses and where state has none.

A stored value is replaced only where that ends a false change, or where a recipe moved a value that
the cloud does not have. So drift is reported, and never absorbed.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Final

from assistant.model.comparison import Likeness, compare, differences
from assistant.model.edit import Edit
from assistant.model.evidence import Answer, Candidate, LiveObject
from assistant.model.loose_comparison import really_differ
from assistant.model.paths import (
    ABSENT,
    Path,
    children,
    format_path,
    get_at,
    leaves,
    look_up,
    may_overlap_any,
    parse_path,
    provider_path,
    surely_overlaps_any,
)
from assistant.model.redaction import Redactor
from assistant.model.state import Resource
from assistant.model.values import Value, has_secret, is_blank, is_object, opened, revealed, walk
from assistant.repairs.edits import DROP_DELTA, MOVES
from assistant.repairs.guards import beyond, distance, hides
from assistant.repairs.search import Search

LIVE: Final = "live"
"""The `source` of an edit whose value comes from a live read."""
_OBJECT_VERSION: Final = ("metadata", "resourceVersion")


def needs_a_read(candidate: Candidate) -> bool:
    """True if the repair leaves a change, guesses or moves an output, or sets a marker."""
    return not candidate.complete or any(
        edit.assumed or (edit.side == "outputs" and edit.op in ("marker", *MOVES))
        for edit in candidate.edits
    )


@dataclass(frozen=True)
class LiveValues:
    """One resource's live values, and the edits that they justify."""

    search: Search
    live: Resource
    answer: Answer
    """The new plugin's answer for the live object and the deployed inputs."""
    redactor: Redactor
    allowed: Collection[Path] | None = None
    """With `--recipes-only`, the paths that recipes say to fill. None allows all."""

    def settled(self, best: Candidate, *, edited: bool = False) -> tuple[Candidate, LiveObject]:
        """Return the repair with each guess confirmed or dropped, and the live object.

        `edited` says that the program's own changes may update the resource.
        """
        edits = [edit for e in best.edits if e != DROP_DELTA and (edit := self._confirmed(e))]
        best = self.search.attempt(edits) if best.edits else best
        complaints = beyond(best.answer, self.search.baseline)
        for name in sorted({path[0] for path in complaints if path}, key=str):
            best = self._with_live_property(best, name)
        best = self._without_masking_fills(best)
        corrected = tuple(self._wrongly_moved(best))
        if corrected:
            reason = "a recipe moved the stored value here, but the cloud has this one"
            best = self._extended(best, [self._edit(best, path, reason) for path in corrected])
        is_updated = edited or best.answer.op == "update"
        # A resource that is repaired anyway gets these too, for the updates of later deployments.
        is_repaired = best.complete and any(edit.op in ("fill", "set") for edit in best.edits)
        unrecorded = list(self._unrecorded(best)) if is_updated or is_repaired else []
        if storable := [path for path in unrecorded if self._can_store(path)]:
            reason = "the cloud has this value, which an update could reset while state lacks it"
            filled = self._extended(best, [self._edit(best, path, reason) for path in storable])
            best = filled if self._is_no_worse(filled, best) else best
        left = [path for path in unrecorded if look_up(best.resource.outputs, path) is None]
        drifted = tuple(dict.fromkeys((*self._drift(best), *(left if is_updated else ()))))
        recorded = tuple(path for path in unrecorded if path not in left)
        return best, LiveObject(self.live.outputs, self.answer, drifted, corrected, recorded)

    @property
    def _is_merged_by_server(self) -> bool:
        """True for an object of a Kubernetes-style API.

        An update of it sends only what the program sets, and leaves the other fields as they are.
        """
        outputs = self.live.outputs
        return "apiVersion" in outputs and look_up(outputs, _OBJECT_VERSION) is not None

    def _unrecorded(self, best: Candidate) -> Iterator[Path]:
        """Yield the settings that the cloud has, state lacks, and the plugin does not compare.

        Many providers send the whole object in an update, with a zero for what state lacks.
        """
        schema = None if self._is_merged_by_server else self.search.schema
        for name, value in _in_order(self.live.outputs) if schema else ():
            for path in _differing(best.resource.outputs.get(str(name)), value, (name,)):
                is_setting = schema and schema.inputs.at(path) is not None
                is_gap = look_up(best.resource.outputs, path) is None
                if is_setting and is_gap and not is_blank(get_at(self.live.outputs, path)):
                    if not self.answer.shows(path):
                        yield path

    def with_outputs(self, best: Candidate, values: Collection[str]) -> Candidate:
        """Also fill the outputs that state lacks and that hold one of these values in the cloud.

        A release may give an output a new name, and a program that reads it would get nothing.
        """
        reason = "the program needs this value, which state has only under another name"
        fills = [
            self._edit(best, path, reason)
            for name, value in _in_order(self.live.outputs)
            for path in _differing(best.resource.outputs.get(str(name)), value, (name,))
            if look_up(best.resource.outputs, path) is None
            and self._can_store(path)
            and any(
                leaf in values
                for _, leaf in leaves([get_at(self.live.outputs, path)])
                if isinstance(leaf, str)
            )
        ]
        filled = self._extended(best, fills) if fills else best
        return filled if self._is_no_worse(filled, best) else best

    def _confirmed(self, edit: Edit) -> Edit | None:
        """Return the edit, or None if it is a guess that the cloud contradicts.

        A guessed empty value is confirmed if the cloud has no value at all.
        """
        if not edit.assumed:
            return edit
        actual = look_up(self.live.outputs, parse_path(edit.path))
        if opened(actual) is None:
            agrees, reason = is_blank(edit.value), "a live read shows that the cloud has none"
        else:
            agrees, reason = (
                compare(actual, edit.value) is Likeness.EQUAL,
                "a live read confirms it",
            )
        return edit.model_copy(update={"assumed": False, "reason": reason}) if agrees else None

    def _with_live_property(self, best: Candidate, name: object) -> Candidate:
        """Store live values under one property that the new plugin wants to change."""
        stored, live = (side.outputs.get(str(name)) for side in (best.resource, self.live))
        paths = [p for p in _differing(stored, live, (str(name),)) if self._can_store(p)]
        gaps = [path for path in paths if look_up(best.resource.outputs, path) is None]
        filled = best
        if gaps:
            reason = "state has no value, and a live read gives this one"
            filled = self._extended(best, [self._edit(best, path, reason) for path in gaps])
            filled = filled if self._is_no_worse(filled, best) else best
        others = [path for path in paths if path not in gaps]
        if others and filled.answer.shows((str(name),)):
            reason = "a live read gives this value, which is the one that the new release wants"
            updated = self._extended(filled, [self._edit(filled, path, reason) for path in others])
            if self._is_no_worse(updated, filled) and not updated.answer.shows((str(name),)):
                return updated
        return filled

    def _without_masking_fills(self, best: Candidate) -> Candidate:
        """Drop the fills that end a step only because state still lacks a value beside them.

        That value is a secret, which a plan cannot hold. The new release would really change it.
        """
        masked = {
            name
            for name, value in _in_order(self.live.outputs)
            if self.answer.shows((name,)) and not best.answer.shows((name,))
            for path in _differing(best.resource.outputs.get(str(name)), value, (name,))
            if look_up(best.resource.outputs, path) is None
            and not is_blank(get_at(self.live.outputs, path))
        }
        edits = [edit for edit in best.edits if edit != DROP_DELTA]
        kept = [e for e in edits if not (e.op == "fill" and parse_path(e.path)[0] in masked)]
        return best if kept == edits else self.search.attempt(kept)

    def _wrongly_moved(self, best: Candidate) -> Iterator[Path]:
        """Yield the paths to which a recipe moved a value that the cloud does not have.

        The old release may have stored an input that it never sent to the cloud.
        """
        unshown = beyond(self.answer, best.answer)
        for edit in best.edits:
            if edit.op in MOVES and edit.side == "outputs" and edit.to:
                path = parse_path(edit.to)
                stored, live = (
                    look_up(best.resource.outputs, path),
                    look_up(self.live.outputs, path),
                )
                if (
                    stored is not None
                    and may_overlap_any(path, unshown)
                    and really_differ(stored, live)
                ):
                    yield path

    def _drift(self, best: Candidate) -> Iterator[Path]:
        """Settings in which the cloud differs from state, and that the preview does not show."""
        stored, schema = best.resource.outputs, self.search.schema
        noticed = beyond(self.answer, best.answer)
        for path in differences(stored, self.live.outputs):
            before, now = look_up(stored, path), look_up(self.live.outputs, path)
            if not path or best.answer.surely_shows(path) or not really_differ(before, now):
                continue
            is_setting = schema is not None and schema.inputs.child(path[0]) is not None
            # An update may send the stored value again, even one that the plugin does not compare.
            # It does not send a block that state lacks, which the cloud fills with its defaults.
            is_new_block = is_blank(before) and any(map(is_object, walk(now)))
            resent = is_setting and None not in (before, now) and not is_new_block
            # The plugin does compare what the program sets, and may know two spellings of it.
            is_compared = look_up(self.search.deployed, path) is not None
            is_left = is_compared or self._is_merged_by_server or self._is_ignored(path)
            resent = resent and not is_left
            is_write_only = now is None and has_secret(before)
            if (surely_overlaps_any(path, noticed) or resent) and not is_write_only:
                yield path

    def _is_ignored(self, path: Path) -> bool:
        return may_overlap_any(path, map(provider_path, self.live.ignore_changes))

    def _can_store(self, path: Path) -> bool:
        """True if the live value may go into a plan, which is not encrypted.

        Without a schema any value may be a secret, so only empty ones may. An object's metadata
        may hold a copy of its secrets, in a form that no redactor knows.
        """
        if self._is_merged_by_server and path[0] == "metadata":
            return False
        value = get_at(self.live.outputs, path)
        is_public = self.search.schema is not None and not self.redactor.holds_secret(value)
        is_allowed = self.allowed is None or may_overlap_any(path, self.allowed)
        return is_allowed and (is_blank(value) or is_public)

    def _edit(self, best: Candidate, path: Path, reason: str) -> Edit:
        """Return an edit that stores the live value.

        For a secret it stores null, so the step shows.
        """
        value = get_at(self.live.outputs, path)
        known = value is not ABSENT and (is_blank(value) or not self.redactor.holds_secret(value))
        return Edit(
            op="fill" if opened(look_up(best.resource.outputs, path)) is None else "set",
            side="outputs",
            path=format_path(path),
            value=revealed(value) if known else None,
            source=LIVE,
            reason=reason,
        )

    def _extended(self, best: Candidate, more: Sequence[Edit]) -> Candidate:
        return self.search.attempt([*(e for e in best.edits if e != DROP_DELTA), *more])

    def _is_no_worse(self, candidate: Candidate, other: Candidate) -> bool:
        baseline = self.search.baseline
        if candidate.answer.error is not None or hides(candidate.answer, baseline):
            return False
        return distance(candidate.answer, baseline) <= distance(other.answer, baseline)


def _in_order(value: Value) -> list[tuple[str | int, Value]]:
    """A plugin sends the keys of an object in another order each time, and a plan must not vary."""
    return sorted(children(value), key=lambda child: child[0])


def _differing(stored: Value, live: Value, path: Path) -> Iterator[Path]:
    """The smallest paths at which the cloud has a value, and state has none or another."""
    before, now = opened(stored), opened(live)
    if now is None:
        return
    if (is_object(before) and is_object(now)) or _items_line_up(before, now):
        for part, item in _in_order(now):
            inner = get_at(before, (part,))
            yield from _differing(None if inner is ABSENT else inner, item, (*path, part))
    elif compare(before, now, typed=True) is Likeness.DIFFERENT and not has_secret(stored):
        yield path


def _items_line_up(stored: Value, live: Value) -> bool:
    """True if two lists hold the same objects in the same order. A set's order can change."""
    if not (isinstance(stored, list) and isinstance(live, list) and len(stored) == len(live)):
        return False
    if not all(is_object(opened(item)) for item in (*stored, *live)):
        return False
    return len(stored) == 1 or all(
        look_up(before, path) is None
        for before, now in zip(stored, live, strict=True)
        for path in differences(before, now)
    )
