"""Edits reads of outputs that moved or are gone, so that each gives the value it gave before."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from assistant.codemod.edits.candidates import suggestion
from assistant.codemod.edits.catalogue import Change
from assistant.codemod.edits.context import Context
from assistant.codemod.edits.deployed import Deployed, Matcher
from assistant.codemod.edits.domain_names import FullNames, follows_from_its_name
from assistant.codemod.edits.functions import Functions
from assistant.codemod.edits.origins import Made, is_null
from assistant.codemod.edits.outputs import output_rules
from assistant.codemod.syntax.patches import Leave, Patch
from assistant.codemod.syntax.tree import Call, Element, Function, Member, Name, Node, Variable
from assistant.model.paths import look_up, parse_path
from assistant.model.schema import Shape
from assistant.model.values import is_blank, revealed
from assistant.program.spelling import folded
from assistant.recipes.code_recipe import OutputRule


@dataclass
class ReadEdit:
    patch: Patch | None
    warnings: list[str] = field(default_factory=list)


class Reads:
    def __init__(self, context: Context, matcher: Matcher) -> None:
        self.context, self.matcher = context, matcher
        self.functions = Functions(context.flow)
        self._rules: dict[str, dict[str, OutputRule]] = {}

    def rules(self, change: Change) -> dict[str, OutputRule]:
        if change.token not in self._rules:
            self._rules[change.token] = output_rules(change)
        return self._rules[change.token]

    def owners(self, node: Node) -> list[tuple[Made, Change]]:
        """The provider's resources and function results that an expression can be."""
        made = (one for one in self.context.flow.origins(node) if isinstance(one, Made))
        changes = ((one, self.context.catalogue.find(one.path)) for one in made)
        return [(one, change) for one, change in changes if change]

    def edit(self, read: Member) -> ReadEdit | None:
        """The edit for a read of a changed output, or None for any other read. Raises Leave."""
        found = [
            (made, change, rule)
            for made, change in self.owners(read.target)
            if (rule := self.rules(change).get(folded(read.name)))
        ]
        if not found:
            return None
        _, change, rule = min(found, key=lambda one: bool(one[2].warning))
        if rule.warning:
            return ReadEdit(None, [rule.warning])
        advice = rule.advice or f"Read `{rule.to}`."
        origins = [one for one in self.context.flow.origins(read.target) if not is_null(one)]
        if rule.to is None and rule.function is None:
            if _has_new_shape(read, change, rule):
                return None
            if len(origins) == 1 and (patch := self._without_index(read, change, rule)):
                return ReadEdit(patch)
            raise _changed(read, change, rule)
        if len(found) < len(origins) or any(other != rule for _, _, other in found):
            raise Leave(
                f"the output `{rule.path}` is gone, and this may be another object's", advice
            )
        meant = [
            (made.call, self.matcher.at(made.call) if made.call else self.matcher.of_type(its))
            for made, its, _ in found
        ]
        deployed = [one for _, group in meant for one in group]
        try:
            if rule.to is None:
                raise Leave(f"the output `{rule.path}` changed")
            if rule.apex is None:
                _require_same(deployed, rule)
            elif edit := FullNames(self.context, change, rule).edit(read, meant):
                return ReadEdit(edit[0], [edit[1]])
            if rule.suffix:
                return ReadEdit(read.file.language.read_with_suffix(read, rule.to, rule.suffix))
            return ReadEdit(_renamed(read, rule.to))
        except Leave as refusal:
            if rule.function and all(follows_from_its_name(one, rule) for one in deployed):
                if patch := self.functions.call(read, rule.function):
                    return ReadEdit(patch, [rule.function.warning])
            raise Leave(refusal.reason, advice) from None

    def _without_index(self, read: Member, change: Change, rule: OutputRule) -> Patch | None:
        """Makes `a.b[0].c` into `a.b.c`, where a list of one object became that object."""
        first = read.parent
        if not (change.old and change.new and isinstance(first, Member) and first.name == "0"):
            return None
        old, new = (one.outputs.child(rule.path) for one in (change.old, change.new))
        if not (old and new and old.kind == "array" and old.item.kind == new.kind == "object"):
            return None
        is_direct = first.form == "index" and first.start == read.start and not change.edits
        inner = first.parent.name if isinstance(first.parent, Member) else ""
        is_same = _child(new, inner) and not any(self._inside(first, old.item, new))
        text = read.file.text(read.end, first.end)
        return (
            Patch(read.file, read.end, first.end)
            if is_direct and is_same and text == "[0]"
            else None
        )

    def inner_changes(self, read: Member) -> Iterator[tuple[Member, str]]:
        """Reads inside an output's value, as in `a.b[0].c`, of members that changed."""
        for _, change in self.owners(read.target):
            if change.old and change.new and not change.is_new:
                shapes = (
                    _child(change.old.outputs, read.name),
                    _child(change.new.outputs, read.name),
                )
                yield from self._inside(read, *shapes)

    def _inside(
        self, value: Node, old: Shape | None, new: Shape | None, depth: int = 0
    ) -> Iterator[tuple[Member, str]]:
        if not (old and new) or old.kind != new.kind or depth > 12:
            return
        user = value.parent
        if isinstance(user, Variable) and len(user.values) == 1:
            for mention in self.context.flow.callers.mentions.get(user.name, ()):
                if isinstance(mention, Name) and mention.variable is user:
                    yield from self._inside(mention, old, new, depth + 1)
        elif isinstance(user, Member) and user.name == "apply" and isinstance(user.parent, Call):
            for function in user.parent.arguments[:1]:
                for one in function.parameters[:1] if isinstance(function, Function) else ():
                    yield from self._inside(one, old, new, depth + 1)
        elif old.kind in ("array", "map"):
            if isinstance(user, Element) or (isinstance(user, Member) and user.form == "index"):
                yield from self._inside(user, old.item, new.item, depth + 1)
        elif isinstance(user, Member) and (before := _child(old, user.name)):
            after = _child(new, user.name)
            if after is None or len({before.kind, after.kind} - {"any"}) == 2:
                yield user, f"is now {after.noun}" if after else "is gone"
            else:
                yield from self._inside(user, before, after, depth + 1)


