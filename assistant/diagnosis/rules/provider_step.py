"""A provider's own step, and the replacements that it forces on its resources."""

from assistant.diagnosis.case import Case, Verdict
from assistant.evidence.targets import config_likeness
from assistant.model.paths import Path, look_up
from assistant.model.urn import provider_urn
from assistant.model.values import Likeness


def config(case: Case, path: Path) -> Verdict | None:
    if not (case.stored and case.stored.is_provider and case.step):
        return None
    old, new = look_up(case.stored.inputs, path), look_up(case.step.inputs, path)
    likeness = config_likeness(old, new)
    if likeness is Likeness.UNKNOWN:
        return None
    if not path or path[0] in ("version", "__internal"):
        return Verdict("provider-change", "the new release asks to replace the provider")
    if likeness is Likeness.EQUAL:
        return Verdict("churn", "the provider reports a change to config that is equal")
    if old is None and case.step.new and case.stored.release != case.step.new.release:
        return Verdict("unexplained", "this config is new, and may or may not name the same place")
    return Verdict("program", "the provider's config differs from the stored one")


def replaced(case: Case, path: Path) -> Verdict | None:
    if not case.step or case.step.diffed or case.op != "replace" or path not in ((), ("provider",)):
        return None
    urn = provider_urn(case.step.provider)
    provider = case.evidence.preview.steps.get(urn)
    if case.target and not case.target.same_provider and path:
        return Verdict("program", "the program gives it another provider")
    # A cascade does not fail a check, so it needs a root that is reported.
    shown = provider is not None and provider.op == "replace"
    if shown or (case.target and case.target.same_provider and case.target.replaced):
        return Verdict("cascade", "its provider is replaced", roots=(urn,))
    if path:
        return Verdict("unexplained", "its provider is replaced, and the events do not say why")
    return None
