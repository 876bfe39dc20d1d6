"""Works out which type, URN and provider the program gives each resource in state.

It never looks at the program's values.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from assistant.evidence.components import component_packages
from assistant.evidence.renames import named_by_user, pair
from assistant.evidence.targets import find_targets
from assistant.model.evidence import Evidence, Pairing, ResourceMapping, Target
from assistant.model.failures import is_about_a_resource
from assistant.model.preview import Preview, Step
from assistant.model.recipe import Recipes
from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.model.state import Resource, State
from assistant.model.urn import PROVIDER_PREFIX, Urn, package_of
from assistant.repairs.retype import new_urns
from assistant.schemas.moves import Moves


@dataclass(frozen=True)
class Knowledge:
    """What is known besides state and previews: recipes, flags and schemas.

    The two functions can be slow, and are called only when needed.
    """

    recipes: Recipes
    renames: Mapping[str, str] = field(default_factory=dict)
    written_by: Mapping[str, str] = field(default_factory=dict)
    schema_of: Callable[[Release], PackageSchema] = lambda release: PackageSchema({})
    declared: Callable[[], Sequence[Release]] = list
    """Returns the provider releases that the program uses, for where the preview does not say."""
    writers: Mapping[str, str] = field(default_factory=dict)
    """By URN, the version that wrote a resource whose provider now names a later one."""


@dataclass(frozen=True)
class LaterSteps:
    """The steps that rehearsals showed for resources which the first preview did not register."""

    own: Mapping[str, Step] = field(default_factory=dict)
    """Each such resource's step, by its URN in state."""
    doubtful: frozenset[str] = frozenset()
    """The deletes in `own` that may be planned only because the rehearsal skipped an `apply()`."""
    others: Mapping[str, Step] = field(default_factory=dict)
    """Creates and providers' steps, by the program's URN."""

    def after(self, evidence: Evidence, state: State, rehearsal: Preview) -> "LaterSteps":
        """Add the steps of one more rehearsal. `evidence` is what its repair was built from."""
        preview, urns_after = evidence.preview, evidence.repaired
        own, doubtful = dict(self.own), set(self.doubtful)
        others = dict(self.others) | {
            urn: step
            for urn, step in rehearsal.steps.items()
            if step.op == "create" or (step.new and step.type.startswith(PROVIDER_PREFIX))
        }
        for urn, entry in state.by_urn.items():
            shown = preview.step_for(urn)
            # A create under the stored URN means that a presumed rename was wrong.
            step = rehearsal.steps.get(urn) or rehearsal.step_for(urns_after.get(urn, urn))
            # A create that is paired with this resource stays its step, even if the rehearsal shows
            # no change.
            is_known = (shown and shown.new) or urn in evidence.mapping.pairing.pairs
            if step is None or is_known or entry.is_provider:
                continue
            if step.new or not rehearsal.leaves_unknowns:
                own[urn] = replace(step, op="same") if step.op == "create" else step
                doubtful.discard(urn)
                others.pop(urn, None)
            elif urn not in own:
                own[urn] = step
                doubtful.add(urn)
        return LaterSteps(own, frozenset(doubtful), others)


def map_resources(
    state: State, preview: Preview, knowledge: Knowledge, later: LaterSteps | None = None
) -> ResourceMapping:
    """Match each resource in state with its step, its provider and its URN in the program."""
    later = later or LaterSteps()
    seen = {urn: s for urn in state.by_urn if (s := later.own.get(urn) or preview.step_for(urn))}
    registered = {urn: step for urn, step in seen.items() if step.new}
    shown = replace(preview, steps={**later.others, **preview.steps})
    creates = {step.urn: step for found in shown.creates.values() for step in found}
    # A preview that stops early plans no deletes, and the create may be the step that failed.
    gone = [entry for urn, entry in state.by_urn.items() if urn not in registered]
    failed = {f.urn for f in preview.failures if is_about_a_resource(f)} - state.by_urn.keys()
    guessed = _targets(state, shown, knowledge, registered, gone)
    types = {Urn.parse(urn).type for urn in (*creates, *failed)}
    found = pair(gone, [*creates, *failed], lambda e: _linked(e, guessed, types, knowledge))
    # Whether a failing resource has an alias is not known until a preview gets past it.
    pairing = Pairing(
        {urn: new for urn, new in found.renamed.items() if new in creates},
        {urn: new for urn, new in found.moved.items() if new in creates},
        {urn: urns for urn, urns in found.alike.items() if urn in seen},
        found.ambiguous,
    )
    known = {urn: step.urn for urn, step in registered.items() if step.urn != urn} | found.pairs
    suspects = later.doubtful | (
        seen.keys() - later.own.keys() if preview.leaves_unknowns else set()
    )
    taken = {*found.pairs, *pairing.alike, *pairing.ambiguous}
    skipped = frozenset(urn for urn in suspects - taken if seen[urn].op == "delete")
    steps = {urn: step for urn, step in seen.items() if urn not in skipped}
    steps |= {urn: creates[new] for urn, new in pairing.pairs.items()}
    targets = _targets(state, shown, knowledge, steps, ())
    presumed = _presumed_types(state, steps, known, targets, knowledge)
    # These keep their target so that their findings can draw on the new release's recipes.
    deleted = {urn: guessed[urn] for urn in seen.keys() - registered.keys() if urn in guessed}
    schemas = {
        t.new.package: partial(knowledge.schema_of, t.new) for t in targets.values() if t.bumped
    }
    return ResourceMapping(
        deleted | targets,
        pairing,
        new_urns(state, presumed) | known,
        steps,
        skipped,
        component_packages(state, shown, knowledge.declared, schemas),
    )


