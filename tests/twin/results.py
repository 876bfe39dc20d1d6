"""How a generated case ended, and the summary of many."""

from collections import Counter
from dataclasses import dataclass, field

FAULTS = ("harm", "unsteady", "crashed", "hidden", "mislabelled")
"""The verdicts that fail a run."""
NOT_JUDGED = ("invalid", "skipped")


@dataclass
class Result:
    verdict: str
    """From the oracle: `safe` (exit 0, and `up` did only the user's edit); `harm`; `unsteady` (a
    second run disagrees); `exit 1` or `exit 3`; `crashed`.

    From comparing previews: `equal`; `same-steps` (more properties are listed); `more` (steps are
    left); `provider` (an unrepaired resource has a milder step); `hidden`; `mislabelled`.

    From both: `invalid` (the program or the edit fails with no upgrade), or `skipped`."""
    reasons: list = field(default_factory=list)
    repaired: int = 0
    covered: list = field(default_factory=list)
    """The kinds of edit and other features that the case had."""
    details: dict = field(default_factory=dict)
    subject: str = ""
    seed: int = 0

    def ending(self, verdict, *reasons):
        self.verdict, self.reasons = verdict, list(dict.fromkeys(reasons))
        return self

    def line(self):
        reasons = "; ".join(self.reasons)
        return f"{self.seed} {self.subject}: {self.verdict} ({self.repaired} repaired) {reasons}"

    def in_full(self):
        parts = (f"--- {name}\n{str(text).rstrip()}" for name, text in self.details.items() if text)
        return "\n".join([self.line(), *parts])


def summary(results):
    judged = [result for result in results if result.verdict not in NOT_JUDGED]
    verdicts = Counter((result.subject, result.verdict) for result in results)
    covered = Counter(name for result in judged for name in set(result.covered))
    covered["repaired"] = sum(bool(result.repaired) for result in judged)
    reasons = Counter((r.verdict, reason[:150]) for r in results for reason in r.reasons)
    faulty = sorted(result.seed for result in results if result.verdict in FAULTS)
    return "\n".join(
        [
            *(f"{count:4} {verdict}: {why}" for (verdict, why), count in reasons.most_common()),
            "\nCovered: " + ", ".join(f"{n} {count}" for n, count in sorted(covered.items())),
            "",
            *(f"{name:28} {verdict:20} {n:4}" for (name, verdict), n in sorted(verdicts.items())),
            f"\n{len(judged)} cases judged, {len(faulty)} with a fault: {faulty}",
        ]
    )
