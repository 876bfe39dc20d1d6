"""Writes out an input that the program leaves unset, with the value that it has had so far."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

from assistant.codemod.edits.catalogue import Change
from assistant.codemod.edits.conditions import Conditions, Scope
from assistant.codemod.edits.context import Context
from assistant.codemod.edits.deployed import Deployed
from assistant.codemod.edits.drafts import Draft, Field, Group, Source, constant, literal_of
from assistant.codemod.edits.origins import is_null
from assistant.codemod.languages.base import Language
from assistant.codemod.syntax.patches import Leave
from assistant.codemod.syntax.tree import Either, Literal, is_plain
from assistant.model.paths import ANY, Path, format_path, look_up, parse_path
from assistant.model.recipe import Condition
from assistant.model.values import Value, has_secret, is_blank, without_defaults
from assistant.recipes.code_recipe import InputRule


@dataclass
class Supplier:
    conditions: Conditions
    root: Draft
    change: Change
    language: Language
    context: Context
    supplied: set[Path] = field(default_factory=set)
    """The inputs that it wrote out."""

    @cached_property
    def _rules(self) -> dict[Path, InputRule]:
        rules = (rule for recipe in self.change.code_recipes for rule in recipe.inputs)
        return {
            parse_path(rule.path): rule
            for rule in rules
            if rule.languages is None or self.language.name in rule.languages
        }

    @property
    def defaults(self) -> list[InputRule]:
        return [rule for rule in self._rules.values() if rule.default is not None or rule.required]

    def is_for_other_languages(self, path: Path) -> bool:
        """Whether a recipe says that only another language's SDK requires this input."""
        rules = (rule for recipe in self.change.code_recipes for rule in recipe.inputs)
        return path not in self._rules and any(parse_path(rule.path) == path for rule in rules)

    def keep(self, path: Path, default: Value) -> None:
        """Writes out an old default, unless a recipe deals with this input."""
        if path in self._rules:
            return
        self._require_public(format_path(path), [default])
        self._rules[path] = InputRule(path=format_path(path), default=default)
        self.supply(path, given=default)

    def _require_public(self, name: str, values: Sequence[Value]) -> None:
        if any(has_secret(value) or not self.context.is_public(value) for value in values):
            raise Leave(f"`{name}` is now needed, and its stored value is secret", f"Set `{name}`.")

    def supply(
        self,
        path: Path,
        when: Sequence[Condition] = (),
        source: Path | None = None,
        given: Value = None,
    ) -> None:
        """Set `path` wherever it is unset: to `given`, or to the stored output at `source`."""
        drafter = self.conditions.drafter
        for way in drafter.groups_at(self.root, path[:-1]):
            scopes = self.conditions.scopes(way[0]) if when and len(path) == 1 else [way[:1]]
            for scope in scopes:
                holds = self.conditions.hold(when, scope)
                if holds is None:
                    self._require_unneeded(path, when, source)
                elif holds and not (len(scope) > 1 and scope[0].get(path[-1])):
                    group = scope[-1] if len(path) == 1 else way[-1]
                    self._set(group, path, partial(self._value, scope, path, when, source, given))

    def _lacking(self, path: Path, when: Sequence[Condition]) -> list[Deployed]:
        return [
            one
            for one in self.conditions.deployed
            if ANY not in path
            and look_up(one.sent, path) is None
            and all(condition.holds(one.resource) for condition in when)
        ]

    def _is_always_sent(self, path: Path) -> bool:
        return bool(self.conditions.deployed) and ANY not in path and not self._lacking(path, ())

    def _require_unneeded(self, path: Path, when: Sequence[Condition], source: Path | None) -> None:
        stored = (look_up(o.resource.outputs, source or path) for o in self._lacking(path, when))
        if not all(map(is_blank, stored)):
            raise Leave(f"only some of its resources need `{format_path(path)}`")

    def _set(self, group: Group, path: Path, value: Callable[[], Draft]) -> None:
        key, drafter = str(path[-1]), self.conditions.drafter
        if own := group.get(key):
            self._never_unset(own, path, value)
            return
        setting = [spread for spread in group.spreads if drafter.slots(spread, (key,))]
        if not setting and group.spreads and self._is_always_sent(path):
            raise Leave(f"state shows `{format_path(path)}`, which is set somewhere unseen")
        if not setting:
            group.fields.append(Field(key, value()))
            self.supplied.add(path)
        elif len(setting) > 1 or setting[0].may_be_other:
            raise Leave(f"`{format_path(path)}` is now needed, and is only sometimes set")
        else:
            for inner in drafter.groups(setting[0]):
                self._set(inner, path, value)

    def _never_unset(self, own: Field, path: Path, value: Callable[[], Draft]) -> None:
        written = own.value
        if literal_of(written) is None:
            own.value = value()
        elif isinstance(written, Source) and self._may_be_unset(written, path):
            fallback = literal_of(value())
            can_follow = self.language.with_fallback(written.node, "") is not None
            if not can_follow or not isinstance(fallback, str | int | float):
                raise Leave(f"`{format_path(path)}` is now needed, and is only sometimes set")
            written.fallback = fallback

    def _may_be_unset(self, written: Source, path: Path) -> bool:
        node = written.node
        if isinstance(node, Literal) or written.fallback is not None:
            return False
        if isinstance(node, Either) and len(node.options) > 1:
            values = [one.value for one in node.options if isinstance(one, Literal)]
            if values and None not in values:
                return False
        if any(map(is_null, self.conditions.drafter.flow.origins(node))):
            return True
        origins = self.conditions.drafter.flow.origins(node)
        is_known = all(isinstance(one, Literal) for one in origins)
        return not is_known and path in self._rules and bool(self._lacking(path, ()))

    def _value(
        self, scope: Scope, path: Path, when: Sequence[Condition], source: Path | None, given: Value
    ) -> Draft:
        name, rule = format_path(path), self._rules.get(path)
        if given is not None:
            return constant(given)
        if rule and rule.same_as:
            slots = self.conditions.slots(scope, parse_path(rule.same_as))
            same = slots[0].field.value if len(slots) == 1 else None
            # It is copied only from the object next to which it is written.
            if isinstance(same, Source) and is_plain(same.node):
                if any(one.value is slots[0].holder for one in scope[-1].fields):
                    return Source(same.node)
        stored = [
            without_defaults(look_up(one.resource.outputs, source or path))
            for one in self._lacking(path, when)
        ]
        stored = [value for value in stored if value not in (None, "")]
        self._require_public(name, stored)
        if any(value != stored[0] for value in stored):
            advice = (
                f"Set `{name}` for each resource to the value that `pulumi stack export` shows."
            )
            raise Leave(f"`{name}` is now needed, and its resources have different values", advice)
        if stored and self.context.unread_stacks and not (rule and rule.default == stored[0]):
            stacks = ", ".join(self.context.unread_stacks)
            advice = f"Set `{name}`, or run this again with the state of {stacks} too."
            raise Leave(
                f"`{name}` is now needed, and may differ in a stack that was not read", advice
            )
        if stored:
            return constant(stored[0])
        if rule and rule.default is not None:
            return constant(rule.default)
        raise Leave(f"`{name}` is now needed, and no stack records its value", f"Set `{name}`.")
