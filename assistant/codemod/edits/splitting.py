"""Edits a site whose one resource becomes several, as a recipe's `imports` describe them.

The values are the program's own, so an edit that is not deployed yet still shows in the preview.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final

from assistant.codemod.edits.catalogue import Change
from assistant.codemod.edits.context import Context
from assistant.codemod.edits.deployed import Deployed, name_node
from assistant.codemod.edits.drafts import (
    NOT_LITERAL,
    Draft,
    Drafter,
    Group,
    Hidden,
    Source,
    literal_of,
)
from assistant.codemod.edits.names import can_rename, path_for
from assistant.codemod.edits.origins import is_null
from assistant.codemod.edits.printing import Part
from assistant.codemod.edits.sites import SiteEdit, inputs_of
from assistant.codemod.languages.declarations import Code, Declaration, joined, statement_of
from assistant.codemod.syntax.patches import Leave, Span
from assistant.codemod.syntax.tree import Call, Literal, Member, Node, Variable
from assistant.model.paths import Path, format_path, look_up, parse_path
from assistant.model.recipe import Recipe, Reimport
from assistant.model.values import Value, has_secret
from assistant.program.spelling import folded
from assistant.schemas.tokens import name_in

_PLACEHOLDER: Final = re.compile(r"\{([\w.]+)\}")
_OPTIONS_OF_ONE_RESOURCE: Final = re.compile(
    r"\b(aliases|import_?|id|urn|ignore_?changes|replace_?on_?changes|transform(ation)?s"
    r"|additional_?secret_?outputs)[\"']?\s*[:=]",
    re.IGNORECASE,
)


def splitting_recipe(change: Change) -> Recipe | None:
    return next((recipe for recipe in change.recipes if recipe.is_split), None)


def split_site(
    context: Context, call: Call, change: Change, deployed: Sequence[Deployed]
) -> SiteEdit:
    """Raises Leave."""
    recipe = splitting_recipe(change)
    assert recipe
    try:
        return _Splitter(context, call, change, deployed).edit(recipe)
    except Leave as refusal:
        advice = " ".join(filter(None, (refusal.advice, *recipe.steps)))
        raise Leave(f"{recipe.reason}, and {refusal.reason}", advice) from None


@dataclass
class _Given:
    """A value that the program gives."""

    draft: Draft
    node: Node
    access: Code | None = None
    """For one that is written away from the site: the expression that reads it there."""


class _Splitter:
    def __init__(
        self, context: Context, call: Call, change: Change, deployed: Sequence[Deployed]
    ) -> None:
        self.context, self.call, self.change, self.deployed = context, call, change, deployed
        self.drafter, self.language = Drafter(context.flow), call.file.language
        self.statement = statement_of(call)
        self.given: dict[tuple[str, ...], _Given] = {}
        """Each object and value in the arguments, by its folded path."""
        self.values: dict[tuple[str, ...], str] = {}
        """The paths of those that are no objects, as they are written."""
        self.used: set[tuple[str, ...]] = set()
        self.shared: dict[Path, Code] = {}

    def edit(self, recipe: Recipe) -> SiteEdit:
        call = self.call
        root, options = inputs_of(self.drafter, call, self.change)
        name = name_node(call)
        if name is None or not call.exact:
            raise Leave("its arguments are not written out here")
        self._require_unused()
        self._require_shareable(options)
        self._collect((), _Given(root, getattr(root, "node", None) or call), "")
        parts = sorted(
            (
                (given.node.start, given.node, item.for_input(path))
                for item in recipe.imports
                for path in item.each
                if (given := self.given.get(_key(parse_path(path))))
            ),
            key=lambda part: part[0],
        )
        new = [Declaration(item.type, item.suffix, self._inputs(item)) for _, _, item in parts]
        if unused := [text for key, text in self.values.items() if key not in self.used and new]:
            raise Leave(f"no resource takes the place of `{unused[0]}`")
        if not new:
            raise Leave("it sets nothing that they take")
        kept = [self.given[key].node for key in self.values] + ([options] if options else [])
        kept += [] if self.language.is_declarative else [name]
        self._keep_comments(new, [node for _, node, _ in parts], kept)
        part = Part(patches=[self.statement.replaced(new, name, options)])
        if not (self.language.is_declarative or isinstance(call.callee, Member)):
            part.renames[call.callee] = self._imported_name({one.token for one in new})
        warning = (
            "Import the new resources into every stack, and forget the old one there, before you "
            f"deploy it. Otherwise {recipe.on_delete}."
        )
        return SiteEdit([part], self.drafter.classes, [warning], set())

    def _imported_name(self, tokens: set[str]) -> tuple[str, ...]:
        callee, token = self.call.callee, min(tokens)
        path = path_for(self.context.flow.sdk_path(callee) or ("",), token, name_in(token))
        if len(tokens) > 1 or not can_rename(self.context, callee, path):
            raise Leave("its class is imported by name", "Call it through its module.")
        return path

    def _require_unused(self) -> None:
        """No one resource can stand for the old one where the program refers to it."""
        name, flow, variable = self.statement.assigned_to, self.context.flow, self.call.parent
        if name is None:
            return
        is_variable = isinstance(variable, Variable)
        is_public = not is_variable or self.call.file.scope.variables.get(name) is variable
        members = (member for file in flow.files for member in file.members if member.name == name)
        if (
            any(one.name == name and one.variable is variable for one in self.call.file.names)
            or getattr(variable, "exported", False)
            or (self.call.file, name) in flow.imported_names
            or (is_public and self.language.exports_every_name and any(members))
        ):
            raise Leave(f"the program uses `{name}`", "Remove those uses, and run this again.")

    def _require_shareable(self, options: Node | None) -> None:
        origins = self.context.flow.origins(options) if options else ()
        texts = [one.text for one in (options, *origins) if isinstance(one, Node)]
        texts += ["ignoreChanges:" for one in self.deployed if one.resource.ignore_changes]
        if found := _OPTIONS_OF_ONE_RESOURCE.search("\n".join(texts)):
            raise Leave(f"its option `{found[1]}` does not fit them")

    def _collect(self, key: tuple[str, ...], given: _Given, text: str) -> None:
        """Notes a value, and all that it holds if a recipe looks into it."""
        if key and literal_of(given.draft) in (None, "", [], {}):
            return
        self.given[key] = given
        if key and not self._is_object(key):
            self.values[key] = text
            return
        groups, access = self.drafter.groups(given.draft), given.access
        if len(groups) != 1 or groups[0].is_list or not groups[0].is_exact:
            raise Hidden(given.node)
        if isinstance(given.draft, Source):
            if given.draft.may_be_other:
                raise Hidden(given.node)
            access = access or self.statement.repeatable(given.node, key[-1] if key else "inputs")
        if access and groups[0].old_class:
            raise Leave("its settings are written elsewhere, in a class that is gone")
        for one in groups[0].fields:
            assert one.entry
            inner = _Given(one.value, one.entry.value)
            inner.access = self.statement.member(access, one.key) if access else None
            self._collect((*key, folded(one.key)), inner, f"{text}.{one.key}".lstrip("."))

    def _is_object(self, key: tuple[str, ...]) -> bool:
        recipe = splitting_recipe(self.change)
        for item in recipe.imports if recipe else ():
            for own in item.each:
                paths = (_path_of(text, own) for text in _placeholders(item.inputs))
                if any(len(path) > len(key) and _key(path)[: len(key)] == key for path in paths):
                    return True
        return False

    def _inputs(self, item: Reimport) -> dict[str, Code]:
        written = {name: self._filled(template, item) for name, template in item.inputs.items()}
        return {name: code for name, code in written.items() if code}

    def _filled(self, template: Value, item: Reimport) -> Code | None:
        """The code for one input of a recipe. None if neither the program nor state sets it."""
        ((own, key),) = item.each.items()
        if isinstance(template, dict):
            members = {name: self._filled(inner, item) for name, inner in template.items()}
            return self.statement.object({name: code for name, code in members.items() if code})
        found = _PLACEHOLDER.fullmatch(template) if isinstance(template, str) else None
        if found is None or found[1] == "key":
            return [self.language.scalar(key if found else template, self.call.file)]
        path = _path_of(found[1], own)
        given = self.given.get(_key(path))
        if given is None:
            return self._from_state(path)
        self.used.add(_key(path))
        if found[1] == "value" and item.values:
            old = literal_of(given.draft)
            if not isinstance(old, str) or old not in item.values:
                raise Hidden(given.node)
            new: Value = item.values[old]
            return [self.language.scalar(new, self.call.file)]
        if found[1].partition(".")[0] == "value":
            self._require_set(given, path)
            return given.access or self._moved(given.draft, given.node, path)
        if path not in self.shared:
            self.shared[path] = given.access or self.statement.repeatable(given.node, str(path[-1]))
        return self.shared[path]

    def _require_set(self, given: _Given, path: Path) -> None:
        """The old resource passed over a null, where a new one would fail or clear the value."""
        is_computed = literal_of(given.draft) is NOT_LITERAL
        is_unset = any(look_up(one.sent, path) is None for one in self.deployed)
        if is_computed and (is_unset or any(map(is_null, self.context.flow.origins(given.node)))):
            raise Leave(f"`{format_path(path)}` is only sometimes set")

    def _moved(self, draft: Draft, node: Node, path: Path) -> Code:
        if not self.language.is_declarative:
            return [Span(node.start, node.end)]
        if isinstance(draft, Group) and draft.is_list:
            items = [(one.value, getattr(one.value, "node", node)) for one in draft.fields]
            return ["[", *joined([self._moved(*item, (*path, 0)) for item in items], ", "), "]"]
        # YAML converts a value to its input's type, and the new input may take any type.
        shape = self.change.old.inputs.at(path) if self.change.old else None
        stored = [look_up(one.resource.outputs, path) for one in self.deployed]
        is_text = shape.kind == "string" if shape else any(isinstance(v, str) for v in stored)
        if is_text and isinstance(node, Literal) and node.text[:1] not in "'\"|>":
            return [self.language.scalar(node.text.replace("$$", "$"), node.file)]
        return self.language.moved(node)

    def _from_state(self, path: Path) -> Code | None:
        """A member that the old provider filled in, and that the cloud therefore has."""
        stored = [look_up(one.resource.outputs, path) for one in self.deployed]
        if all(value is None for value in stored):
            return None
        value = stored[0]
        is_known = all(other == value for other in stored) and not self.context.unread_stacks
        if not is_known or isinstance(value, dict | list):
            advice = f"Set `{format_path(path)}`, and run this again."
            raise Leave(f"`{format_path(path)}` is unset, and may differ between stacks", advice)
        if has_secret(value) or not self.context.is_public(value):
            raise Leave(f"`{format_path(path)}` is unset, and secret in state")
        return [self.language.scalar(value, self.call.file)]

    def _keep_comments(
        self, new: Sequence[Declaration], places: Sequence[Node], kept: Sequence[Node]
    ) -> None:
        """Puts each comment above the resource for the setting on its line, or else the next."""
        file, span = self.call.file, self.statement.span
        text = bytearray(file.data[: span.end])
        for node in (
            one for one in kept if one.file is file and span.start <= one.start < span.end
        ):
            # A YAML list is written again, without its comments.
            items = getattr(node, "items", None) if self.language.is_declarative else None
            for one in items or [node]:
                text[one.start : one.end] = b"_" * (one.end - one.start)
        for found in re.compile(self.statement.comment).finditer(bytes(text), span.start):
            line = file.line(found.start())
            later = (i for i, node in enumerate(places) if file.line(node.end) >= line)
            new[next(later, -1)].comments.append(found[0].decode().rstrip())


def _key(path: Path) -> tuple[str, ...]:
    return tuple(folded(str(part)) for part in path)


def _path_of(placeholder: str, own: str) -> Path:
    """The old input that a placeholder names. `own` is the one that `value` stands for."""
    first, *rest = parse_path(placeholder)
    return (*parse_path(own), *rest) if first == "value" else (first, *rest)


def _placeholders(template: Value) -> Iterator[str]:
    if isinstance(template, dict):
        yield from (text for inner in template.values() for text in _placeholders(inner))
    elif isinstance(template, str) and (found := _PLACEHOLDER.fullmatch(template)):
        yield found[1]
