"""The provider's keys in `Pulumi.*.yaml`. They take the recipes of the provider's arguments."""

from assistant.program.edits import layout
from assistant.program.edits.catalogue import Change
from assistant.program.edits.patches import Leave, Patch
from assistant.program.edits.syntax.tree import Entry, Object


def edit_key(config: Object, entry: Entry, package: str, change: Change) -> tuple[list[Patch], str]:
    """The patches for one key, and a warning. Neither quotes its value. Raises Leave."""
    owner, _, key = (entry.key or "").rpartition(":")
    if owner not in (package, f"{package}:config"):
        return [], ""
    for recipe in change.code_recipes:
        if key in recipe.gone:
            raise Leave(f"the config key `{entry.key}` is gone", recipe.gone[key])
    for one, edit in change.edits:
        if edit.path.partition(".")[0].partition("[")[0] != key or edit.op in ("copy", "fill"):
            continue
        reason = edit.reason or one.reason
        is_whole = edit.path == key and not edit.when
        if is_whole and edit.op == "drop" and config.style == "block":
            patches = layout.removals(config.entries, [entry], block=True)
            return patches, f"`{entry.key}` is removed: {reason}."
        if is_whole and edit.op == "move" and (edit.to or "").isalnum():
            if not config.get(f"{owner}:{edit.to}"):
                start = entry.file.data.rindex(key.encode(), entry.start, entry.key_end)
                return [Patch(entry.file, start, start + len(key), (edit.to or "",))], ""
        raise Leave(
            f"the config key `{entry.key}` changed: {reason}", "Set it with `pulumi config`."
        )
    return [], ""
