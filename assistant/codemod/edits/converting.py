"""Passes a computed input through a recipe's function, where no edit to its text can reshape it."""

from collections.abc import Iterator
from contextlib import suppress

from assistant.codemod.edits.arguments import Arguments
from assistant.codemod.edits.catalogue import edits_inputs
from assistant.codemod.edits.drafts import Drafter, Hidden, Source
from assistant.codemod.edits.functions import Functions
from assistant.codemod.edits.reshaping import Reshaper
from assistant.codemod.syntax.patches import Leave
from assistant.codemod.syntax.tree import Call, File, Node
from assistant.model.paths import Path, parse_path
from assistant.recipes.code_recipe import OutputFunction
from assistant.repairs.reshape import RESHAPES


def convert_computed(arguments: Arguments) -> Iterator[tuple[File, OutputFunction]]:
    """Wraps those values in the draft, and yields each function that a file then needs."""
    flow, recipes = arguments.context.flow, arguments.change.code_recipes
    is_done = bool(arguments.deployed) and not any(one.is_old for one in arguments.deployed)
    for text, function in (pair for recipe in recipes for pair in recipe.computed.items()):
        path, slots = parse_path(text), []
        with suppress(Hidden):
            slots = arguments.drafter.slots(arguments.root, path)
        for field in (slot.field for slot in slots):
            assert field.entry
            node = field.entry.value
            name = node.file.language.spelled(function.name)
            if isinstance(node, Call) and node.callee.text == name:
                field.value = Source(node, groups=[], is_final=True)
            elif not (is_done or _can_be_reshaped(arguments, node, path)):
                # The function itself is added only once the whole site is edited.
                if Functions(flow).add(node.file, function):
                    field.value = Source(node, groups=[], wrapper=(f"{name}(", ")"), is_final=True)
                    yield node.file, function


def _can_be_reshaped(arguments: Arguments, node: Node, path: Path) -> bool:
    """Tries the recipes' edits on a draft of its own. A list must also be sorted by them."""
    drafter, own = Drafter(arguments.context.flow), arguments.reshaper
    reshaper, value = Reshaper(drafter, own.is_old, own.is_text), drafter.draft(node)
    try:
        for _, edit in arguments.change.edits:
            edited = parse_path(edit.path)
            if edit.op not in RESHAPES or edited[: len(path)] != path or not edits_inputs(edit):
                continue
            if inner := edited[len(path) :]:
                for field in (slot.field for slot in drafter.slots(value, inner)):
                    field.value = reshaper.reshape(edit.op, field.value, edit.value) or field.value
            else:
                value = reshaper.reshape(edit.op, value, edit.value) or value
    except Leave:
        return False
    return not reshaper.unsorted
