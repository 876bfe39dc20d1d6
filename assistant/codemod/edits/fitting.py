"""Checks edited arguments against the new schema, and makes the edits that it alone explains."""

from assistant.codemod.edits.arguments import Arguments
from assistant.codemod.edits.catalogue import class_of, name_in
from assistant.codemod.edits.drafts import Draft, Field, Group, Hidden, Source, literal_of
from assistant.codemod.edits.patches import Leave
from assistant.codemod.edits.spelling import folded
from assistant.model.paths import ANY, Path, format_path
from assistant.model.schema import Shape

_SCALARS = ("string", "number", "boolean")


def fit(arguments: Arguments) -> None:
    """Raises Leave."""
    change = arguments.change
    if change.new:
        _Fitter(arguments).inside(
            arguments.root, change.old.inputs if change.old else None, change.new.inputs, ()
        )
    elif change.edits or change.renamed:
        _without_classes(arguments.root, everywhere=change.renamed)
    for group in _drafted(arguments.root):
        if group.call and group.call.callee.text != "dict":
            group.class_name = f"{name_in(change.new_token)}Args"


def _drafted(draft: Draft) -> list[Group]:
    return [draft] if isinstance(draft, Group) else getattr(draft, "groups", None) or []


def _without_classes(draft: Draft, *, everywhere: bool) -> None:
    """With no schema the new name of a nested class is not known, and a dict is always right."""
    for group in _drafted(draft):
        for one in group.fields:
            is_moved = everywhere or one.entry is None or one.entry.key != one.key
            _without_classes(one.value, everywhere=everywhere or (is_moved and not group.is_list))
        for spread in group.spreads:
            _without_classes(spread, everywhere=everywhere)
        is_edited = any(one.entry is None or one.entry.key != one.key for one in group.fields)
        if group.call and (everywhere or is_edited):
            group.class_name = "dict"


def _property(shape: Shape | None, key: str) -> tuple[str, Shape] | None:
    properties = shape.properties.items() if shape and shape.kind == "object" else ()
    return next((pair for pair in properties if folded(pair[0]) == folded(key)), None)


def _plurals(name: str) -> set[str]:
    return {f"{name}s", f"{name}es", f"{name[:-1]}ies"}


class _Fitter:
    def __init__(self, arguments: Arguments) -> None:
        self.arguments, self.drafter = arguments, arguments.drafter

    def inside(
        self, draft: Draft, old: Shape | None, new: Shape, path: Path, *, whole: bool = True
    ) -> None:
        if len(path) > 12:
            return
        try:
            groups = self.drafter.groups(draft)
        except Hidden:
            self._unseen(old, new, path)
            return
        for group in groups:
            if group.call and path and group.call.callee.text != "dict":
                name = class_of(new)
                group.class_name = f"{name}Args" if name else "dict"
            for one in list(group.fields):
                if new.kind == "object" and not group.is_list:
                    if whole or not self._was_ignored(one, old, new):
                        self._member(group, one, old, new, path)
                elif new.kind in ("array", "map"):
                    one.is_data = True
                    inner = old.item if old and old.kind == new.kind else None
                    self._value(group, one, inner, new.item, (*path, ANY))
            for spread in group.spreads:
                if group.is_list:
                    self.inside(spread, old and old.item, new.item, (*path, ANY))
                elif new.kind == "object":
                    self.inside(spread, old, new, path, whole=False)
            if new.kind == "object" and not group.is_list and whole:
                self._require(group, old, new, path)

    def _unseen(self, old: Shape | None, new: Shape, path: Path) -> None:
        """A value that cannot be seen must not hold an input that is gone."""
        for gone in _gone(old, new, path):
            with self.arguments.unless_unneeded("gone", gone):
                self.drafter.slots(self.arguments.root, gone)

    def _was_ignored(self, one: Field, old: Shape | None, new: Shape) -> bool:
        """TypeScript lets a spread carry the program's own keys, which no SDK sends."""
        is_own = one.entry and one.entry.key == one.key and one.entry.file.language == "typescript"
        return bool(is_own and old and not (_property(old, one.key) or _property(new, one.key)))

    def _member(self, group: Group, one: Field, old: Shape | None, new: Shape, path: Path) -> None:
        if one.key == "opts" and not path:
            return  # Python's `**keywords` may hold the options.
        before = _property(old, one.key) if one.entry and one.entry.key == one.key else None
        after = _property(new, one.key) or self._other_number(group, one, new)
        if after is None:
            if literal_of(one.value) is not None:
                name = format_path((*path, before[0] if before else one.key))
                advice = "Set what replaced it, if anything did, and remove it."
                raise Leave(f"the new release has no input `{name}`", advice)
            group.fields.remove(one)
            return
        if folded(after[0]) != folded(one.key):
            one.key = after[0]
        self._value(group, one, before and before[1], after[1], (*path, after[0]))

    def _other_number(self, group: Group, one: Field, new: Shape) -> tuple[str, Shape] | None:
        """A list that becomes a single value, or the reverse, changes its name with its shape."""
        key, is_list = folded(one.key), self.arguments.reshaper.kind(one.value) == "array"
        found = [
            (name, shape)
            for name, shape in new.properties.items()
            if (folded(name) in _plurals(key) or key in _plurals(folded(name)))
            and (is_list or shape.kind == "array")
            and not group.get(name)
        ]
        return found[0] if len(found) == 1 else None

    def _value(self, group: Group, one: Field, old: Shape | None, new: Shape, path: Path) -> None:
        reshaper, value = self.arguments.reshaper, one.value
        if new.kind == "any" or literal_of(value) is None:
            return
        wanted = "scalar" if new.kind in _SCALARS else new.kind.replace("map", "object")
        kind, is_changed = reshaper.kind(value), old and old.kind not in (new.kind, "any")
        made: Draft | None = value
        if kind is None and is_changed and old and not self.arguments.change.is_new:
            is_open = {old.kind, new.kind} == {"object", "map"}
            if not is_open and isinstance(value, Source):
                raise Leave(f"`{format_path(path)}` is now {new.noun}, and its value is computed")
        elif kind == "array" and wanted != kind:
            made, old = reshaper.reshape("unwrap", value, None), old and old.item
        elif kind and wanted == "array" != kind:
            made, old = reshaper.reshape("wrap", value, None), None
        elif kind == wanted == "scalar" and is_changed:
            made = reshaper.reshape("convert", value, new.kind)
        if made is None:
            group.fields.remove(one)
            return
        if reshaper.kind(made) not in (wanted, None):
            raise Leave(f"`{format_path(path)}` is now {new.noun}")
        one.value = made
        if wanted != "scalar":
            self.inside(made, old, new, path)

    def _require(self, group: Group, old: Shape | None, new: Shape, path: Path) -> None:
        for name in new.required:
            if (old and name in old.required) or group.get(name):
                continue
            with self.arguments.unless_unneeded("default", (*path, name)):
                if not self.drafter.slots(group, (name,)):
                    self.arguments.supplier.supply((*path, name))


def _gone(old: Shape | None, new: Shape | None, path: Path) -> list[Path]:
    if old is None or (new and new.kind == "any") or len(path) > 8:
        return []
    if new is None:
        return [path]
    if old.kind != new.kind:
        return []
    if old.kind in ("array", "map"):
        return _gone(old.item, new.item, (*path, ANY))
    pairs = old.properties.items() if old.kind == "object" else ()
    return [p for name, shape in pairs for p in _gone(shape, new.child(name), (*path, name))]