def map_bump(state: State, targets: Mapping[str, Target], knowledge: Knowledge) -> ResourceMapping:
    """Predict the mapping without a preview, for a program that changes only its provider version.

    A resource keeps its type, unless the new release lacks it.
    """
    retyped, unaliased = {}, []
    for urn, target in targets.items():
        entry = state.by_urn[urn]
        if target.bumped and (token := _type_after(entry, target, knowledge)) != entry.type:
            retyped[urn] = token
            # An SDK sends the aliases that its schema declares. Without a schema, that is presumed.
            schema = knowledge.schema_of(target.new).resource(token)
            unaliased += [urn] if schema and entry.type not in schema.aliases else []
    urns = new_urns(state, retyped)
    return ResourceMapping(targets, Pairing({urn: urns[urn] for urn in unaliased}), urns)


def _targets(
    state: State,
    preview: Preview,
    knowledge: Knowledge,
    steps: Mapping[str, Step],
    wanted: Sequence[Resource],
) -> dict[str, Target]:
    """Find the provider that the program gives each resource.

    A resource in `wanted` has no step. It gets the provider of a create from the same package.
    """

    def found(steps: Mapping[str, Step], declared: Sequence[Release] = ()) -> dict[str, Target]:
        recipes = knowledge.recipes
        targets = find_targets(state, preview, steps, recipes, declared, knowledge.written_by)
        return targets | {
            urn: replace(targets[urn], old=targets[urn].old.at(version))
            for urn, version in knowledge.writers.items()
            if urn in targets
        }

    targets = found(steps)
    unseen = (entry for entry in state.by_urn.values() if entry.urn not in steps)
    if preview.failures and any(e.is_managed and e.urn not in targets for e in unseen):
        return found(steps, knowledge.declared())
    # Where every resource of a provider is renamed, only the creates name the new release.
    samples = {package_of(t): s[0] for t, s in preview.creates.items() if s[0].provider}
    for entry in wanted:
        if entry.is_managed and entry.urn not in targets and package_of(entry.type) in samples:
            targets = found({entry.urn: samples[package_of(entry.type)]}) | targets
    return targets


def _linked(
    entry: Resource, targets: Mapping[str, Target], types: Collection[str], knowledge: Knowledge
) -> Sequence[str]:
    """The types that the user, a recipe or a schema's aliases link this resource's type to."""
    if entry.is_managed:
        types = [token for token in types if package_of(token) == package_of(entry.type)]
    target = targets.get(entry.urn)
    if (chosen := named_by_user(knowledge.renames, entry.type, types)) or not (target and types):
        return chosen
    return _successors(entry, target, knowledge)


def _successors(entry: Resource, target: Target, knowledge: Knowledge) -> Sequence[str]:
    """Return the new types that recipes, or else the new schema's aliases, give this resource."""
    named = knowledge.recipes.successors(entry.type, target.old, target.new)
    if named:
        return named
    schema = knowledge.schema_of(target.new)
    claimants = schema.successors(entry.type)
    # Where several types declare the alias, choose as the codemod does.
    heir = Moves(PackageSchema({}), schema).resource(entry.type) if len(claimants) > 1 else None
    return [heir] if heir else claimants


def _type_after(entry: Resource, target: Target, knowledge: Knowledge) -> str:
    """Return the resource's own type or, if the new release lacks that, its only successor."""
    schema = knowledge.schema_of(target.new)
    recipes = knowledge.recipes.matching(entry, target.old, target.new)
    if schema.resource(entry.type) or any(recipe.steps for recipe in recipes):
        return entry.type
    chosen = named_by_user(knowledge.renames, entry.type, schema.tokens)
    found = chosen or _successors(entry, target, knowledge)
    return found[0] if len(found) == 1 else entry.type


def _presumed_types(
    state: State,
    steps: Mapping[str, Step],
    known: Mapping[str, str],
    targets: Mapping[str, Target],
    knowledge: Knowledge,
) -> dict[str, str]:
    """Guess the new type of each unreached resource: the most common among others of its old type.

    A rehearsal tests the guess.
    """
    new_types: dict[str, Counter[str]] = {}
    for urn, entry in state.by_urn.items():
        if urn in known or (urn in steps and steps[urn].new):
            new_types.setdefault(entry.type, Counter())[Urn.parse(known.get(urn, urn)).type] += 1
    presumed = {}
    for urn, target in targets.items():
        entry = state.by_urn[urn]
        if urn in steps or urn in known or not target.bumped:
            continue
        peers = new_types.get(entry.type)
        token = peers.most_common(1)[0][0] if peers else _type_after(entry, target, knowledge)
        if token != entry.type:
            presumed[urn] = token
    return presumed
