"""`make twin`: the twin test on hundreds of cases, on real plugins."""

import argparse
import os
import re
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest

from tests.twin.programs import generate
from tests.twin.running import Result, run_case
from tests.twin.subjects import SUBJECTS

LEAST_EQUAL = 0.95


def attempt(job):
    subject, _, case = job
    with tempfile.TemporaryDirectory(prefix="twin-") as folder:
        try:
            return run_case(subject, case, Path(folder))
        except pytest.skip.Exception as reason:
            return Result("skipped", str(reason))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=320)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="a pattern for names such as time-0.7.2-0.9.1/3")
    options = parser.parse_args()
    jobs = [
        (subject, f"{subject}/{index}", case)
        for subject in SUBJECTS
        for count in [max(1, round(options.cases * subject.share / 100))]
        for index, case in enumerate(generate(subject.kinds, count, f"{options.seed}{subject}"))
        if re.search(options.only, f"{subject}/{index}")
    ]
    verdicts, edits, reasons = Counter(), Counter(), Counter()
    with ProcessPoolExecutor(os.cpu_count(), get_context("spawn")) as pool:
        for (subject, name, case), result in zip(jobs, pool.map(attempt, jobs), strict=True):
            verdicts[str(subject), result.verdict] += 1
            print(name, result.verdict, f"({result.repaired} repaired)", result.why, flush=True)
            if result.verdict not in ("invalid", "skipped"):
                edits.update([*case.edits, *_features(case, result)])
            if result.verdict not in ("equal", "skipped"):
                reasons[result.verdict, re.sub(r"`[^`]*`|\br\d\S*", "…", result.why)] += 1
                print(f"  {case}\n  {result.details}", flush=True)

    total = Counter()
    for (subject, verdict), count in sorted(verdicts.items()):
        print(f"{subject:28} {verdict:12} {count}")
        total[verdict] += count
    print("\nCovered:", ", ".join(f"{name} {count}" for name, count in sorted(edits.items())))
    for (verdict, why), count in reasons.most_common():
        print(f"{count:4} {verdict}: {why}")
    judged = total.total() - total["invalid"] - total["skipped"]
    print(f"\n{judged} cases: {dict(total)}")
    sound = judged and not total["hidden"] and not total["mislabelled"]
    return 0 if sound and total["equal"] + total["same-steps"] >= LEAST_EQUAL * judged else 1


def _features(case, result):
    options = ("inside_apply", "explicit", "ignore_changes", "replace_on_changes", "protect")
    yield from (name for name in options if any(getattr(node, name) for node in case.after))
    yield from ["repaired"] if result.repaired else []
    yield from ["repaired, one preview"] if result.repaired and "once" in result.details else []
    yield from [] if case.rehearsed else ["unrehearsed"]


if __name__ == "__main__":
    sys.exit(main())
