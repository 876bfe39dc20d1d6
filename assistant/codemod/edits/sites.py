"""The edit of one constructor or invoke. It is made whole, or not at all."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from assistant.codemod.edits import options
from assistant.codemod.edits.arguments import Arguments
from assistant.codemod.edits.catalogue import Change, name_in
from assistant.codemod.edits.deployed import Deployed
from assistant.codemod.edits.drafts import Draft, Drafter, Group, Source
from assistant.codemod.edits.fitting import fit
from assistant.codemod.edits.flow import Flow, sdk_path_of
from assistant.codemod.edits.names import can_rename, current_name
from assistant.codemod.edits.patches import Leave, Patch, loses_a_comment
from assistant.codemod.edits.printing import Part, Printer
from assistant.codemod.edits.sharing import consumers
from assistant.codemod.edits.supplying import IsPublic
from assistant.codemod.syntax.tree import Call, Literal, Node

_NOT_INPUTS = ("resource_name", "opts")
_YAML_ALIAS = "An alias by type needs Pulumi YAML 1.28, which CLIs have had since February 2026."


@dataclass
class SiteEdit:
    parts: list[Part]
    classes: list[Node]
    """Every mention of an `Args` class that this edit accounts for."""
    warnings: list[str]
    shared: dict[Node, set[Call]] = field(default_factory=dict)
    """Edited objects that are written elsewhere, with every site that takes them."""

    @property
    def patches(self) -> list[Patch]:
        return [patch for part in self.parts for patch in part.patches]

    @property
    def is_empty(self) -> bool:
        return not any(part.patches or part.renames for part in self.parts)

    def edits_of(self, written: Node) -> set[object]:
        parts = [part for part in self.parts if part.written is written]
        return {item for part in parts for item in (*part.patches, *part.renames.items())}


def edit_site(
    flow: Flow, call: Call, change: Change, deployed: Sequence[Deployed], is_public: IsPublic
) -> SiteEdit:
    """Raises Leave."""
    drafter, printer = Drafter(flow), Printer()
    root, given_options = inputs_of(drafter, call, change)
    arguments = Arguments(drafter, root, change, deployed, call.file.language, is_public)
    arguments.carry()
    fit(arguments)
    printer.in_place(root)
    own = printer.parts[0]
    if isinstance(root, Group) and root.fields and root.written is None:
        raise Leave(f"it has no arguments, and now needs `{root.fields[0].key}`")
    if not change.is_function:
        own.patches += options.renamed_properties(flow, call, given_options, change, deployed)
    if change.renamed:
        if sdk_path_of(change.token)[:-1] != sdk_path_of(change.new_token)[:-1]:
            raise Leave("its new type is in another module", f"Use `{change.new_token}`.")
        own.renames[call.callee] = name_in(change.new_token)
        if change.needs_alias:
            own.patches += options.alias(call, given_options, change)
            arguments.warnings += [_YAML_ALIAS] * (call.file.language == "yaml")
    edit = SiteEdit(printer.parts, drafter.classes, arguments.warnings)
    _check(flow, call, edit)
    if not edit.is_empty:
        if options.has_transforms(given_options):
            raise Leave("its transforms may depend on the old type or inputs")
        edit.warnings += [text for recipe in change.code_recipes for text in recipe.warnings]
        if arguments.unseen:
            edit.warnings.append("A computed argument stays, as no deployed value needs an edit.")
        if arguments.reshaper.unsorted:
            edit.warnings.append(
                "A list could not be sorted as state is, so it may show an update."
            )
    return edit


def inputs_of(drafter: Drafter, call: Call, change: Change) -> tuple[Draft, Node | None]:
    """The inputs and the options."""
    if not call.exact:
        return Source(Node(call.file, call.start, call.end)), None
    given = call.arguments[0 if change.is_function else 1 :]
    given = [None if isinstance(n, Literal) and n.value is None else n for n in given]  # type: ignore[misc]
    first, second = (*given, None, None)[:2]
    if call.keywords is None:
        return (drafter.draft(first) if first else Group(False)), second
    named = {entry.key: entry.value for entry in call.keywords.entries}
    if change.is_function and given:
        return Source(Node(call.file, call.start, call.end)), None
    if set(named) - {*_NOT_INPUTS, "args"} or not (whole := named.get("args") or first):
        return drafter.group(call.keywords, _NOT_INPUTS), named.get("opts") or first
    return drafter.draft(whole), named.get("opts") or second


def _check(flow: Flow, call: Call, edit: SiteEdit) -> None:
    kept = set()
    for part in edit.parts:
        kept |= {node for node, name in part.renames.items() if current_name(flow, node) == name}
        part.renames = {node: name for node, name in part.renames.items() if node not in kept}
        if "dict" in part.renames.values() and any(
            n.name == "dict" and n.variable for n in call.file.names
        ):
            raise Leave("a class must become a `dict`, and the file has its own by that name")
        if not all(can_rename(flow, node) for node in part.renames):
            raise Leave("a class is reached through another name, or from a file of the SDK")
        if part.written and (part.patches or part.renames):
            users = consumers(flow, part.written, part.keys)
            if users is None:
                at = part.written
                place = f"{at.file.path}:{at.file.line(at.start)}"
                raise Leave(f"its arguments are written at {place}, and are used elsewhere too")
            edit.shared[part.written] = users
    if not call.exact and not edit.is_empty:
        raise Leave("its arguments are not written out here")
    if loses_a_comment(edit.patches):
        raise Leave("the edit would remove a comment")
