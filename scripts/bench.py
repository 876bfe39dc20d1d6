"""Times each command against a bare `pulumi preview` of the same stack. See docs/evidence.md."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from benchmarks import commands
from benchmarks.codemod import codemod
from benchmarks.saved_files import saved_files
from benchmarks.subjects import SUBJECTS
from benchmarks.timing import ASSISTANT, against, medians, timed

from assistant.demo.sandbox import Sandbox


def help_time() -> None:
    with tempfile.TemporaryDirectory() as folder:
        sandbox = Sandbox(Path(folder))
        (cost,) = medians(9, {"": lambda: timed([*ASSISTANT, "--help"], (0,), sandbox)}).values()
    print(f"\nassistant --help, median of 9: {cost.seconds:.2f} s{against(cost.seconds, 0.3)}")


def main() -> None:
    every = ["stack", "fleet", "files", "codemod", "help"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=every, default=every)
    parser.add_argument("--on", nargs="+", choices=SUBJECTS, default=list(SUBJECTS))
    parser.add_argument("--resources", type=int, nargs="+", default=[50, 100, 1000])
    parser.add_argument("--runs", type=int, default=3, help="for each median, up to 50 resources")
    parser.add_argument("--long-runs", type=int, default=1, help="for everything larger")
    given = parser.parse_args()
    print(f"{os.cpu_count()} cores, Python {sys.version.split()[0]}")
    for name in given.on if "stack" in given.only else ():
        costs = {
            count: commands.one_stack(
                SUBJECTS[name], count, given.runs if count <= 50 else given.long_runs
            )
            for count in given.resources
        }
        if {100, 1000} <= costs.keys():
            commands.show_growth(costs[100], costs[1000])
    if "fleet" in given.only:
        commands.fleet(SUBJECTS["vault"], given.long_runs)
    if "files" in given.only:
        saved_files(given.long_runs)
    if "codemod" in given.only:
        codemod()
    if "help" in given.only:
        help_time()


if __name__ == "__main__":
    main()
