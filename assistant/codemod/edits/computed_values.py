"""Lists the changed inputs that a value may set, where the program computes that value."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Final

from assistant.codemod.edits.arguments import Arguments
from assistant.codemod.edits.candidates import listed
from assistant.codemod.edits.drafts import Group, Hidden
from assistant.codemod.syntax.patches import Leave
from assistant.model.paths import Path, expand, format_path, look_up
from assistant.model.schema import Shape
from assistant.schemas.properties import ShapeChange, differences

_TO_CHECK: Final = {
    "gone": "it must not set {}",
    "reshaped": "it must use the new type of {}",
    "required": "it must set {}",
    "default": "it should set {}, whose default changed",
}


class ComputedValues:
    """The computed values in one site's arguments."""

    def __init__(self, arguments: Arguments) -> None:
        self.arguments = arguments
        self.at_risk: dict[int, list[ShapeChange]] = defaultdict(list)
        """By the line of a computed value, the changes to inputs that it may set."""

    def add(self, line: int, old: Shape, new: Shape, path: Path, holder: Group | None) -> None:
        """Records each changed input that the value at `path` may set, unless state rules it out.

        `holder` is the object that the value is spread into.
        """
        arguments = self.arguments
        for found in differences(old, new, path, enters=self._worth_entering()):
            is_edited = any(
                edit.path == format_path(found.path) for _, edit in arguments.change.edits
            )
            if (is_edited and found.kind != "gone") or _is_set_beside(holder, found, path):
                continue
            try:
                op = "default" if found.kind == "required" else "gone"
                with arguments.unless_unneeded(op, found.path):
                    arguments.drafter.slots(arguments.root, found.path)
            except Hidden:
                self.at_risk[line].append(found)

    def problems(self) -> Iterator[Leave]:
        """One for each value, with the inputs to check."""
        for line, changes in self.at_risk.items():
            steps = [
                step.format(listed(format_path(one.path) for one in changes if one.kind == kind))
                for kind, step in _TO_CHECK.items()
                if any(one.kind == kind for one in changes)
            ]
            yield Leave(
                f"the value on line {line} is computed, and may set inputs that changed",
                f"Check the value on line {line}: {'; '.join(steps)}.",
            )

    def _worth_entering(self) -> Callable[[Path, Shape], bool]:
        """Each object that state has a value for, and each type the first time that it is met."""
        sent, seen = [one.sent for one in self.arguments.deployed], set()

        def enters(path: Path, shape: Shape) -> bool:
            is_first = shape.type_token not in seen
            seen.add(shape.type_token)
            return is_first or any(look_up(one, at) for one in sent for at in expand(one, path))

        return enters


def _is_set_beside(holder: Group | None, change: ShapeChange, path: Path) -> bool:
    """Whether the object at `path` writes out the changed input, so that no spread decides it."""
    if holder is None or change.path == path:
        return False
    key = change.path[len(path)]
    only_needs_a_value = change.kind in ("required", "default") and change.path == (*path, key)
    return holder.overrides_spreads(key) or (only_needs_a_value and holder.get(key) is not None)
