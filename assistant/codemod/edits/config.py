"""Edits the provider's keys in `Pulumi.*.yaml`, by the recipes for the provider's arguments."""

from assistant.codemod.edits.candidates import suggestion
from assistant.codemod.edits.catalogue import Change, edits_inputs
from assistant.codemod.edits.drafts import Drafter, Hidden
from assistant.codemod.syntax import layout
from assistant.codemod.syntax.patches import Leave, Patch
from assistant.codemod.syntax.tree import Entry, Items, Literal, Node, Object
from assistant.model.paths import Path, parse_path

_BY_HAND = "Set it with `pulumi config`."


def edit_key(
    drafter: Drafter, config: Object, entry: Entry, change: Change
) -> tuple[list[Patch], str]:
    """The patches for one key, and a warning. Neither quotes its value. Raises Leave."""
    owner, _, written = (entry.key or "").rpartition(":")
    if owner not in (drafter.flow.package, f"{drafter.flow.package}:config"):
        return [], ""
    key, value, patches = written, _value_of(entry), []

    def is_at(text: str) -> bool:
        first, *rest = parse_path(text)
        return first == key and (not rest or _may_hold(drafter, value, tuple(rest)))

    for recipe in change.code_recipes:
        for text in filter(is_at, recipe.gone):
            raise Leave(f"the config key `{owner}:{text}` is gone", recipe.gone[text])
    for one, edit in change.edits:
        if edit.op in ("copy", "fill") or not edits_inputs(edit) or not is_at(edit.path):
            continue
        reason = edit.reason or one.reason
        op = edit.op if edit.path == key and not edit.when else None
        if op == "drop" and config.style == "block":
            removed = layout.removals(config.entries, [entry], block=True)
            return removed, f"`{entry.key}` is removed: {reason}."
        if op == "move" and (edit.to or "").isalnum() and not config.get(f"{owner}:{edit.to}"):
            key = edit.to or ""
        elif op == "wrap" and isinstance(value, Items):
            continue
        elif op == "wrap" and isinstance(value, Object) and not value.get("secure"):
            patches += _wrapped(value)
        elif op != "wrap" or key != written or not _may_be_json(value, "["):
            raise Leave(f"the config key `{entry.key}` changed: {reason}", _BY_HAND)
    if (
        change.old
        and change.new
        and change.old.inputs.child(key)
        and not change.new.inputs.child(key)
    ):
        advice = suggestion(change, (key,), entry.file.language)[0]
        advice = advice or "Set what replaced it, if anything did."
        raise Leave(f"the config key `{entry.key}` is gone", advice)
    if key != written:
        start = entry.file.data.rindex(written.encode(), entry.start, entry.key_end)
        patches.append(Patch(entry.file, start, start + len(written), (key,)))
    return patches, ""


def _value_of(entry: Entry) -> Node:
    """A key's value. In `Pulumi.yaml` itself, that is under `value`."""
    is_project = entry.file.path.rpartition("/")[2].count(".") == 1
    inner = entry.value.get("value") if is_project and isinstance(entry.value, Object) else None
    return inner.value if inner else entry.value


def _may_be_json(value: Node, part: str) -> bool:
    """True if the setting is encrypted, or is JSON text that has this part."""
    if isinstance(value, Object):
        return value.get("secure") is not None
    return isinstance(value, Literal) and part in str(value.value)


def _may_hold(drafter: Drafter, value: Node, path: Path) -> bool:
    try:
        return _may_be_json(value, str(path[-1])) or bool(drafter.slots(drafter.draft(value), path))
    except Hidden:
        return True


def _wrapped(value: Object) -> list[Patch]:
    """Makes an object the one item of a list."""
    file = value.file
    if value.style != "block":
        ends = ((value.start, "["), (value.end, "]"))
        return [Patch(file, at, at, (text,)) for at, text in ends]
    if not layout.starts_its_line(value):
        raise Leave("a config value has a tag or an anchor, and must become a list", _BY_HAND)
    later = file.line_starts[file.line(value.start) : file.line(value.end)]
    indented = (start for start in later if file.data[start : start + 1] == b" ")
    return [
        Patch(file, value.start, value.start, ("- ",)),
        *(Patch(file, start, start, ("  ",)) for start in indented),
    ]
