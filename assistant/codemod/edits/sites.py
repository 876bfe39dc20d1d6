"""Edits one site: a call of a resource's constructor or of a function. All of it, or nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from assistant.codemod.edits import options
from assistant.codemod.edits.args_classes import choose_classes
from assistant.codemod.edits.arguments import Arguments
from assistant.codemod.edits.catalogue import Change
from assistant.codemod.edits.context import Context
from assistant.codemod.edits.converting import convert_computed
from assistant.codemod.edits.deployed import Deployed
from assistant.codemod.edits.drafts import Draft, Drafter, Group, Source, drafted
from assistant.codemod.edits.flow import Flow
from assistant.codemod.edits.names import can_rename, is_swallowed, modules_in, path_for
from assistant.codemod.edits.plain_values import is_surely_plain
from assistant.codemod.edits.printing import Part, Printer
from assistant.codemod.edits.schema_edits import fit_to_schema
from assistant.codemod.edits.sharing import consumers
from assistant.codemod.syntax.patches import Leave, Patch, loses_a_comment
from assistant.codemod.syntax.tree import Call, File, Literal, Node
from assistant.model.paths import Path
from assistant.program.spelling import folded
from assistant.recipes.code_recipe import OutputFunction
from assistant.schemas.tokens import modules_of, name_in, sdk_path_of

_NOT_INPUTS = ("resource_name", "opts")


@dataclass
class SiteEdit:
    parts: list[Part]
    classes: list[Node]
    """Every mention of an `Args` class that this edit accounts for."""
    warnings: list[str]
    supplied: set[Path]
    """The inputs that were unset, and are now written out."""
    shared: dict[Node, set[Call]] = field(default_factory=dict)
    """Edited objects that are written elsewhere, with every site that takes them."""
    functions: list[tuple[File, OutputFunction]] = field(default_factory=list)
    """The recipes' functions that the edit calls, each with the file that must get it."""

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
    context: Context, call: Call, change: Change, deployed: Sequence[Deployed]
) -> SiteEdit:
    """Plans all the edits to one call. Raises Leave, with any new name in its advice."""
    try:
        return _edit(context, call, change, deployed)
    except Leave as refusal:
        name = ".".join(sdk_path_of(change.new_token))
        if change.renamed and not change.advice and name not in refusal.advice:
            name = call.file.language.spelled(name) if change.is_function else name
            refusal.advice = f"{refusal.advice} Its new name is `{name}`.".strip()
        raise


def _edit(context: Context, call: Call, change: Change, deployed: Sequence[Deployed]) -> SiteEdit:
    flow, language = context.flow, call.file.language
    drafter, printer, written = Drafter(flow), Printer(), flow.sdk_path(call.callee) or ("",)
    root, given_options = inputs_of(drafter, call, change)
    arguments = Arguments(drafter, root, change, deployed, language, context)
    functions = list(convert_computed(arguments))
    arguments.carry()
    fit_to_schema(arguments)
    choose_classes(root, change)
    if change.is_function and call.keywords:
        _require_same_positions(call, change)
    if change.is_function and language.nested_invoke_arguments_are_plain:
        if folded(written[-1]).endswith("output"):
            _require_plain(flow, root, in_new_object=False)
    printer.in_place(root)
    own = printer.parts[0]
    if isinstance(root, Group) and root.fields and root.written is None:
        raise Leave(f"it has no arguments, and now needs `{root.fields[0].key}`")
    if not change.is_function:
        own.patches += options.renamed_properties(flow, call, given_options, change, deployed)
    if change.renamed:
        name = written[-1] if change.is_function else name_in(change.new_token)
        own.renames[call.callee] = path_for(written, change.new_token, name)
        if len(modules_of(change.token)) > max(1, len(modules_of(change.new_token))):
            arguments.warnings.append(
                "The module for its API version is gone, so it now uses the default API version."
            )
        if change.needs_alias:
            own.patches += options.alias(call, given_options, change)
            arguments.warnings += filter(None, [call.file.language.alias_warning()])
    edit = SiteEdit(printer.parts, [], arguments.warnings, arguments.supplier.supplied)
    edit.functions = functions
    named, patches = {node for part in edit.parts for node in part.renames}, edit.patches
    edit.classes = [
        node for node in drafter.classes if node in named or is_swallowed(node, patches)
    ]
    _check(context, call, edit)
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
    """A draft of the call's inputs, and the expression that gives its options."""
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


def _require_same_positions(call: Call, change: Change) -> None:
    """Raises Leave if a new parameter shifts those that are given by position."""
    if change.old and change.new:
        old, new = (sorted(one.inputs.properties) for one in (change.old, change.new))
        if (names := old[: len(call.arguments)]) != new[: len(names)]:
            keywords = ", ".join(f"`{call.file.language.spelled(name)}`" for name in names)
            advice = f"Give them as the keywords {keywords}, and run this again."
            raise Leave("its arguments are given by position, and their order changed", advice)


def _require_plain(flow: Flow, draft: Draft, *, in_new_object: bool) -> None:
    """Raises Leave if an Output would move into an object that takes only plain values."""
    if in_new_object and isinstance(draft, Source) and not is_surely_plain(flow, draft.node):
        raise Leave(
            "a value that may be an Output would move into an object that takes only plain values",
            "If it is an Output, build that object inside its `apply`. If not, annotate its "
            "variable with a plain type such as `str`, and run this again.",
        )
    for group in drafted(draft):
        for one in group.fields:
            _require_plain(flow, one.value, in_new_object=in_new_object or group.node is None)


def _only_replaces_gone_classes(context: Context, part: Part) -> bool:
    """Whether the new release lacks each class that is renamed. No other user can need it."""
    moves, paths = context.catalogue.moves, filter(None, map(context.flow.sdk_path, part.renames))
    return not part.patches and not any(
        moves.new_types(modules_in(path), path[-1].removesuffix("Args"), follow=False)
        for path in paths
    )


def _check(context: Context, call: Call, edit: SiteEdit) -> None:
    """Drops renames that change nothing. Raises Leave if the edit cannot be made safely."""
    flow = context.flow
    for part in edit.parts:
        part.renames = {n: new for n, new in part.renames.items() if flow.sdk_path(n) != new}
        if not all(can_rename(context, node, new) for node, new in part.renames.items()):
            names = ", ".join(f"`{'.'.join(new)}`" for new in dict.fromkeys(part.renames.values()))
            reason = "a class is reached through another name, or from a file of the SDK"
            raise Leave(reason, f"Use {names}.")
        if part.written and (part.patches or part.renames):
            users = consumers(flow, part.written, part.keys)
            if users is None and _only_replaces_gone_classes(context, part):
                continue
            if users is None:
                at = part.written
                place = f"{at.file.path}:{at.file.line(at.start)}"
                raise Leave(f"its arguments are written at {place}, and are used elsewhere too")
            edit.shared[part.written] = users
    if not call.exact and not edit.is_empty:
        raise Leave("its arguments are not written out here")
    if loses_a_comment(edit.patches):
        raise Leave("the edit would remove a comment")
