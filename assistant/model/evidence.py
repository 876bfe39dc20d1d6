"""What the plugins answered, and everything else that a diagnosis may rest on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from assistant.model.components import Components
from assistant.model.edit import Edit
from assistant.model.objections import Objection
from assistant.model.paths import Path, among, touches
from assistant.model.preview import Changes, Preview, Step
from assistant.model.recipe import Recipe, Recipes
from assistant.model.redaction import Redactor
from assistant.model.release import Release
from assistant.model.schema import ResourceSchema
from assistant.model.state import Resource, State
from assistant.model.urn import Urn
from assistant.model.values import Properties, without_defaults


class Ternary(Enum):
    """A guard's answer. Unknown never passes."""

    YES = auto()
    NO = auto()
    UNKNOWN = auto()


@dataclass(frozen=True, slots=True)
class Answer:
    """What one plugin would do with one state and one set of inputs."""

    changes: Changes = field(default_factory=dict)
    error: str | None = field(default=None, repr=False)
    """May quote secrets."""
    rejected_inputs: bool = False
    """Whether the error is about the inputs rather than the state."""
    unanswered: bool = False
    """Whether the plugin hung or was gone, so that the error says nothing about the resource."""
    checked: Properties | None = field(default=None, repr=False, compare=False)
    """The inputs with the plugin's defaults filled in."""

    @property
    def op(self) -> str:
        if self.error is not None:
            return "error"
        return "replace" if any(self.changes.values()) else "update" if self.changes else "same"

    def shows(self, path: Path) -> bool:
        """Whether it may change this path. So `not shows` is sure."""
        return touches(path, self.changes)

    def surely_shows(self, path: Path) -> bool:
        return among(path, self.changes)


@dataclass(frozen=True, slots=True)
class Reading:
    """One live Read. Without outputs or an error, the plugin says that the object is gone."""

    id: str = ""
    outputs: Properties | None = field(default=None, repr=False)
    inputs: Properties | None = field(default=None, repr=False)
    error: str | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class Candidate:
    """A repaired resource, with the new plugin's answer for the deployed inputs."""

    resource: Resource
    edits: tuple[Edit, ...]
    answer: Answer
    complete: bool = False


class Unread(Enum):
    """Why there is no live value for a resource that needs one."""

    NOT_ALLOWED = auto()
    """The user passed `--no-live`."""
    FAILED = auto()
    NOT_FOUND = auto()
    OTHER_OBJECT = auto()
    """The read gave another ID than state has."""
    UNUSABLE = auto()
    """The plugin fails on the stored state, or on what it read."""


@dataclass(frozen=True, slots=True)
class ReadProblem:
    kind: Unread
    message: str


@dataclass(frozen=True, slots=True)
class LiveObject:
    """A resource as the cloud has it now, read by the new release."""

    outputs: Properties = field(repr=False)
    answer: Answer
    """What the new release would change in it, if the program were unchanged."""
    drifted: tuple[Path, ...] = ()
    """Where it differs from state, although the preview shows no change there."""
    corrected: tuple[Path, ...] = ()
    """Where a recipe moved a value that the cloud does not have."""


@dataclass(frozen=True, slots=True)
class Trial:
    """The experiments on one resource."""

    old: Release
    new: Release
    new_type: str
    baseline: Answer
    """Old plugin, stored state, deployed inputs. Its paths use the new plugin's names."""
    bump: Answer
    """New plugin, stored state, deployed inputs."""
    carried: Resource
    """The resource with its inputs, and the recipes' output edits, in the new schema."""
    deployed: Properties = field(default_factory=dict, repr=False)
    unmapped_inputs: tuple[Path, ...] = ()
    """Inputs with no place in the new schema. They void the experiments."""
    candidate: Candidate | None = None
    refusal: str | None = None
    """Why there is no repair."""
    recipes: tuple[Recipe, ...] = ()
    carrying: tuple[Edit, ...] = ()
    """The edits that lead to `carried`."""
    old_plugin_on_program: Answer | None = None
    """Old plugin, stored state, the program's inputs."""
    changed_defaults: tuple[Path, ...] = ()
    """Inputs that differ from the program's, where each release gives its value unasked."""
    from_config: tuple[Path, ...] = ()
    """What the new plugin also updates once it has the program's edits to the provider's config."""
    unsettable: tuple[Path, ...] = ()
    """Changes whose stored output is no value that a program could set, such as a digest."""
    schema: ResourceSchema | None = field(default=None, repr=False, compare=False)
    best: Candidate | None = field(default=None, repr=False, compare=False)
    """The best state that the search reached, good enough or not. A live read starts from it."""
    live: LiveObject | None = None
    read_problem: ReadProblem | None = None

    @property
    def bumped(self) -> bool:
        return self.old != self.new

    @property
    def sent(self) -> Properties:
        """What an unchanged program sends, as a preview would show it."""
        return dict(without_defaults(self.bump.checked or self.deployed))

    @property
    def void(self) -> bool:
        failed = self.baseline.error is not None or self.bump.unanswered
        return failed or bool(self.unmapped_inputs) or self.bump.rejected_inputs

    @property
    def quiet_recipe(self) -> Recipe | None:
        """A recipe that knows of harm here which no preview shows."""
        found = (recipe for recipe in self.recipes if recipe.even_if_quiet)
        return next(found, None) if self.candidate or self.refusal else None

    @property
    def outcome(self) -> Answer:
        """The new plugin's answer for the best state at hand."""
        return self.candidate.answer if self.candidate else self.bump


