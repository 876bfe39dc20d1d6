"""A resource's options: those that name properties, and its aliases."""

from collections.abc import Iterator, Sequence
from typing import Final

from assistant.codemod.edits import transforms
from assistant.codemod.edits.catalogue import Change
from assistant.codemod.edits.deployed import Deployed
from assistant.codemod.edits.flow import Flow
from assistant.codemod.syntax.patches import Leave, Patch
from assistant.codemod.syntax.tree import (
    Call,
    Either,
    Items,
    Literal,
    Name,
    Node,
    Object,
)
from assistant.model.paths import parse_path, provider_path
from assistant.program.spelling import folded

_NAMING: Final = ("ignoreChanges", "replaceOnChanges", "additionalSecretOutputs")


def _objects(node: Node | None, depth: int = 0) -> Iterator[Object]:
    """Each place where these options may be written."""
    inner: Sequence[Node | None] = ()
    if isinstance(node, Object):
        yield node
        inner = [entry.value for entry in node.entries if entry.form == "spread"]
    elif isinstance(node, Call):
        inner = [node.keywords, *node.arguments, getattr(node.callee, "target", None)]
    elif isinstance(node, Either):
        inner = node.options
    elif isinstance(node, Name) and node.variable:
        inner = node.variable.values
    for one in inner if depth < 6 else ():
        yield from _objects(one, depth + 1)


def has_transforms(options: Node | None) -> bool:
    return any(
        e.key in transforms.OPTIONS for written in _objects(options) for e in written.entries
    )


def _new_name(text: str, change: Change, option: str) -> str | None:
    """The path in the new release, or None where no edit concerns it. Raises Leave."""
    path = provider_path(text)
    names = [folded(part) for part in path if isinstance(part, str)]
    made = None
    for _, edit in change.edits:
        edited = [folded(part) for part in parse_path(edit.path) if isinstance(part, str)]
        if edit.op in ("move", "append") and names[: len(edited)] == edited:
            if edit.op == "append" or len(path) > 1 or made or edit.when:
                raise Leave(f"`{option}` names `{text}`, which moves", f"Name `{edit.to}` there.")
            made = edit.to
    if made and "." in made and option == "additionalSecretOutputs":
        raise Leave(f"`{option}` names `{text}`, which moves", f"Keep `{made}` secret.")
    return made


def renamed_properties(
    flow: Flow, call: Call, options: Node | None, change: Change, deployed: Sequence[Deployed]
) -> list[Patch]:
    """Renames the properties that `ignoreChanges` and the like name, or they would stop working."""
    patches, seen = [], set()
    entries = (entry for written in _objects(options) for entry in written.entries)
    for entry in entries:
        option = next((name for name in _NAMING if folded(name) == folded(entry.key or "")), None)
        lists = (
            (one for one in flow.origins(entry.value) if isinstance(one, Items)) if option else ()
        )
        for item in (one for found in lists for each in found.items for one in flow.origins(each)):
            if option and isinstance(item, Literal) and isinstance(item.value, str):
                seen.add((option, folded(item.value)))
                if new := _new_name(item.value, change, option):
                    if item.file is not call.file or not call.start <= item.start < call.end:
                        advice = f"Name `{new}` there, for this resource."
                        raise Leave(f"`{option}` names `{item.value}`, and is shared", advice)
                    seen.add((option, folded(new)))
                    patches.append(
                        Patch(
                            item.file,
                            item.start,
                            item.end,
                            (item.file.language.scalar(new, item.file),),
                        )
                    )
    for one in deployed:
        for option in _NAMING:
            for text in one.resource.fields.get(option) or ():
                new = (
                    _new_name(text, change, option) if (option, folded(text)) not in seen else None
                )
                is_set_by_sdk = option == "additionalSecretOutputs" and _is_secret(change, text)
                if (
                    new
                    and (option, folded(new)) not in seen
                    and not is_set_by_sdk
                    and not change.is_new
                ):
                    reason = f"state shows `{text}` in `{option}`, which is set somewhere else"
                    raise Leave(reason, f"Name `{new}` there. {change.advice}")
    return patches


def _is_secret(change: Change, name: str) -> bool:
    shape = change.old and change.old.outputs.child(name)
    return bool(shape and shape.secret)


def alias(call: Call, options: Node | None, change: Change) -> list[Patch]:
    """Adds an alias for the old type. Without it, Pulumi would delete and create the resource."""
    patches = call.file.language.add_alias(call, options, change.token)
    if patches is None:
        raise Leave(
            "its new type needs an alias, and its options are not written out here",
            f"Add an alias for the type `{change.token}`. {change.advice}",
        )
    return patches
