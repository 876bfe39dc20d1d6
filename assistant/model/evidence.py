"""The facts from which the cause of each change is worked out.

Besides state and the preview, these are answers from the provider's plugins. The tool starts the
old and the new plugin itself, and asks each what it would do with a stored resource. Two terms
recur. A *bump* is a change of provider version. The *deployed inputs* are the inputs in state
without the provider's defaults: what the program would send if nobody had edited it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from assistant.model.components import Components
from assistant.model.edit import Edit
from assistant.model.objections import Objection
from assistant.model.paths import Path, may_overlap_any, surely_overlaps_any
from assistant.model.preview import Changes, Preview, Step
from assistant.model.recipe import Recipe, Recipes
from assistant.model.redaction import Redactor
from assistant.model.release import Release
from assistant.model.schema import ResourceSchema
from assistant.model.state import Resource, State
from assistant.model.urn import Urn
from assistant.model.values import Properties, without_defaults


class Ternary(Enum):
    """Yes, no, or unknown. A safety check treats unknown as the unsafe answer."""

    YES = auto()
    NO = auto()
    UNKNOWN = auto()


@dataclass(frozen=True, slots=True)
class Answer:
    """A plugin's reply to `Check` and `Diff`: what it would do to a resource, given some inputs."""

    changes: Changes = field(default_factory=dict)
    """The paths that would change, each with whether it forces a replacement."""
    error: str | None = field(default=None, repr=False)
    """The plugin's error, if it failed. It may quote secrets."""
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
        """True if the plugin may change this path. False means that it certainly does not."""
        return may_overlap_any(path, self.changes)

    def surely_shows(self, path: Path) -> bool:
        """True if the plugin certainly changes this path, a part of it, or what contains it."""
        return surely_overlaps_any(path, self.changes)


@dataclass(frozen=True, slots=True)
class Reading:
    """The result of reading one resource from the cloud.

    If it has neither outputs nor an error, the plugin reports that the object does not exist.
    """

    id: str = ""
    outputs: Properties | None = field(default=None, repr=False)
    inputs: Properties | None = field(default=None, repr=False)
    error: str | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class Candidate:
    """A possible repair of one resource, which the new plugin has been asked about."""

    resource: Resource
    """The resource after the edits."""
    edits: tuple[Edit, ...]
    answer: Answer
    """What the new plugin would do to `resource`, given the deployed inputs."""
    complete: bool = False
    """True if the new plugin then plans the changes that the old one did, and no others."""


class Unread(Enum):
    """Why a resource that had to be read from the cloud was not."""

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
    """Why a resource was not read from the cloud, with the words for the report."""

    kind: Unread
    message: str


@dataclass(frozen=True, slots=True)
class LiveObject:
    """A resource as the cloud has it now, read by the new release."""

    outputs: Properties = field(repr=False)
    answer: Answer
    """What the new release would change in it, if the program were unchanged."""
    drifted: tuple[Path, ...] = ()
    """Where the cloud differs from state, although the preview shows no change there."""
    corrected: tuple[Path, ...] = ()
    """The paths to which a recipe moved a stored value, while the cloud has another one there."""
    recorded: tuple[Path, ...] = ()
    """Settings that state lacks and that the repair stores, so that an update keeps them."""


@dataclass(frozen=True, slots=True)
class Trial:
    """What the old and the new plugin said about one resource, and the repair that was found.

    Both plugins get the same stored resource and the same deployed inputs. So whatever only the new
    one wants to change is caused by the upgrade, and not by an edit to the program.
    """

    old: Release
    new: Release
    new_type: str
    baseline: Answer
    """What the old plugin would do: the changes that predate the upgrade.

    Its paths are translated to the new release's property names.
    """
    bump: Answer
    """What the new plugin would do, before any repair."""
    carried: Resource
    """The stored resource, carried over to the new release's property names and types.

    Its inputs are fitted to the new schema. Its outputs have only the edits that recipes ask for.
    """
    deployed: Properties = field(default_factory=dict, repr=False)
    """The deployed inputs, in the new release's names."""
    unmapped_inputs: tuple[Path, ...] = ()
    """Inputs that the new schema lacks. If there is one, the plugins' answers are discarded."""
    candidate: Candidate | None = None
    """The repair that passed every check, if the resource needs one and one was found."""
    refusal: str | None = None
    """Why there is no repair."""
    recipes: tuple[Recipe, ...] = ()
    carrying: tuple[Edit, ...] = ()
    """The edits that turn the stored resource into `carried`."""
    old_plugin_on_program: Answer | None = None
    """What the old plugin would do with the program's present inputs."""
    changed_defaults: tuple[Path, ...] = ()
    """Inputs that seem edited, but where each value may just be its release's default."""
    from_config: tuple[Path, ...] = ()
    """What the new plugin also updates once it has the program's edits to the provider's config."""
    unsettable: tuple[Path, ...] = ()
    """Changed paths whose stored value a program cannot set to keep it, such as a digest."""
    schema: ResourceSchema | None = field(default=None, repr=False, compare=False)
    best: Candidate | None = field(default=None, repr=False, compare=False)
    """The best repair that the search found, even if it was refused. A live read starts from it."""
    live: LiveObject | None = None
    read_problem: ReadProblem | None = None

    @property
    def bumped(self) -> bool:
        """True if the provider's version changes."""
        return self.old != self.new

    @property
    def sent(self) -> Properties:
        """The deployed inputs after the new plugin's `Check`, without its defaults."""
        return dict(without_defaults(self.bump.checked or self.deployed))

    @property
    def void(self) -> bool:
        """True if the two answers cannot be compared, and so prove nothing.

        That is so if the old plugin failed, or the new one hung, rejected the inputs or lacks one
        of them.
        """
        failed = self.baseline.error is not None or self.bump.unanswered
        return failed or bool(self.unmapped_inputs) or self.bump.rejected_inputs

    @property
    def quiet_recipe(self) -> Recipe | None:
        """The recipe, if any, that asks for a repair although the preview shows no change."""
        found = (recipe for recipe in self.recipes if recipe.even_if_quiet)
        return next(found, None) if self.candidate or self.refusal else None

    @property
    def outcome(self) -> Answer:
        """What the new plugin would do after the repair, or without one if there is none."""
        return self.candidate.answer if self.candidate else self.bump


