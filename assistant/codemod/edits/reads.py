"""Reads of outputs that moved or are gone. An edited read gives the value that the old one gave."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from assistant.codemod.edits.catalogue import Catalogue, Change
from assistant.codemod.edits.deployed import Deployed, Matcher
from assistant.codemod.edits.drafts import Drafter, Hidden, Source
from assistant.codemod.edits.flow import Flow
from assistant.codemod.edits.functions import Functions
from assistant.codemod.edits.origins import IdOf, Made, Origin, Other, is_null
from assistant.codemod.edits.patches import Leave, Patch
from assistant.codemod.edits.sites import inputs_of
from assistant.codemod.edits.spelling import folded, scalar, spelled
from assistant.codemod.edits.supplying import IsPublic
from assistant.codemod.syntax.tree import Call, Literal, Member, Node
from assistant.model.paths import ANY, look_up, parse_path
from assistant.model.recipe import Recipe, RecipeEdit
from assistant.model.values import has_secret, is_blank, revealed
from assistant.recipes.code_recipe import OutputRule

_KEEP_SHAPE = ("copy", "fill", "drop-empty", "clear", "sort")
_PLAIN_NAME = re.compile(r"@|[a-z0-9_*-]+(\.[a-z0-9_-]+)*")
"""One that an API stores as it is written."""


def output_rules(change: Change) -> dict[str, OutputRule]:
    """By folded name: from the schemas, then the edits to state, then the code recipes."""
    rules = {}
    if change.old and change.new:
        for name, before in change.old.outputs.properties.items():
            after = change.new.outputs.child(name)
            if after is None:
                rules[name] = OutputRule(path=name, advice="It is gone. Read what replaced it.")
            elif "any" not in (before.kind, after.kind) and before.kind != after.kind:
                rules[name] = OutputRule(path=name, advice=f"It is now {after.noun}.")
    edits = [
        (recipe, edit)
        for recipe, edit in change.edits
        if isinstance(recipe, Recipe) and _changes_an_output(change, edit)
    ]
    for recipe, edit in edits:
        first, *rest = parse_path(edit.path)
        if any(part is not ANY for part in rest):
            continue
        if not recipe.when and _only_renames(change, edit, [other for _, other in edits]):
            rules[edit.path] = OutputRule(path=edit.path, to=edit.to)
        else:
            reason = edit.reason or recipe.reason
            advice = f"{reason[:1].upper()}{reason[1:]}. {change.advice}".strip()
            rules[str(first)] = OutputRule(path=str(first), advice=advice)
    for rule in (rule for recipe in change.code_recipes for rule in recipe.outputs):
        if not rule.warning:
            rules[rule.path] = rule
        elif not (rule.to and change.new) or change.new.outputs.child(rule.to):
            rules.setdefault(rule.path, rule)
    return {folded(name): rule for name, rule in rules.items()}


def is_notable(change: Change, rule: OutputRule) -> bool:
    """Whether an untraced read is worth a look. Most by a name such as `value` are another's."""
    is_listed = any(rule in recipe.outputs for recipe in change.code_recipes)
    is_rare = not rule.path.islower() or (is_listed and not change.is_function)
    return is_rare and not rule.warning


def _changes_an_output(change: Change, edit: RecipeEdit) -> bool:
    shape = change.old.outputs.at(parse_path(edit.path)) if change.old else None
    was_no_list = edit.op == "unwrap" and shape is not None and shape.kind != "array"
    return edit.side != "inputs" and edit.op not in _KEEP_SHAPE and not was_no_list


def _only_renames(change: Change, edit: RecipeEdit, others: Sequence[RecipeEdit]) -> bool:
    """Whether the new name gives the very value that the old one gave."""
    path, to = parse_path(edit.path), parse_path(edit.to or "")
    if edit.op != "move" or edit.when or len(path) > 1:
        return False
    if change.new and (change.new.outputs.at(path) or not change.new.outputs.at(to)):
        return False
    changing = (other for other in others if other != edit and other.op != "drop")
    return not any(parse_path(other.path)[0] in (path[0], to[0]) for other in changing)


@dataclass
class ReadEdit:
    patch: Patch | None
    warnings: list[str] = field(default_factory=list)


