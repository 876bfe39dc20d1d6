"""Edits the names that an SDK has and no schema does, such as constants and type aliases."""

from assistant.codemod.edits.context import Context
from assistant.codemod.edits.names import can_rename
from assistant.codemod.syntax.patches import Leave, Patch
from assistant.codemod.syntax.tree import Member, Node
from assistant.program.spelling import folded
from assistant.recipes.code_recipe import NameRule
from assistant.schemas.tokens import SdkPath


class Constants:
    def __init__(self, context: Context) -> None:
        self._context = context
        provider = context.catalogue.change(context.catalogue.provider)
        self._rules: dict[str, tuple[NameRule, str]] = {
            folded(f"{place}.{name}".lstrip(".")): (rule, name)
            for recipe in provider.code_recipes
            for rule in recipe.names
            for place in rule.inside
            for name in (*rule.renamed, *rule.values, *rule.gone)
        }

    def edit(self, node: Node, path: SdkPath) -> SdkPath | Patch | None:
        """A new name, or a patch that writes the value. None where it stays. Raises Leave."""
        whole = ".".join(path)
        if not (found := self._rules.get(folded(whole))):
            return None
        rule, name = found
        if name in rule.renamed:
            inner = node.parent.name if isinstance(node.parent, Member) else ""
            if folded(f"{whole}.{inner}") in self._rules:
                return None  # Its member is gone, and is named by itself.
            if can_rename(self._context, node, new := (*path[:-1], rule.renamed[name])):
                return new
            advice = f"Use `{rule.renamed[name]}`."
        elif name in rule.values:
            text = node.file.language.scalar(rule.values[name], node.file)
            is_value = isinstance(node, Member) and node.form == "dot" and not node.in_type
            if is_value and self._context.flow.sdk_path(node):
                return Patch(node.file, node.start, node.end, (text,))
            advice = f"Write {text}."
        else:
            advice = rule.advice
        raise Leave(f"the new release has no `{whole}`", advice)
