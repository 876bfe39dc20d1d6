"""Checks edited arguments against the new schema, and makes the edits that the schemas show."""

from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from textwrap import shorten
from typing import Final

from assistant.codemod.edits.arguments import Arguments
from assistant.codemod.edits.candidates import listed, suggestion
from assistant.codemod.edits.computed_values import ComputedValues
from assistant.codemod.edits.defaults import filled_defaults
from assistant.codemod.edits.drafts import (
    Draft,
    Field,
    Group,
    Hidden,
    Source,
    constant,
    list_of,
    literal_of,
)
from assistant.codemod.edits.value_checks import require_known_choice, require_one_item
from assistant.codemod.syntax.patches import Leave
from assistant.codemod.syntax.tree import Node
from assistant.model.paths import ANY, Path, format_path, look_up
from assistant.model.schema import Shape
from assistant.model.values import is_blank, revealed
from assistant.program.spelling import folded
from assistant.schemas.properties import lost_default, singular_or_plural
from assistant.schemas.tokens import sdk_path_of

_SCALARS: Final = ("string", "number", "boolean")


def fit_to_schema(arguments: Arguments) -> None:
    """Raises one Leave that names every input which cannot be edited."""
    change, fitter = arguments.change, _Fitter(arguments)
    if change.new is None:
        return
    with fitter.collecting():
        fitter.inside(
            arguments.root, change.old.inputs if change.old else None, change.new.inputs, ()
        )
        fitter.take_over_settings()
    listed_lines = fitter.computed.at_risk
    others = [p for p in fitter.problems if not (isinstance(p, Hidden) and p.line in listed_lines)]
    if problems := [*others, *fitter.computed.problems()]:
        raise Leave(
            "; ".join(dict.fromkeys(one.reason for one in problems)),
            " ".join(dict.fromkeys(one.advice for one in problems if one.advice)),
            [rename for one in problems for rename in one.renames],
        )


def _property(shape: Shape | None, key: str) -> tuple[str, Shape] | None:
    properties = shape.properties.items() if shape and shape.kind == "object" else ()
    return next((pair for pair in properties if folded(pair[0]) == folded(key)), None)


def _same_type(old: Shape, new: Shape) -> bool:
    one, other = old.type_token, new.type_token
    return bool(one and other and sdk_path_of(one) == sdk_path_of(other))