def _child(shape: Shape, name: str) -> Shape | None:
    members = shape.properties.items() if shape.kind == "object" else ()
    return next((inner for key, inner in members if folded(key) == folded(name)), None)


def _changed(read: Member, change: Change, rule: OutputRule) -> Leave:
    is_gone = change.new is not None and change.new.outputs.child(rule.path) is None
    is_listed = any(rule in recipe.outputs for recipe in change.code_recipes)
    hint, rename = ("", None)
    if is_gone and not is_listed:
        hint, rename = suggestion(change, (rule.path,), read.file.language, is_output=True)
    reason = f"the output `{rule.path}` changed"
    return Leave(reason, hint or rule.advice, [rename] if rename else [])


def _has_new_shape(read: Member, change: Change, rule: OutputRule) -> bool:
    after = change.new and change.new.outputs.child(rule.path)
    before = change.old and change.old.outputs.child(rule.path)
    inner = read.parent.name if isinstance(read.parent, Member) else ""
    is_object = after and before and after.kind == "object" and before.kind != "object"
    return bool(is_object and after and _child(after, inner))


def _require_same(deployed: Sequence[Deployed], rule: OutputRule) -> None:
    for one in deployed:
        outputs = {"id": one.resource.id, **one.resource.outputs}
        old, new = (revealed(look_up(outputs, parse_path(p))) for p in (rule.path, rule.to or ""))
        if (
            one.is_old
            and not is_blank(new)
            and (f"{new}{rule.suffix}" if rule.suffix else new) != old
        ):
            raise Leave(f"`{rule.path}` is gone, and state has another value for `{rule.to}`")


def _renamed(read: Member, to: str) -> Patch:
    end = read.name_start + len(read.name.encode())
    text = ".".join(map(read.file.language.spelled, to.split(".")))
    is_placed = read.file.data[read.name_start : end] == read.name.encode()
    if not is_placed or ("." in to and read.form not in ("dot", "fixed")):
        raise Leave(f"`{read.name}` moved, and cannot be renamed where it is read")
    text = f"{text}: {read.name}" if read.form == "shorthand" else text
    return Patch(read.file, read.name_start, end, (text,))