class Reads:
    def __init__(
        self, flow: Flow, catalogue: Catalogue, matcher: Matcher, is_public: IsPublic
    ) -> None:
        self.flow, self.catalogue = flow, catalogue
        self.matcher, self.is_public = matcher, is_public
        self.functions = Functions(flow)
        self._rules: dict[str, dict[str, OutputRule]] = {}

    def rules(self, change: Change) -> dict[str, OutputRule]:
        if change.token not in self._rules:
            self._rules[change.token] = output_rules(change)
        return self._rules[change.token]

    def is_untraced(self, read: Member) -> bool:
        return Other.UNKNOWN in self.flow.origins(read.target)

    def edit(self, read: Member) -> ReadEdit | None:
        """None where it is no read of a changed output. Raises Leave."""
        origins = [one for one in self.flow.origins(read.target) if not is_null(one)]
        found = []
        for one in origins:
            change = self.catalogue.find(one.path) if isinstance(one, Made) else None
            if (
                change
                and isinstance(one, Made)
                and (rule := self.rules(change).get(folded(read.name)))
            ):
                found.append((one, change, rule))
        if not found:
            return None
        _, change, rule = min(found, key=lambda one: bool(one[2].warning))
        if rule.warning:
            return ReadEdit(None, [rule.warning])
        advice = rule.advice or f"Read `{rule.to}`."
        if rule.to is None and rule.function is None:
            if self._has_new_shape(read, change, rule):
                return None
            raise Leave(f"the output `{rule.path}` changed", advice)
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
            if rule.apex is not None:
                return self._full_name(read, change, rule, meant)
            _require_same(deployed, rule)
            return self._suffixed(read, rule) if rule.suffix else ReadEdit(_renamed(read, rule.to))
        except Leave as refusal:
            if rule.function and all(_follows_from_its_name(one, rule) for one in deployed):
                if patch := self.functions.call(read, rule.function):
                    return ReadEdit(patch, [rule.function.warning])
            raise Leave(refusal.reason, advice) from None

    def _has_new_shape(self, read: Member, change: Change, rule: OutputRule) -> bool:
        after = change.new and change.new.outputs.child(rule.path)
        before = change.old and change.old.outputs.child(rule.path)
        inner = read.parent.name if isinstance(read.parent, Member) else ""
        is_object = after and before and after.kind == "object" and before.kind != "object"
        return bool(is_object and after and folded(inner) in map(folded, after.properties))

    def _suffixed(self, read: Member, rule: OutputRule) -> ReadEdit:
        file, to = read.file, rule.to or ""
        if file.language == "yaml":
            if read.form != "dot" or file.data[read.end : read.end + 1] != b"}":
                raise Leave(f"`{rule.path}` is gone, and no text can be written here")
            return ReadEdit(Patch(file, read.name_start, read.end + 1, (f"{to}}}{rule.suffix}",)))
        return ReadEdit(_applied(read, to, f"{_parameter(read, to)} + {scalar(rule.suffix, file)}"))

    def _full_name(
        self,
        read: Member,
        change: Change,
        rule: OutputRule,
        meant: Sequence[tuple[Call | None, Sequence[Deployed]]],
    ) -> ReadEdit:
        to, apex, pairs, is_written = rule.to or "", rule.apex or "", set(), True
        for call, deployed in meant:
            stored = {_names(one, rule, self.is_public) for one in deployed}
            written = self._written(call, change, to) if call else None
            if not stored or (written and not written <= {name for name, _ in stored}):
                domain = self._written_domain(call, change, rule) if call else None
                if not (written and domain and all(map(_PLAIN_NAME.fullmatch, {*written, domain}))):
                    raise Leave(f"`{rule.path}` is gone, and no stack records its value")
                stored |= {(name, _qualified(name, domain, apex)) for name in written}
            pairs |= stored
            is_written &= written is not None
        if all(name == full for name, full in pairs):
            return ReadEdit(_renamed(read, to))
        domains = {
            full if name == apex else full.removeprefix(f"{name}.")
            for name, full in pairs
            if name != full
        }
        domain = min(domains)
        if (
            len(domains) > 1
            or apex in domain
            or any(_qualified(name, domain, apex) != full for name, full in pairs)
        ):
            raise Leave(
                f"`{rule.path}` is gone, and `{to}` differs from it by more than one domain"
            )
        note = f"`{rule.path}` is now made from `{to}` and its domain, `{domain}`."
        if read.file.language == "yaml":
            if len(pairs) > 1 or not is_written:
                raise Leave(f"`{rule.path}` is gone, and its value is not always the same")
            note = f"`{rule.path}` is now written out, so this no longer waits for that resource."
            return ReadEdit(_written_out(read, min(pairs)[1]), [note])
        can_be_apex = not is_written or any(full == domain for _, full in pairs)
        body = _qualifying(read, _parameter(read, to), domain, apex if can_be_apex else None)
        return ReadEdit(_applied(read, to, body), [note])

    def _written_domain(self, call: Call, change: Change, rule: OutputRule) -> str | None:
        domains: set[str] = set()
        for one in self._given(call, change, rule.domain.id) if rule.domain else ():
            owner = self.catalogue.find(one.made.path) if isinstance(one, IdOf) else None
            if not (owner and isinstance(one, IdOf) and one.made.call and rule.domain):
                return None
            key = rule.domain.names.get(owner.token)
            if not (key and (written := self._written(one.made.call, owner, key))):
                return None
            domains |= written
        return domains.pop() if len(domains) == 1 else None

    def _written(self, call: Call, change: Change, key: str) -> set[str] | None:
        """The values that the site gives to an input, where they are all written out."""
        origins = self._given(call, change, key)
        texts = {str(one.value) for one in origins if isinstance(one, Literal)}
        return texts if origins and all(isinstance(one, Literal) for one in origins) else None

    def _given(self, call: Call, change: Change, key: str) -> list[Origin]:
        drafter = Drafter(self.flow)
        try:
            slots = drafter.slots(inputs_of(drafter, call, change)[0], (key,))
        except Hidden:
            return []
        nodes = [slot.field.value.node for slot in slots if isinstance(slot.field.value, Source)]
        return [one for node in nodes for one in self.flow.origins(node)]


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