class _Fitter:
    def __init__(self, arguments: Arguments) -> None:
        self.arguments, self.drafter = arguments, arguments.drafter
        self.problems: list[Leave] = []
        self.computed = ComputedValues(arguments)
        self._elsewhere: list[Node] = []
        """The objects and lists that reach the site through a variable, a spread or a call."""

    @contextmanager
    def collecting(self) -> Iterator[None]:
        try:
            yield
        except Leave as problem:
            self.problems.append(problem)

    def take_over_settings(self) -> None:
        """Writes out an input that used to fall back on a provider setting which is gone."""
        arguments, catalogue = self.arguments, self.arguments.context.catalogue
        change, kept = arguments.change, catalogue.new_schema.settings.properties
        if not (change.old and change.new and kept) or change.is_function or change.is_new:
            return
        for name in catalogue.old_schema.settings.properties.keys() - kept.keys():
            if not (change.old.inputs.child(name) and change.new.inputs.child(name)):
                continue
            stored = [one.resource.outputs.get(name) for one in arguments.deployed]
            if not all(map(is_blank, stored)) or not (stored or change.has_own_recipe):
                with arguments.unless_unneeded("default", (name,)):
                    arguments.supplier.supply((name,))

    def inside(
        self, draft: Draft, old: Shape | None, new: Shape, path: Path, holder: Group | None = None
    ) -> None:
        """Fits one value to its new shape. `holder` is the object that it is spread into."""
        if len(path) > 12:
            return
        try:
            groups = self.drafter.groups(draft)
        except Hidden as hidden:
            if old and old.kind == new.kind:
                self.computed.add(hidden.line, old, new, path, holder)
                with self.collecting():
                    self._keep_defaults(old, new, path)
            return
        if isinstance(draft, Source):
            self._elsewhere += filter(None, (group.written for group in groups))
        for group in groups:
            if new.kind == "object" and not group.is_list:
                group.type_token = new.type_token
                group.keeps_its_type = old is not None and _same_type(old, new)
                group.as_dict = group.old_class is not None and new.type_token is None
            problems = len(self.problems)
            for one in list(group.fields):
                if new.kind == "object" and not group.is_list:
                    if not self._was_ignored(one, old, new):
                        with self.collecting():
                            self._member(group, one, old, new, path)
                elif new.kind in ("array", "map"):
                    one.is_data = True
                    inner = old.item if old and old.kind == new.kind else None
                    with self.collecting():
                        self._value(group, one, inner, new.item, (*path, ANY))
            for spread in group.spreads:
                if group.is_list:
                    self.inside(spread, old and old.item, new.item, (*path, ANY))
                elif new.kind == "object":
                    self.inside(spread, old, new, path, group)
            if new.kind == "object" and not group.is_list and holder is None:
                offered = {r.to for one in self.problems[problems:] for r in one.renames}
                self._require(group, old, new, path, offered)
                with self.collecting():
                    self._keep_defaults(old, new, path)

    def _keep_defaults(self, old: Shape | None, new: Shape, path: Path) -> None:
        """Writes out each default that the new release changes or drops."""
        arguments, change = self.arguments, self.arguments.change
        if old is None or old.kind != "object":
            return
        for whole, value in filled_defaults(change, arguments.deployed, path, old, new):
            arguments.supplier.keep(whole, value)
        is_done = bool(arguments.deployed) and not any(one.is_old for one in arguments.deployed)
        for name, before in () if change.is_new or is_done else old.properties.items():
            after = new.properties.get(name)
            # A provider's settings also come from the environment, which a literal overrides.
            if after and not change.token.startswith("pulumi:providers:"):
                if (value := lost_default(before, after)) is not None:
                    arguments.supplier.keep((*path, name), value)

    def _was_ignored(self, one: Field, old: Shape | None, new: Shape) -> bool:
        """True for a key of the program's own, which is an input of neither release.

        In a site that is edited, such a key may be a sign that the old release is not the one
        assumed. There it passes only in an object written elsewhere, whose keys nothing checks.
        """
        entry, change = one.entry, self.arguments.change
        if not (old and entry and entry.key == one.key):
            return False
        if _property(old, one.key) or _property(new, one.key):
            return False
        if not (change.renamed or change.edits or change.is_new):
            return True
        places = (node for node in self._elsewhere if node.file is entry.file)
        is_elsewhere = any(node.start <= entry.start < node.end for node in places)
        return is_elsewhere and entry.file.language.ignores_unknown_keys

    def _member(self, group: Group, one: Field, old: Shape | None, new: Shape, path: Path) -> None:
        if one.key == "opts" and not path:
            return  # Python's `**keywords` may hold the options.
        before = _property(old, one.key) if one.entry and one.entry.key == one.key else None
        after = _property(new, one.key) or self._other_number(group, one, new)
        if after is None:
            if literal_of(one.value) is not None:
                raise self._gone((*path, before[0] if before else one.key), group, old, new)
            group.fields.remove(one)
            return
        if folded(after[0]) != folded(one.key):
            one.key = after[0]
            if before and after[1].kind == "array" and before[1].kind == after[1].item.kind:
                was_required = old is not None and before[0] in old.required
                self._make_list(one, (*path, before[0]), before[1], was_required=was_required)
        self._value(group, one, before and before[1], after[1], (*path, after[0]))

    def _make_list(self, one: Field, path: Path, old: Shape, *, was_required: bool) -> None:
        """Wraps the computed value of an input that is now plural, if it is never unset."""
        arguments, value = self.arguments, one.value
        if not isinstance(value, Source) or arguments.reshaper.kind(value) is not None:
            return
        name = arguments.language.spelled(one.key)
        sent = [() if ANY in path else look_up(d.sent, path) for d in arguments.deployed]
        is_always_sent = bool(sent) and all(sent) and not arguments.context.unread_stacks
        if old.kind not in _SCALARS or not (was_required or is_always_sent):
            text = shorten(value.node.text, 40, placeholder="…")
            advice = f"Write `{name}` with `[{text}]`, or with nothing if that is unset."
            raise Leave(f"`{format_path(path)}` is now a list, and its value is computed", advice)
        for draft in (value, *(constant(revealed(item)) for item in sent if item)):
            require_one_item(name, draft, old)
        one.value = list_of([value])

    def _gone(self, path: Path, group: Group, old: Shape | None, new: Shape) -> Leave:
        """For an input of `group`, whose shapes in the two releases are `old` and `new`."""
        name, spelled = format_path(path), self.arguments.language.spelled
        advice, rename = suggestion(self.arguments.change, path, self.arguments.language)
        if not advice:
            added = [n for n in new.properties if old and not old.child(n) and not group.get(n)]
            close = listed(map(spelled, get_close_matches(str(path[-1]), added, cutoff=0.4)))
            advice = f"Remove `{spelled(str(path[-1]))}`"
            advice += (
                f", and see whether a new input replaces it: {close}."
                if close
                else ", or set what replaced it."
            )
        return Leave(f"the new release has no input `{name}`", advice, [rename] if rename else [])

    def _other_number(self, group: Group, one: Field, new: Shape) -> tuple[str, Shape] | None:
        """The input's new name, if a list became a single value or the reverse."""
        is_list = self.arguments.reshaper.kind(one.value) == "array"
        found = [n for n in singular_or_plural(one.key, new, is_list=is_list) if not group.get(n)]
        return (found[0], new.properties[found[0]]) if len(found) == 1 else None

    def _value(self, group: Group, one: Field, old: Shape | None, new: Shape, path: Path) -> None:
        reshaper, value = self.arguments.reshaper, one.value
        is_final = isinstance(value, Source) and value.is_final
        if new.kind == "any" or literal_of(value) is None or is_final:
            return
        name = format_path(path)
        require_known_choice(name, value, old, new)
        wanted = "scalar" if new.kind in _SCALARS else new.kind.replace("map", "object")
        kind, is_changed = reshaper.kind(value), old and old.kind not in (new.kind, "any")
        made: Draft | None = value
        if old and old.kind == new.kind and kind not in (wanted, None):
            return  # It did not fit the old release either.
        if kind is None and is_changed and old and not self.arguments.change.is_new:
            is_open = {old.kind, new.kind} == {"object", "map"}
            if not is_open and isinstance(value, Source):
                advice = f"Give `{name}` {new.noun} in place of {old.noun}."
                raise Leave(f"`{name}` is now {new.noun}, and its value is computed", advice)
        elif kind == "array" and new.kind == "map" and not (old and old.item.kind == "map"):
            advice = "Write each item under its own key."
            raise Leave(f"`{name}` is now a map, and not a list", advice)
        elif kind == "array" and wanted != kind:
            made, old = reshaper.reshape("unwrap", value, None), old and old.item
        elif kind and wanted == "array" != kind:
            require_one_item(name, value, old)
            made, old = reshaper.reshape("wrap", value, None), None
        elif kind == wanted == "scalar" and is_changed:
            made = reshaper.reshape("convert", value, new.kind)
        if made is None:
            group.fields.remove(one)
            return
        if reshaper.kind(made) not in (wanted, None):
            members = f" with {listed(new.properties)}" * bool(new.properties)
            raise Leave(f"`{name}` is now {new.noun}", f"Write `{name}` as {new.noun}{members}.")
        one.value = made
        if wanted != "scalar":
            self.inside(made, old, new, path)

    def _require(
        self, group: Group, old: Shape | None, new: Shape, path: Path, offered: set[str]
    ) -> None:
        supplier = self.arguments.supplier
        for name in new.required:
            whole, shape = (*path, name), new.child(name)
            if (old and name in old.required) or group.get(name) or format_path(whole) in offered:
                continue
            if (shape and shape.default is not None) or supplier.is_for_other_languages(whole):
                continue
            with self.collecting(), self.arguments.unless_unneeded("default", whole):
                if not self.drafter.slots(group, (name,)):
                    supplier.supply(whole)
