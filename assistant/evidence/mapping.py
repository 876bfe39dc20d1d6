"""What the program makes of each resource in state: its type and its provider, never its values."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from assistant.evidence.renames import named_by_user, pair
from assistant.evidence.targets import find_targets
from assistant.model.evidence import Pairing, Target
from assistant.model.preview import Preview, Step
from assistant.model.recipe import Recipe
from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.model.state import Resource, State
from assistant.model.urn import PROVIDER_PREFIX, Urn, package_of
from assistant.repairs.retype import new_urns
from assistant.workflows.options import Options


@dataclass(frozen=True)
class ResourceMapping:
    targets: Mapping[str, Target] = field(default_factory=dict)
    pairing: Pairing = field(default_factory=Pairing)
    program_urns: Mapping[str, str] = field(default_factory=dict)
    steps: Mapping[str, Step] = field(default_factory=dict)
    """Each resource's own step, or the create that it is paired with."""

    def type_of(self, entry: Resource) -> str:
        return Urn.parse(self.program_urns.get(entry.urn, entry.urn)).type

    def outline(self) -> object:
        """What a repair depends on."""
        releases = {urn: (target.urn, target.new) for urn, target in self.targets.items()}
        return releases, self.program_urns, self.pairing.pairs


@dataclass
class IntentReader:
    state: State
    preview: Preview
    options: Options
    recipes: Sequence[Recipe]
    schema_of: Callable[[Release], PackageSchema]
    declared: Callable[[], Sequence[Release]]
    """Asked only when the preview does not say which release the program uses."""
    later: dict[str, Step] = field(default_factory=dict)
    """Steps from a rehearsal, for resources that the preview did not reach."""
    later_creates: dict[str, Step] = field(default_factory=dict)

    def learn(self, rehearsal: Preview, urns_after: Mapping[str, str]) -> None:
        self.later_creates |= {s.urn: s for steps in rehearsal.creates.values() for s in steps}
        for urn in self.preview.unreached(self.state):
            # A create under the stored URN means that a presumed rename was wrong.
            step = rehearsal.steps.get(urn) or rehearsal.step_for(urns_after.get(urn, urn))
            if step:
                self.later[urn] = replace(step, op="same") if step.op == "create" else step
                self.later_creates.pop(urn, None)

    def read(self) -> ResourceMapping:
        seen = {urn: self.preview.step_for(urn) or self.later.get(urn) for urn in self.state.by_urn}
        steps = {urn: step for urn, step in seen.items() if step}
        creates = {s.urn: s for found in self.preview.creates.values() for s in found}
        creates = {**self.later_creates, **creates}
        # A preview that stops early plans no deletes, and the create may be the step that failed.
        gone = [e for urn, e in self.state.by_urn.items() if urn not in steps or not steps[urn].new]
        failed = {f.urn for f in self.preview.failures if f.urn.count("::") >= 3} - {
            *self.state.by_urn
        }
        targets = self._targets({urn: step for urn, step in steps.items() if step.new}, gone)
        candidates = {Urn.parse(urn).type for urn in (*creates, *failed)}
        pairing = pair(
            gone, [*creates, *failed], lambda e: self._successors(e, targets, candidates)
        )

        program_urns = {
            urn: step.urn for urn, step in steps.items() if step.new and step.urn != urn
        }
        program_urns |= pairing.pairs
        steps |= {urn: creates[new] for urn, new in pairing.pairs.items() if new in creates}
        # Whether a failing resource has an alias is not known until a preview gets past it.
        pairing = replace(
            pairing,
            renamed={urn: new for urn, new in pairing.renamed.items() if new in creates},
            moved={urn: new for urn, new in pairing.moved.items() if new in creates},
            alike={urn: found for urn, found in pairing.alike.items() if urn in steps},
        )
        final = self._targets(steps, ())
        # These keep their target so that their findings can draw on the new release's recipes.
        kept = {urn: targets[urn] for urn in steps if urn in targets and not steps[urn].new}
        presumed = self._presumed_types(steps, program_urns, final)
        program_urns = new_urns(self.state, presumed) | program_urns
        return ResourceMapping(kept | final, pairing, program_urns, steps)

    def _targets(self, steps: Mapping[str, Step], wanted: Sequence[Resource]) -> dict[str, Target]:
        preview = self.preview
        providers = {
            u: s for u, s in self.later_creates.items() if s.type.startswith(PROVIDER_PREFIX)
        }
        if providers:
            preview = replace(preview, steps={**providers, **preview.steps})
        written_by = self.options.written_by
        targets = find_targets(self.state, preview, steps, (), written_by)
        unseen = (e for e in self.state.by_urn.values() if e.urn not in steps)
        if any(e.is_managed and e.urn not in targets for e in unseen) and self.preview.failures:
            return find_targets(self.state, preview, steps, self.declared(), written_by)
        for entry in wanted:
            if entry.is_managed and entry.urn not in targets:
                targets |= self._by_new_resources(entry, preview)
        return targets

    def _by_new_resources(self, entry: Resource, preview: Preview) -> dict[str, Target]:
        """Where every resource of a provider is renamed, only the creates name the new release."""
        package = package_of(entry.type)
        for token, steps in preview.creates.items():
            if package_of(token) == package and not token.startswith(PROVIDER_PREFIX):
                sample = {entry.urn: steps[0]}
                return find_targets(self.state, preview, sample, (), self.options.written_by)
        return {}

    def _successors(
        self, entry: Resource, targets: Mapping[str, Target], candidates: Collection[str]
    ) -> list[str]:
        if entry.is_managed:
            candidates = [t for t in candidates if package_of(t) == package_of(entry.type)]
        if chosen := named_by_user(self.options.renames, entry.type, candidates):
            return chosen
        target = targets.get(entry.urn)
        if target is None:
            return []
        named = [
            recipe.successor
            for recipe in self.recipes
            if recipe.successor and recipe.covers(entry.type, target.old, target.new)
        ]
        return named or list(self.schema_of(target.new).successors(entry.type))

    def _presumed_types(
        self, steps: Mapping[str, Step], known: Mapping[str, str], targets: Mapping[str, Target]
    ) -> dict[str, str]:
        """An unreached resource is taken to go as its peers did. A rehearsal tests that."""
        results: dict[str, Counter[str]] = {}
        for urn, entry in self.state.by_urn.items():
            if urn in known or (urn in steps and steps[urn].new):
                results.setdefault(entry.type, Counter())[Urn.parse(known.get(urn, urn)).type] += 1
        presumed = {}
        for urn, target in targets.items():
            entry = self.state.by_urn[urn]
            if urn in steps or urn in known or not target.bumped:
                continue
            if entry.type in results:
                presumed[urn] = results[entry.type].most_common(1)[0][0]
            elif (schema := self.schema_of(target.new)).resource(entry.type) is None:
                successors = self._successors(entry, targets, schema.tokens)
                presumed[urn] = successors[0] if len(successors) == 1 else entry.type
        return {urn: new for urn, new in presumed.items() if new != self.state.by_urn[urn].type}
