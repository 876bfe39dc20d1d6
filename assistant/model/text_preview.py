"""A preview that was parsed from the CLI's text, and what that text does not tell."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from assistant.model.paths import Path
from assistant.model.preview import Preview


class Doubt(Enum):
    """Why the text cannot say who caused a change."""

    NO_VALUES = auto()
    """The table names properties at most."""
    SHORTENED = auto()
    """The text shows only part of the value, or a decoded form of it."""
    NO_STATE = auto()
    """The old value may be a stored output, and the new one a default."""
    ONLY_AN_OUTPUT = auto()
    """The value that is shown as removed is in state, but the program never wrote it."""
    OTHER_STATE = auto()
    """The state file does not hold the old value that the text shows."""
    MAYBE_COMPUTED = auto()
    """The text compares outputs, so the new value need not be an input."""
    UNMARKED = auto()
    """The provider's differences are not marked, because the inputs are equal."""
    CUT = auto()
    """Some of the resource's lines are missing or unreadable."""
    MAYBE_REFRESH = auto()
    """A refresh prints the same lines, and means by them that the cloud changed."""
    STACK_OUTPUT = auto()
    """A stack output changes, and the text does not show whether a provider was upgraded."""


@dataclass(frozen=True)
class TextPreview(Preview):
    """A preview from text, with its doubts. The tool blames nobody for a change that has one."""

    shows_errors: bool = False
    """False with `--diff`, which prints errors to standard error, so a saved file may lack them."""
    step_doubts: Mapping[str, Doubt] = field(default_factory=dict)
    """Doubts about a step as a whole, by its URN."""
    doubts: Mapping[str, Mapping[Path, Doubt]] = field(default_factory=dict)
    """Doubts about single properties, by the step's URN."""
