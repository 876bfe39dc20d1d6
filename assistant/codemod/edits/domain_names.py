"""Rewrites a read of a full DNS name, where the new release has only the name as it was given.

This is all that the codemod knows of DNS. It serves the `apex` and `domain` keys of a recipe.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from assistant.codemod.edits.catalogue import Change
from assistant.codemod.edits.context import Context
from assistant.codemod.edits.deployed import Deployed
from assistant.codemod.edits.drafts import Drafter, Hidden, Source
from assistant.codemod.edits.origins import IdOf, Origin
from assistant.codemod.edits.sites import inputs_of
from assistant.codemod.syntax.patches import Leave, Patch
from assistant.codemod.syntax.tree import Call, Literal, Member, Node
from assistant.model.values import has_secret, revealed
from assistant.recipes.code_recipe import OutputRule

_PLAIN_NAME: Final = re.compile(r"@|[a-z0-9_*-]+(\.[a-z0-9_-]+)*")
"""A name that an API stores as it is written."""
_QUALIFYING: Final = {
    "python": (
        "{name}.removesuffix({end}) + {end}",
        "{domain} if {name} in ({apex}, {domain}) else {below}",
    ),
    "typescript": (
        "{name}.endsWith({end}) ? {name} : {name} + {end}",
        "[{apex}, {domain}].includes({name}) ? {domain} : {below}",
    ),
}
"""`_qualified` in each language: for a name below the domain, and for one that may be the apex.
Both accept a full name too, since a refresh may store that at any time."""


def follows_from_its_name(one: Deployed, rule: OutputRule) -> bool:
    """False if state has a full name that does not start with the name that the program gave."""
    if rule.apex is None or not one.is_old:
        return True
    name, full = map(revealed, (one.sent.get(rule.to or ""), one.resource.outputs.get(rule.path)))
    if not isinstance(name, str) or not isinstance(full, str):
        return False
    return name == rule.apex or f"{full}.".startswith(f"{name.lower().removesuffix('.')}.")


@dataclass(frozen=True)
class FullNames:
    context: Context
    change: Change
    rule: OutputRule

    def edit(
        self, read: Member, meant: Sequence[tuple[Call | None, Sequence[Deployed]]]
    ) -> tuple[Patch, str] | None:
        """A patch and a warning, or None if the given name is always the full one. Raises Leave."""
        path, to, apex = self.rule.path, self.rule.to or "", self.rule.apex or ""
        pairs, is_written = set(), True
        for call, deployed in meant:
            written = self._written(call, self.change, to) if call else None
            pairs |= self._pairs(call, written, deployed)
            is_written &= written is not None
        if all(name == full for name, full in pairs):
            if self.context.unread_stacks and not is_written:
                raise Leave(f"`{path}` is gone, and other stacks may give `{to}` a short name")
            return None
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
            raise Leave(f"`{path}` is gone, and `{to}` differs from it by more than one domain")
        if not all(call and self._has_fixed_zone(call, domain) for call, _ in meant):
            raise Leave(f"`{path}` is gone, and its zone is computed, so it may differ by stack")
        language = read.file.language
        if language.name not in _QUALIFYING:
            if len(pairs) > 1 or not is_written:
                raise Leave(f"`{path}` is gone, and its value is not always the same")
            warning = f"`{path}` is now written out, so this no longer waits for that resource."
            return _written_out(read, min(pairs)[1]), warning
        texts = {"domain": domain, "end": f".{domain}", "apex": apex}
        parts = {key: language.scalar(text, read.file) for key, text in texts.items()}
        parts["name"] = language.spelled(to.rpartition(".")[2])
        below, anywhere = _QUALIFYING[language.name]
        body = below.format(**parts)
        if not is_written or any(full == domain for _, full in pairs):
            body = anywhere.format(**parts, below=body)
        warning = f"`{path}` is now made from `{to}` and its domain, `{domain}`."
        return language.read_through(read, to, body), warning

    def _pairs(
        self, call: Call | None, written: set[str] | None, deployed: Sequence[Deployed]
    ) -> set[tuple[str, str]]:
        """Each name that a site gives, with its full form."""
        stored = set(map(self._stored, deployed))
        if stored and (not written or written <= {name for name, _ in stored}):
            return stored
        domain = self._written_domain(call) if call else None
        if not (written and domain and all(map(_PLAIN_NAME.fullmatch, {*written, domain}))):
            raise Leave(f"`{self.rule.path}` is gone, and no stack records its value")
        return stored | {(name, _qualified(name, domain, self.rule.apex or "")) for name in written}

    def _stored(self, one: Deployed) -> tuple[str, str]:
        path = self.rule.path
        pair = one.sent.get(self.rule.to or ""), one.resource.outputs.get(path)
        if any(has_secret(value) or not self.context.is_public(value) for value in pair):
            raise Leave(f"`{path}` is gone, and its value is secret")
        if not isinstance(pair[0], str) or not isinstance(pair[1], str):
            raise Leave(f"`{path}` is gone, and no stack records its value")
        return pair[0], pair[1]

    def _has_fixed_zone(self, call: Call, domain: str) -> bool:
        """Whether the program writes out the zone's ID or its name, so that all stacks share it."""
        ids = self._written(call, self.change, self.rule.domain.id) if self.rule.domain else None
        return len(ids or ()) == 1 or (self._written_domain(call) or "").lower() == domain

    def _written_domain(self, call: Call) -> str | None:
        source, domains = self.rule.domain, set()
        for one in self._given(call, self.change, source.id) if source else ():
            owner = self.context.catalogue.find(one.made.path) if isinstance(one, IdOf) else None
            if not (owner and isinstance(one, IdOf) and one.made.call and source):
                return None
            key = source.names.get(owner.token)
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
        drafter = Drafter(self.context.flow)
        try:
            slots = drafter.slots(inputs_of(drafter, call, change)[0], (key,))
        except Hidden:
            return []
        nodes = [slot.field.value.node for slot in slots if isinstance(slot.field.value, Source)]
        return [one for node in nodes for one in self.context.flow.origins(node)]


def _qualified(name: str, domain: str, apex: str) -> str:
    return domain if name in (apex, domain) else f"{name.removesuffix(f'.{domain}')}.{domain}"


def _written_out(read: Member, value: str) -> Patch:
    """Puts text in the place of a whole `${a.b}`."""
    whole = Node(read.file, read.start - 2, read.end + 1)
    is_safe = value.replace(".", "").replace("-", "").replace("_", "").isalnum()
    if not is_safe or not (whole.text.startswith("${") and whole.text.endswith("}")):
        raise Leave(f"`{read.name}` is gone, and no text can be written here")
    return Patch(read.file, whole.start, whole.end, (value,))
