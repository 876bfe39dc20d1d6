"""Resources that the program adds, drops or imports."""

from assistant.diagnosis.case import Case, Explanation

_REASONS = {
    "create": "the program has it and state does not",
    "delete": "state has it and the program does not",
    "discard": "the program no longer reads it",
    "import": "the program imports it",
}


def inside_apply(case: Case) -> Explanation | None:
    """Judge a delete that may be planned only because the preview skipped an `apply()`.

    A preview does not run `apply()` on an unknown value, so it misses the resources made there.
    """
    if case.op != "delete":
        return None
    roots = tuple(step.urn for step in case.changing_dependencies(()))
    if case.rehearsed and case.rehearsed.new:
        reason = "the program registers it once the values that it waits for are known"
        return Explanation("cascade", reason, "probed", roots)
    if not (case.false_steps and case.key in case.evidence.mapping.maybe_skipped):
        return None
    if roots:
        return Explanation(
            "cascade", "the program may be waiting for an unknown value", roots=roots
        )
    who = case.component[0] if case.component else "you"
    reason = f"{who} dropped it, or it is created inside `apply()` of a value that is now unknown"
    return Explanation("unexplained", reason)


def judge(case: Case) -> Explanation | None:
    """Answer `program` for a create, a delete or an import."""
    if case.op in _REASONS:
        return Explanation("program", _REASONS[case.op])
    if case.op not in ("same", "read", "update", "replace"):
        return Explanation("unexplained", f"the step `{case.op}` is not known to this tool")
    return None