def _follows_from_its_name(one: Deployed, rule: OutputRule) -> bool:
    """False where state shows a full name that is not the given one and some domain."""
    if rule.apex is None or not one.is_old:
        return True
    name, full = map(revealed, (one.sent.get(rule.to or ""), one.resource.outputs.get(rule.path)))
    if not isinstance(name, str) or not isinstance(full, str):
        return False
    return name == rule.apex or f"{full}.".startswith(f"{name.lower().removesuffix('.')}.")


def _names(one: Deployed, rule: OutputRule, is_public: IsPublic) -> tuple[str, str]:
    """The name as the program gives it, and in full."""
    pair = one.sent.get(rule.to or ""), one.resource.outputs.get(rule.path)
    if any(has_secret(value) or not is_public(value) for value in pair):
        raise Leave(f"`{rule.path}` is gone, and its value is secret")
    if not isinstance(pair[0], str) or not isinstance(pair[1], str):
        raise Leave(f"`{rule.path}` is gone, and no stack records its value")
    return pair[0], pair[1]


def _qualified(name: str, domain: str, apex: str) -> str:
    return domain if name in (apex, domain) else f"{name.removesuffix(f'.{domain}')}.{domain}"


def _qualifying(read: Node, name: str, domain: str, apex: str | None) -> str:
    """`_qualified` in the program's language. A refresh may store the full name at any time."""
    whole, end = scalar(domain, read.file), scalar(f".{domain}", read.file)
    roots = f"{scalar(apex, read.file)}, {whole}"
    if read.file.language == "python":
        below = f"{name}.removesuffix({end}) + {end}"
        return f"{whole} if {name} in ({roots}) else {below}" if apex else below
    below = f"{name}.endsWith({end}) ? {name} : {name} + {end}"
    return f"[{roots}].includes({name}) ? {whole} : {below}" if apex else below


def _parameter(read: Member, to: str) -> str:
    return spelled(to.rpartition(".")[2], read.file.language)


def _dotted(path: str, read: Member) -> str:
    return ".".join(spelled(part, read.file.language) for part in path.split("."))


def _renamed(read: Member, to: str) -> Patch:
    end, text = read.name_start + len(read.name.encode()), _dotted(to, read)
    is_placed = read.file.data[read.name_start : end] == read.name.encode()
    if not is_placed or ("." in to and read.form not in ("dot", "fixed")):
        raise Leave(f"`{read.name}` moved, and cannot be renamed where it is read")
    return Patch(
        read.file,
        read.name_start,
        end,
        (f"{text}: {read.name}" if read.form == "shorthand" else text,),
    )


def _applied(read: Member, to: str, body: str) -> Patch:
    if read.form != "dot":
        raise Leave(f"`{read.name}` is gone, and no expression can be written here")
    name = _parameter(read, to)
    function = f"lambda {name}: {body}" if read.file.language == "python" else f"{name} => {body}"
    return Patch(read.file, read.name_start, read.end, (f"{_dotted(to, read)}.apply({function})",))


def _written_out(read: Member, value: str) -> Patch:
    whole = Node(read.file, read.start - 2, read.end + 1)
    is_safe = value.replace(".", "").replace("-", "").replace("_", "").isalnum()
    if not is_safe or not (whole.text.startswith("${") and whole.text.endswith("}")):
        raise Leave(f"`{read.name}` is gone, and no text can be written here")
    return Patch(read.file, whole.start, whole.end, (value,))
