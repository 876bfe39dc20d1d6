"""Answers a recipe's conditions from what is written, or else from what is deployed."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from assistant.codemod.edits.deployed import Deployed
from assistant.codemod.edits.drafts import (
    NOT_LITERAL,
    Drafter,
    Group,
    Hidden,
    Slot,
    Source,
    literal_of,
)
from assistant.codemod.edits.origins import is_null
from assistant.codemod.syntax.tree import Literal, Text
from assistant.model.paths import ANY, Path, look_up, parse_path
from assistant.model.recipe import Condition
from assistant.model.values import Value, revealed
from assistant.recipes.code_recipe import ExpectedForm

Scope = Sequence[Group]
"""A site's arguments, then the object that is spread into them where there are several."""


def agreed(answers: Iterable[bool | None]) -> bool | None:
    """The answer if all are the same, and otherwise None."""
    distinct = set(answers)
    return distinct.pop() if len(distinct) == 1 else None


def scope_of(slot: Slot) -> Scope:
    root, *inner = slot.above
    is_spread = inner and any(inner[0] in (spread.groups or ()) for spread in root.spreads)
    return slot.above[: 2 if is_spread else 1]


@dataclass(frozen=True)
class Conditions:
    drafter: Drafter
    deployed: Sequence[Deployed]

    def scopes(self, root: Group) -> list[Scope]:
        """The site's arguments, once for each object that a loop spreads into them."""
        try:
            inner = self.drafter.groups(root.spreads[0]) if len(root.spreads) == 1 else []
        except Hidden:
            inner = []
        is_one_of = len(inner) > 1 and not root.spreads[0].may_be_other
        return [(root, group) for group in inner] if is_one_of else [(root,)]

    def slots(self, scope: Scope, path: Path) -> list[Slot]:
        found = self.drafter.slots(scope[0], path)
        return [s for s in found if len(scope) == 1 or scope_of(s)[-1] in scope]

    def written(self, scope: Scope, path: Path, *, roughly: bool = False) -> list[Value] | None:
        """Every value that the input can have, or None where one is computed."""
        try:
            slots = self.slots(scope, path)
        except Hidden:
            return None
        values: list[Value] = []
        for slot in slots:
            value = slot.field.value
            if not isinstance(value, Source):
                values.append(literal_of(value))
                continue
            for one in self.drafter.flow.origins(value.node):
                if roughly and isinstance(one, Text):
                    values.append("".join(p if isinstance(p, str) else "x" for p in one.parts))
                else:
                    plain = one.value if isinstance(one, Literal) else NOT_LITERAL
                    values.append(None if is_null(one) else plain)
        return None if any(value is NOT_LITERAL for value in values) else values or [None]

    def hold(self, conditions: Iterable[Condition], scope: Scope) -> bool | None:
        answers = [self._holds(condition, scope) for condition in conditions]
        return False if False in answers else None if None in answers else True

    def _holds(self, condition: Condition, scope: Scope) -> bool | None:
        path = parse_path(condition.path)
        if ANY in path:
            return None
        values = None if condition.side == "outputs" else self.written(scope, path)
        if values is not None:
            return agreed(map(condition.accepts, values))
        if self.deployed:
            return agreed(condition.holds(one.resource) for one in self.deployed)
        # An input that the program computes is taken to be set.
        is_own = condition.one_of is None and len(path) == 1 and scope[-1].get(path[0])
        return condition.empty is False if is_own else None

    def meets(self, expectation: ExpectedForm, scope: Scope) -> bool | None:
        path = parse_path(expectation.path)
        values = self.written(scope, path)
        if values is None:
            concerned = (
                one
                for one in self.deployed
                if all(condition.holds(one.resource) for condition in expectation.when)
            )
            values = [revealed(look_up(one.sent, path)) for one in concerned]
        values = values or self.written(scope, path, roughly=True)
        if not values:
            return None
        return all(re.fullmatch(expectation.matches, v) for v in values if isinstance(v, str))
