"""Finds stored outputs that the program no longer gets, because the new release renamed them."""

from collections.abc import Iterator

from assistant.diagnosis.outputs import lost_outputs
from assistant.model.evidence import Evidence
from assistant.model.paths import leaves, look_up
from assistant.model.urn import STACK_TYPE
from assistant.model.values import Value, has_unknown, revealed


def lost_values(evidence: Evidence) -> dict[str, frozenset[str]]:
    """Return, for each upgraded resource, the stored output values that the program no longer gets.

    These are values that a stack output or another resource's input had at the last deployment. All
    of them come from state. The preview only shows that they have gone missing.
    """
    stored = evidence.state.by_urn if evidence.state else {}
    before_repair = {after: urn for urn, after in evidence.repaired.items()}
    found: dict[str, frozenset[str]] = {}
    for value, urns in (*_of_stack_outputs(evidence), *_of_inputs(evidence)):
        for urn in (before_repair.get(urn, urn) for urn in urns):
            target = evidence.mapping.targets.get(urn)
            if target and target.bumped:
                parts = {
                    p for p in _texts(stored[urn].outputs) if any(p in t for t in _texts(value))
                }
                found[urn] = found.get(urn, frozenset()) | parts
    return {urn: values for urn, values in found.items() if values}


def _of_stack_outputs(evidence: Evidence) -> Iterator[tuple[Value, tuple[str, ...]]]:
    """Yield the stored value of each lost stack output, with the resources it may come from."""
    entries = evidence.state.resources if evidence.state else ()
    root = next((entry for entry in entries if entry.type == STACK_TYPE), None)
    for path, urns in lost_outputs(evidence).items() if root else ():
        yield look_up(root and root.outputs, path), urns


def _of_inputs(evidence: Evidence) -> Iterator[tuple[Value, tuple[str, ...]]]:
    """Yield the stored value and sources of each input that is unknown though no source changes."""
    preview = evidence.rehearsal or evidence.preview
    stored = evidence.state.by_urn if evidence.state else {}
    for urn, entry in stored.items():
        step = preview.step_for(evidence.repaired.get(urn, urn))
        for name, value in step.inputs.items() if step and not step.quiet else ():
            if has_unknown(value):
                sources = entry.dependencies(name)
                steps = [preview.step_for(evidence.repaired.get(u, u)) for u in sources]
                if all(other and other.quiet for other in steps):
                    yield entry.inputs.get(name), tuple(sources)


def _texts(value: Value) -> set[str]:
    return {item for _, item in leaves([revealed(value)]) if item and isinstance(item, str)}
