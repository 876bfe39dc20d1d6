"""Resources that the program adds, drops or imports."""

from assistant.diagnosis.case import Case, Verdict

_REASONS = {
    "create": "the program has it and state does not",
    "delete": "state has it and the program does not",
    "discard": "the program no longer reads it",
    "import": "the program imports it",
}


def judge(case: Case) -> Verdict | None:
    if case.op in _REASONS:
        return Verdict("program", _REASONS[case.op])
    if case.op not in ("same", "read", "update", "replace"):
        return Verdict("unexplained", f"the step `{case.op}` is new to this tool")
    return None
