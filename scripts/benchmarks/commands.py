"""Times the commands on one upgrade: for one stack, as it grows, and for twenty."""

import time
from concurrent.futures import ThreadPoolExecutor
from typing import Final

from assistant.demo.sandbox import Sandbox
from benchmarks.subjects import Subject
from benchmarks.timing import (
    ASSISTANT,
    MOST_GROWTH,
    Cost,
    against,
    bare_preview,
    medians,
    show_ratio,
    timed,
)

TARGETS: Final = {
    50: {"forecast": 0.9, "check": 2.0, "repair": 3.0, "check, no bump": 1.2},
    1000: {"forecast": 0.35, "check": 1.8, "repair": 2.6, "check, no bump": 1.2},
}
STACKS, AT_ONCE, FLEET_TARGET = 20, 4, 1.3
_BEFORE_A_REPAIR: Final = (0, 1, 255)
"""A preview's exit codes. Protected records fail it, though it runs to its end."""


def one_stack(subject: Subject, count: int, runs: int) -> dict[str, Cost]:
    """Print and return what each command costs on a stack of `count` resources."""
    with subject.bumped(count, "dev") as sandbox:

        def run(*command: str, code: int = 3) -> Cost:
            return timed([*ASSISTANT, *command, "-s", "dev"], (code,), sandbox)

        def check_and_undo() -> Cost:
            cost = run("check", code=0)
            run("rollback", "--yes", code=0)
            return cost

        forecast = ("forecast", f"{subject.provider}@{subject.new}")
        first_check = run("check") if count <= min(TARGETS) else None
        if not first_check:
            run(*forecast)  # The later runs take their schemas from the cache.
        costs = medians(
            runs,
            {
                "bare": lambda: bare_preview(sandbox, codes=_BEFORE_A_REPAIR),
                "forecast": lambda: run(*forecast),
                "check": lambda: run("check"),
                "repair": lambda: run("repair", "--yes", code=0),
                "bare, no bump": lambda: bare_preview(sandbox),
                "drift": lambda: run("drift", code=0),
                "check, no bump": check_and_undo,
            },
        )
    bare, quiet = costs.pop("bare"), costs.pop("bare, no bump")
    print(
        f"\n{count:,} resources, {subject.provider} {subject.old} to {subject.new}, on "
        f"{subject.title}, {runs} run(s): bare preview {bare.seconds:.1f} s; "
        f"after the repair {quiet.seconds:.1f} s"
    )
    for name, cost in costs.items():
        preview = quiet if name in ("check, no bump", "drift") else bare
        show_ratio(name, cost, preview, TARGETS.get(count, {}).get(name))
    print(f"  repair's steps: {costs['repair'].steps_text}")
    if first_check:
        extra = first_check.seconds - costs["check"].seconds
        print(f"  the first check, with no schema cached: {extra:+.1f} s{against(extra, 10)}")
    return costs


def show_growth(small: dict[str, Cost], large: dict[str, Cost]) -> None:
    print("\n  From 100 to 1,000 resources")
    for name, cost in large.items():
        show_ratio(name, cost, small[name], MOST_GROWTH)


def fleet(subject: Subject, runs: int) -> None:
    """Time `check --all` as a pipeline runs it on most days: with no bump."""
    names = [f"s{number}" for number in range(STACKS)]
    every = ("--all", "--parallel", str(AT_ONCE))
    with subject.deployed(50, *names) as sandbox:
        bare, check = medians(
            runs,
            {
                "bare": lambda: _previews(sandbox, names),
                "check": lambda: timed([*ASSISTANT, "check", *every], (0,), sandbox),
            },
        ).values()
    print(
        f"\n{STACKS} stacks of 50 on {subject.title}, {AT_ONCE} at once, with no bump, "
        f"{runs} run(s): bare previews {bare.seconds:.1f} s"
    )
    show_ratio("check --all", check, bare, FLEET_TARGET)


def _previews(sandbox: Sandbox, stacks: list[str]) -> Cost:
    started = time.perf_counter()
    with ThreadPoolExecutor(AT_ONCE) as executor:
        list(executor.map(lambda stack: bare_preview(sandbox, stack), stacks))
    return Cost(time.perf_counter() - started)
