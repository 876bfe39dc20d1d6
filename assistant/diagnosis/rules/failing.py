"""Errors and panics, which come before any diff."""

import re

from assistant.diagnosis.case import Case, Verdict

# Only phrases that are about stored state. Encoder errors also come from a program's bad inputs.
_ABOUT_STATE = re.compile(
    r"is greater than schema version|cannot be downgraded from resource schema"
    r"|unmarshaling \S+ instance state|failed to upgrade resource state|missing expected [\[{]"
    r"|Unable to Read Previously Saved State|Unable to Upgrade Resource State"
    r"|expecting an implementation for version|Missing Upgraded Resource State"
    r"|error calling UpgradeResourceState|PreStateUpgradeHook failed"
    r"|does not apply cleanly|Failed to recover raw state|Failed to parse raw state"
)


def judge(case: Case) -> Verdict | None:
    if case.op != "error":
        return None
    if case.stored is None:
        return Verdict("unexplained", "the provider fails on a resource that is not in state")
    if probe := case.probe:
        if probe.bump.error is not None:
            reason = "the new plugin fails on state and inputs that the old one accepts"
            return Verdict("churn", reason, "probed")
        if not (case.rehearsed and case.key in case.evidence.repaired):
            reason = "the plugin accepts the deployed inputs, and fails on the program's"
            return Verdict("program", reason, "probed")
        return Verdict("churn", "the failure ends once state is repaired", "probed")
    if case.trial:
        reason = "the plugin that state names cannot read it; if another wrote it, use --from"
        return Verdict("unexplained", case.trial.refusal or reason)
    if case.failure and _ABOUT_STATE.search(case.failure.message):
        return Verdict("churn", "the provider cannot read the stored state")
    return Verdict("unexplained", "the error does not say whether state or inputs are at fault")
