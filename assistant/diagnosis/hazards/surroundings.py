"""Hazards that come from a resource's options and its provider."""

from assistant.diagnosis.case import Case


def protected(case: Case) -> str | None:
    """Warn if the step would replace or delete a protected resource."""
    failed = bool({case.key, case.urn} & case.evidence.preview.protected)
    # The engine lets a replacement through once the program drops the option.
    new = case.step.new if case.step and not case.paired else None
    guarded = case.stored is not None and case.stored.protected and (new is None or new.protected)
    if failed or (guarded and case.op in ("replace", "delete")):
        return "it is protected, so this step fails the deployment"
    return None


def target_changed(case: Case) -> str | None:
    """Warn if the provider's config now names another region, account or cluster."""
    moved = case.evidence.moved_providers.get(case.urn) or (case.target and case.target.moved)
    if moved:
        return f"the provider's {', '.join(moved)} differs, so it may target another place"
    return None
