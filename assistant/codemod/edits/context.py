"""What every edit may consult: the program, the two releases, and how far state can be trusted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from assistant.codemod.edits.catalogue import Catalogue
from assistant.codemod.edits.flow import Flow
from assistant.model.values import Value

IsPublic: TypeAlias = Callable[[Value], bool]
"""Whether a value from state holds nothing that is secret anywhere."""


@dataclass(frozen=True)
class Context:
    flow: Flow
    catalogue: Catalogue
    is_public: IsPublic
    unread_stacks: Sequence[str] = ()
    """Stacks that run this code and whose state was not read. They may hold other values."""
