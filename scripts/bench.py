"""Times each command against a bare `pulumi preview` of the same stack. See docs/evidence.md."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from benchmarks import dns
from benchmarks.aws import aws
from benchmarks.codemod import codemod
from benchmarks.saved_files import saved_files
from benchmarks.timing import ASSISTANT, against, medians, timed

from assistant.demo.sandbox import Sandbox


def help_time() -> None:
    with tempfile.TemporaryDirectory() as folder:
        sandbox = Sandbox(Path(folder))
        (cost,) = medians(9, {"": lambda: timed([*ASSISTANT, "--help"], (0,), sandbox)}).values()
    print(f"\nassistant --help, median of 9: {cost.seconds:.2f} s{against(cost.seconds, 0.3)}")


def main() -> None:
    every = ["stack", "fleet", "aws", "files", "codemod", "help"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=every, default=every)
    parser.add_argument("--records", type=int, nargs="*", default=[50, 1000])
    parser.add_argument("--no-files", action="store_true", help="skip the saved-file runs")
    parser.add_argument("--runs", type=int, default=3, help="for each median")
    parser.add_argument("--stand-in", action="store_true", help="for the Cloudflare plugins")
    given = parser.parse_args()
    plugins = "a STAND-IN for cloudflare" if given.stand_in else "cloudflare"
    print(
        f"{os.cpu_count()} cores, Python {sys.version.split()[0]}, medians of {given.runs}, "
        f"{plugins} {dns.OLD} to {dns.NEW}"
    )
    for count in given.records if "stack" in given.only else ():
        dns.one_stack(count, given.runs, given.stand_in)
    if "fleet" in given.only:
        dns.fleet(given.runs, given.stand_in)
    if "aws" in given.only and os.environ.get("ASSISTANT_TEST_BRIDGE"):
        aws(given.runs)
    elif "aws" in given.only:
        print("\nAWS is skipped: it needs the bridge, which with_bridge.py builds")
    if "files" in given.only and not given.no_files:
        saved_files(given.runs)
    if "codemod" in given.only:
        codemod()
    if "help" in given.only:
        help_time()


if __name__ == "__main__":
    main()
