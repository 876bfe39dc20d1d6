"""What a program needs beyond the edits to state, as data. See docs/codemod.md."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, JsonValue, model_validator

from assistant.model.base import StrictModel
from assistant.model.patterns import fits, is_pattern
from assistant.model.recipe import (
    Condition,
    Numbering,
    PathPattern,
    Recipe,
    RecipeEdit,
    RecipeFile,
    VersionRange,
)
from assistant.model.release import Release, in_range


def _valid_expression(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"{text!r} is not a regular expression: {error}") from None
    return text


class InputRule(StrictModel):
    """What to write for an input that the program leaves unset, where state does not say."""

    path: PathPattern
    default: JsonValue = None
    """The value that the old release used for it."""
    same_as: PathPattern | None = None
    """Another input that holds the value which a `copy` would take from state."""
    required: bool = False
    """True if it has no default. The site is then left, unless state has a value."""
    when: tuple[Condition, ...] = ()
    languages: tuple[Literal["python", "typescript", "yaml"], ...] | None = None

    @model_validator(mode="after")
    def _has_a_value(self) -> "InputRule":
        if (self.default is not None) + (self.same_as is not None) + self.required != 1:
            raise ValueError("an input needs one of `default`, `same_as` and `required`")
        return self


class ExpectedForm(StrictModel):
    """A form that a text input must have in the new release."""

    path: PathPattern
    matches: Annotated[str, AfterValidator(_valid_expression)]
    when: tuple[Condition, ...] = ()
    advice: str
    blocks: bool = False
    """True to leave the site where the form is wrong or unknown, and not just warn."""


class DomainSource(StrictModel):
    """Where the program itself names a resource's domain."""

    id: str
    """The input that holds the ID of the domain's owner, such as a record's `zoneId`."""
    names: dict[str, str]
    """Each type or function that gives such an ID, with its input that is the domain."""


class OutputFunction(StrictModel):
    """A function that the codemod adds to a user's file, as source code in each language.

    `$name` stands for its name, and `$pulumi` and `$sdk` for the two modules.
    """

    name: Annotated[str, Field(pattern=r"^[a-z][A-Za-z0-9]*$")]
    python: str = ""
    typescript: str = ""
    warning: str


class Replacement(StrictModel):
    """What to call in place of a function that is gone, with the same arguments and result."""

    plain: OutputFunction
    output: OutputFunction
    """Replaces the form of the function that returns an Output, such as `getZoneOutput`."""


class OutputRule(StrictModel):
    """How to get the value of an output that is gone. With only `advice`, the read is left."""

    path: str
    to: str | None = None
    suffix: str = ""
    """Text that the old value had after the value of `to`."""
    apex: str | None = None
    """Set if the old value was `to` as a full domain name: the name for the domain, such as `@`."""
    domain: DomainSource | None = None
    """With `apex`: how to find the domain of a resource that no stack has deployed."""
    function: OutputFunction | None = None
    """A function that gives the old value, for a read that `to` cannot replace."""
    warning: str = ""
    """A warning for a read that is kept. With `to`, only on types that have that output."""
    advice: str = ""

    @model_validator(mode="after")
    def _gives_one_answer(self) -> "OutputRule":
        if self.warning and (self.suffix or self.apex or self.function or self.advice):
            raise ValueError("a `warning` is for a read that stays, and goes only with `to`")
        if not self.to and (self.suffix or self.apex or not (self.advice or self.warning)):
            raise ValueError("an output needs `to`, or only `advice`")
        if self.suffix and self.apex:
            raise ValueError("`suffix` and `apex` cannot be used together")
        return self


class NameRule(StrictModel):
    """Names of an SDK that are in no schema, such as constants."""

    inside: tuple[str, ...] = ("",)
    """The modules or namespaces that held them."""
    renamed: dict[str, str] = Field(default_factory=dict)
    values: dict[str, str] = Field(default_factory=dict)
    """Constants that are gone, with the text to write in their place."""
    gone: tuple[str, ...] = ()
    advice: str = ""


class CodeRecipe(StrictModel):
    id: str
    types: tuple[str, ...] = ()
    """`pulumi:providers:NAME` stands for a provider's arguments and its config keys."""
    functions: tuple[str, ...] = ()
    to: VersionRange
    since: VersionRange = Field("", alias="from")
    numbering: Numbering = "pulumi"
    reason: str
    edits: tuple[RecipeEdit, ...] = ()
    inputs: tuple[InputRule, ...] = ()
    gone: dict[PathPattern, str] = Field(default_factory=dict)
    """Inputs that no edit can carry over, each with what to write."""
    computed: dict[PathPattern, OutputFunction] = Field(default_factory=dict)
    """Functions that reshape an input when the program runs, for one whose text cannot be."""
    expects: tuple[ExpectedForm, ...] = ()
    outputs: tuple[OutputRule, ...] = ()
    names: tuple[NameRule, ...] = ()
    sdk_alias: bool = False
    """True if the new type declares an alias for the old. Used only where there is no schema."""
    warnings: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()
    replacement: Replacement | None = None

    @model_validator(mode="after")
    def _names_something(self) -> "CodeRecipe":
        if bool(self.types) == bool(self.functions):
            raise ValueError("a code recipe needs either `types` or `functions`")
        if self.replacement and len(self.functions) != 1:
            raise ValueError("a `replacement` is for exactly one function")
        return self

    @property
    def patterns(self) -> list[str]:
        return list(filter(is_pattern, self.types))

    def covers(self, token: str, old: Release, new: Release) -> bool:
        return (
            (token in (*self.types, *self.functions) or any(fits(p, token) for p in self.patterns))
            and self.numbering == new.numbering
            and in_range(new.version, self.to)
            and in_range(old.version, self.since)
        )

    def as_recipe(self) -> Recipe:
        """Its edits as a state recipe, so that they are validated in the same way."""
        edits = tuple(edit.model_copy(update={"side": "inputs"}) for edit in self.edits)
        types = self.types or self.functions
        return Recipe(id=self.id, types=types, to=self.to, reason=self.reason, edits=edits)


class FileWithCodeRecipes(RecipeFile):
    code_recipes: tuple[CodeRecipe, ...] = ()
