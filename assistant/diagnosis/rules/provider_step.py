"""A provider's own step, and the replacements that it forces on its resources."""

from assistant.diagnosis.case import Case, Explanation
from assistant.model.comparison import Likeness
from assistant.model.evidence import Evidence
from assistant.model.paths import Path, look_up
from assistant.model.provider_config import BOOKKEEPING, config_likeness
from assistant.model.state import Resource
from assistant.model.urn import provider_urn


def config(case: Case, path: Path) -> Explanation | None:
    """Judge a change to one key of a provider's own config."""
    if not (case.stored and case.stored.is_provider and case.step):
        return None
    old, new = look_up(case.stored.inputs, path), look_up(case.step.inputs, path)
    likeness = config_likeness(old, new)
    if likeness is Likeness.UNKNOWN:
        return None
    bumped = case.step.new is not None and case.stored.release != case.step.new.release
    if not path and not bumped:
        return Explanation("unexplained", "the provider is replaced, and no config says why")
    if not path or path[0] in BOOKKEEPING:
        return Explanation("churn", "the new release replaces the provider for its version alone")
    if likeness is Likeness.EQUAL:
        return Explanation("churn", "the provider reports a change to config that is equal")
    if likeness is Likeness.MASKED and not case.step.diffed:
        return Explanation("unexplained", "this config is a masked secret, which may have changed")
    own = any(
        key.absence_counts and path[0] in key.names for key in case.evidence.recipes.target_keys
    )
    if old is None and bumped and not own and not is_new_name(case.evidence, case.stored, path):
        return Explanation(
            "unexplained", "this config is new, and may point at another region or account"
        )
    return Explanation("program", "the provider's config differs from the stored one")


def is_new_name(evidence: Evidence, provider: Resource, path: Path) -> bool:
    """Whether state has this config under another of its names."""
    keys = (key for key in evidence.recipes.target_keys if path[0] in key.names)
    return any(name in provider.inputs for key in keys for name in key.names if name != path[0])


def replaced(case: Case, path: Path) -> Explanation | None:
    """Judge a resource that is replaced because its provider is replaced, or is another one."""
    if not case.step or case.step.diffed or case.op != "replace" or path not in ((), ("provider",)):
        return None
    urn = provider_urn(case.step.provider)
    provider = case.evidence.preview.steps.get(urn)
    if case.target and not case.target.same_provider and path:
        return Explanation("program", "the program gives it another provider")
    # `cascade` does not fail a check, so use it only if the provider's own step is reported.
    shown = provider is not None and provider.op == "replace"
    if shown or (case.target and case.target.same_provider and case.target.replaced):
        return Explanation("cascade", "its provider is replaced", roots=(urn,))
    if path:
        return Explanation("unexplained", "its provider is replaced, and the events do not say why")
    return None