@dataclass(frozen=True, slots=True)
class Target:
    """The provider that the program gives a resource, beside the one in state."""

    entry: Resource
    old: Release
    new: Release
    urn: str
    config: Properties = field(default_factory=dict, repr=False)
    changed: tuple[str, ...] = ()
    """Config keys that differ, or whose secret or unknown value may."""
    moved: tuple[str, ...] = ()
    """Config keys that now name another region, account or cluster."""
    replaced: bool = False
    """Whether the engine replaces the provider, and so all its resources."""
    same_provider: bool = True
    """False where the resource moves to another provider, not just to another version."""

    @property
    def bumped(self) -> bool:
        return self.old != self.new


@dataclass(frozen=True)
class Pairing:
    """Planned deletes matched with planned creates, by the URN in state."""

    renamed: Mapping[str, str] = field(default_factory=dict)
    moved: Mapping[str, str] = field(default_factory=dict)
    """Descendants, whose URN follows a renamed ancestor's."""
    alike: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Same name and parent, but nothing links the types."""
    ambiguous: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def pairs(self) -> dict[str, str]:
        return {**self.renamed, **self.moved}


@dataclass(frozen=True, slots=True)
class ComponentPackage:
    """A plugin whose components make their own children, at a version other than state's."""

    old: str
    new: str | None
    """None where neither the preview nor the project says."""


@dataclass(frozen=True)
class ResourceMapping:
    """What the program makes of each resource in state, by its URN there."""

    targets: Mapping[str, Target] = field(default_factory=dict)
    pairing: Pairing = field(default_factory=Pairing)
    program_urns: Mapping[str, str] = field(default_factory=dict)
    """The program's URN, where it is known or presumed to be another."""
    steps: Mapping[str, Step] = field(default_factory=dict)
    """Each resource's own step, or the create that it is paired with."""
    maybe_skipped: frozenset[str] = frozenset()
    """Planned deletes that the program may yet register, in an `apply()` that did not run."""
    component_packages: Mapping[str, ComponentPackage] = field(default_factory=dict)

    def type_of(self, entry: Resource) -> str:
        return Urn.parse(self.program_urns.get(entry.urn, entry.urn)).type

    @property
    def upgrades(self) -> list[tuple[str, str, str]]:
        """Each bumped package, with its old and its new version."""
        targets = self.targets.values()
        bumps = {(t.new.package, t.old.version, t.new.version) for t in targets if t.bumped}
        packages = self.component_packages.items()
        return sorted(bumps | {(name, p.old, p.new) for name, p in packages if p.new})


@dataclass(frozen=True)
class Experiments:
    trials: Mapping[str, Trial] = field(default_factory=dict)
    replaces_provider: Mapping[str, Ternary] = field(default_factory=dict)
    """Whether a new plugin replaces its provider for the version alone, by provider reference."""


@dataclass(frozen=True)
class Refreshed:
    """A refresh followed the last deployment, so stored inputs may not be the deployed ones."""

    urns: frozenset[str]
    """The resources that it may have changed."""
    deployed: State | None = None
    """State as the last deployment left it, where the backend keeps that."""


@dataclass(frozen=True)
class Evidence:
    """Every mapping is keyed by a resource's URN in state. `build_evidence` makes it."""

    preview: Preview
    state: State | None
    redactor: Redactor
    recipes: Recipes
    mapping: ResourceMapping
    experiments: Experiments
    carried: Mapping[str, Resource]
    """Where no plugin was asked: resources as recipes alone would leave them."""
    upgrading: bool
    """Whether some provider has a version that has not been deployed yet."""
    program_blobs: Mapping[str, str] = field(repr=False)
    """The program's serialized dynamic providers, which events mask."""
    objections: Mapping[str, Objection] = field(default_factory=dict)
    repaired: Mapping[str, str] = field(default_factory=dict)
    """Each resource that the plan changes, with its URN afterwards."""
    rehearsal: Preview | None = None
    """The preview of the repaired state."""
    reads_everything: bool = False
    """True under `--live`, where drift is reported even if no step touches it."""
    refreshed: Refreshed | None = None

    @property
    def trials(self) -> Mapping[str, Trial]:
        return self.experiments.trials

    @cached_property
    def components(self) -> Components:
        """The component packages in state, and the resources that they declare."""
        return Components.of(self.state or State())

    @cached_property
    def moved_providers(self) -> Mapping[str, tuple[str, ...]]:
        """The config keys that name another place, by the program's provider URN."""
        targets = self.mapping.targets.values()
        return {t.urn: t.moved for t in targets if t.moved and t.same_provider}
