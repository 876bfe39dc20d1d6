"""A delete and a create that are, or may be, one object."""

from assistant.diagnosis.case import Case, Explanation
from assistant.diagnosis.successors import recipes_with_steps
from assistant.model.urn import Urn, short_type


def paired(case: Case) -> Explanation | None:
    """Judge a delete and a create whose types an alias, a recipe or `--rename` links."""
    pairing = case.evidence.mapping.pairing
    if case.stored and case.key in pairing.renamed:
        types = f"{short_type(case.stored.type)} to {short_type(case.type)}"
        if any(recipe.steps for recipe in case.recipes):
            return Explanation(
                "provider-change", f"{types} is no rename: the new type must be imported"
            )
        return Explanation("renamed", f"one object changes its type from {types}", case.strength)
    if case.stored and case.key in pairing.moved:
        parent = pairing.renamed.get(case.stored.parent) or pairing.moved[case.stored.parent]
        return Explanation("cascade", "its URN holds the type of a renamed parent", roots=(parent,))
    return None


def unpaired(case: Case) -> Explanation | None:
    """A delete that may be a rename, though nothing confirms it."""
    pairing = case.evidence.mapping.pairing
    if candidates := pairing.ambiguous.get(case.key):
        return Explanation("unexplained", f"a rename to {_types(candidates)} is ambiguous")
    if case.op == "delete" and recipes_with_steps(case):
        return Explanation(
            "provider-change", "the type is gone, and this step would delete the object"
        )
    # Inside an upgraded component package, the package is what swaps one child for another.
    if (candidates := pairing.alike.get(case.key)) and case.component is None:
        # If the provider is not upgraded, the user most likely swapped one resource for another.
        cause = "unexplained" if case.bumped else "program"
        return Explanation(
            cause, f"{_types(candidates)} is created with its name, but is not a known rename"
        )
    return None


def _types(urns: tuple[str, ...]) -> str:
    return " or ".join(short_type(Urn.parse(urn).type) for urn in urns)