@dataclass(frozen=True, slots=True)
class Target:
    """The provider that the program now uses for a resource, compared with the one in state."""

    entry: Resource
    """The provider's entry in state."""
    old: Release
    new: Release
    urn: str
    """The provider's URN in the program. `config` is its config there."""
    config: Properties = field(default_factory=dict, repr=False)
    changed: tuple[str, ...] = ()
    """The config keys that differ from state, or may because they are secret or unknown."""
    moved: tuple[str, ...] = ()
    """Config keys that now name another region, account or cluster."""
    replaced: bool = False
    """Whether the engine replaces the provider, and so all its resources."""
    same_provider: bool = True
    """False where the resource moves to another provider, not just to another version."""

    @property
    def bumped(self) -> bool:
        """True if the provider's version changes."""
        return self.old != self.new


@dataclass(frozen=True)
class Pairing:
    """Planned deletes matched with planned creates that may be the same object under a new type.

    Each mapping goes from the URN in state to the URN, or URNs, in the program.
    """

    renamed: Mapping[str, str] = field(default_factory=dict)
    """Resources whose new type an alias, a recipe or `--rename` links to the old one."""
    moved: Mapping[str, str] = field(default_factory=dict)
    """Resources whose URN changes only because it contains the type of a renamed ancestor."""
    alike: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Creates with the same name and parent as the delete, but with nothing to link the types."""
    ambiguous: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Deletes that match several creates, or that share their match with another delete."""

    @property
    def pairs(self) -> dict[str, str]:
        return {**self.renamed, **self.moved}


@dataclass(frozen=True, slots=True)
class ComponentPackage:
    """The deployed and the new version of a component package, whose plugin creates resources."""

    old: str
    new: str | None
    """None if neither the preview nor the project names the version."""


@dataclass(frozen=True)
class ResourceMapping:
    """For each resource in state: its provider, URN and step in the program.

    Keyed by stored URN.
    """

    targets: Mapping[str, Target] = field(default_factory=dict)
    pairing: Pairing = field(default_factory=Pairing)
    program_urns: Mapping[str, str] = field(default_factory=dict)
    """The program's URN, where it is known or presumed to be another."""
    steps: Mapping[str, Step] = field(default_factory=dict)
    """Each resource's own step, or the create that it is paired with."""
    maybe_skipped: frozenset[str] = frozenset()
    """Planned deletes that may not be real: the preview skips an `apply()` that may create them."""
    component_packages: Mapping[str, ComponentPackage] = field(default_factory=dict)

    def type_of(self, entry: Resource) -> str:
        """Return the type that the program gives this stored resource."""
        return Urn.parse(self.program_urns.get(entry.urn, entry.urn)).type

    @property
    def upgrades(self) -> list[tuple[str, str, str]]:
        """Each package whose version changes, as (name, old version, new version)."""
        targets = self.targets.values()
        bumps = {(t.new.package, t.old.version, t.new.version) for t in targets if t.bumped}
        packages = self.component_packages.items()
        return sorted(bumps | {(name, p.old, p.new) for name, p in packages if p.new})


@dataclass(frozen=True)
class Experiments:
    """Everything that the plugins were asked about one stack. `trials` is keyed by stored URN."""

    trials: Mapping[str, Trial] = field(default_factory=dict)
    replaces_provider: Mapping[str, Ternary] = field(default_factory=dict)
    """By provider reference: whether the change of version alone replaces the provider."""


@dataclass(frozen=True)
class Refreshed:
    """Says that a refresh ran after the last deployment, and may have rewritten stored inputs."""

    urns: frozenset[str]
    """The resources that it may have changed."""
    deployed: State | None = None
    """State as the last deployment left it, where the backend keeps that."""


@dataclass(frozen=True)
class Evidence:
    """All that is known about one stack's preview. `build_evidence` makes it.

    Every mapping is keyed by the resource's URN in state.
    """

    preview: Preview
    state: State | None
    redactor: Redactor
    recipes: Recipes
    mapping: ResourceMapping
    experiments: Experiments
    carried: Mapping[str, Resource]
    """For resources without a trial: the stored resource after the recipes' edits."""
    upgrading: bool
    """Whether some provider has a version that has not been deployed yet."""
    program_blobs: Mapping[str, str] = field(repr=False)
    """The serialized code of the program's dynamic providers, which events mask as a secret."""
    objections: Mapping[str, Objection] = field(default_factory=dict)
    """Why no repair is offered, for each resource that would need one."""
    repaired: Mapping[str, str] = field(default_factory=dict)
    """Each resource that the plan changes, with its URN afterwards."""
    rehearsal: Preview | None = None
    """The preview of a private copy of the stack that holds the repaired state."""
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
        """By the program's provider URN: the keys that name another region, account or cluster."""
        targets = self.mapping.targets.values()
        return {t.urn: t.moved for t in targets if t.moved and t.same_provider}
