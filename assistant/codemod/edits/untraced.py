"""Judges the reads whose object is not known: could it be one of the provider's resources?"""

from collections.abc import Iterator, Sequence
from functools import cached_property

from assistant.codemod.edits.catalogue import Change
from assistant.codemod.edits.context import Context
from assistant.codemod.edits.deployed import Deployed
from assistant.codemod.edits.escapes import escaped
from assistant.codemod.edits.origins import Other
from assistant.codemod.edits.outputs import is_distinctive
from assistant.codemod.edits.reads import Reads
from assistant.codemod.syntax.patches import Leave
from assistant.codemod.syntax.tree import Element, File, Literal, Member, Node
from assistant.program.spelling import folded
from assistant.schemas.tokens import name_in


class Untraced:
    def __init__(
        self,
        context: Context,
        reads: Reads,
        used: Sequence[Change],
        without_code: Sequence[Deployed],
    ) -> None:
        self._context, self._reads, self._used = context, reads, used
        self._from_libraries = {one.resource.type for one in without_code if one.is_old}

    @cached_property
    def _escaped(self) -> dict[str, Node]:
        """By token, where a resource of that type is first lost."""
        places = escaped(self._context.flow).items()
        changes = ((self._context.catalogue.find(path), node) for path, node in places)
        return {change.token: node for change, node in changes if change}

    def require_unrelated(self, read: Member) -> None:
        """Raises Leave if this may be a read of an output that changed."""
        origins = self._context.flow.origins(read.target)
        is_unknown = Other.UNKNOWN in origins
        for change in self._used if is_unknown or Other.FOREIGN in origins else ():
            rule = self._reads.rules(change).get(folded(read.name))
            if rule is None or rule.warning:
                continue
            name, distinctive = name_in(change.token), is_distinctive(change, rule)
            if change.token in self._from_libraries and (is_unknown or distinctive):
                cause = "a library declares one"
            elif is_unknown and (lost := self._escaped.get(change.token)):
                cause = f"one cannot be followed past {lost.file.path}:{lost.file.line(lost.start)}"
            else:
                continue
            advice = f"read `{rule.to}`." if rule.to and not rule.advice else rule.advice
            raise Leave(
                f"`{read.name}` may be read from a `{name}`, where it changed: {cause}",
                f"If it is one: {advice or 'it is gone.'} If not, annotate the object's type.",
            )

    def by_computed_name(self, file: File) -> Iterator[tuple[Node, str]]:
        """Reads such as `a[key]` and `getattr(a, key)`, on a resource whose outputs changed."""
        owners = [name for name in file.names if isinstance(name.parent, Element)]
        by_getattr = (call.arguments for call in file.calls if call.callee.text == "getattr")
        computed = [
            given[0] for given in by_getattr if given[1:] and not isinstance(given[1], Literal)
        ]
        for owner in (*owners, *computed):
            for _, change in self._reads.owners(owner):
                if changed := [r.path for r in self._reads.rules(change).values() if not r.warning]:
                    names = ", ".join(f"`{name}`" for name in sorted(changed))
                    yield owner, f"an output is read by a computed name, and these changed: {names}"
