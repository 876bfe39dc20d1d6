"""`make twin`: runs the oracle on hundreds of generated cases. A seed is one case.

Every tenth seed is on AWS, and the others are on Vault. To see one case in full:
make twin ARGS='--seeds 17 --verbose'
"""

import argparse
import json
import os
import sys
import tempfile
import traceback
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import asdict
from functools import cache
from multiprocessing import get_context, util
from pathlib import Path

import pytest

from tests.twin.oracle import Lab, run_story
from tests.twin.previews import compare_previews
from tests.twin.results import FAULTS, NOT_JUDGED, Result, summary
from tests.twin.subjects import SUBJECTS

LEAST_EQUAL_PREVIEWS = 0.95


@cache
def _lab():
    lab = Lab()
    # A worker of a pool runs no `atexit` handlers.
    util.Finalize(None, lab.close, exitpriority=0)
    return lab


def _subject(seed, options):
    if options.previews:
        return SUBJECTS[seed % len(SUBJECTS)]
    return "vault" if seed % 10 else "aws"


def _attempt(seed, options):
    subject = _subject(seed, options)
    try:
        result = (_compare if options.previews else _deploy)(subject, seed, options)
    except pytest.skip.Exception as reason:
        result = Result("skipped", [str(reason)])
    except Exception as error:
        result = Result("crashed", [repr(error)], details={"traceback": traceback.format_exc()})
    result.subject, result.seed = str(subject), seed
    return result


def _compare(subject, seed, options):
    with tempfile.TemporaryDirectory(prefix="twin-") as folder:
        return compare_previews(subject, seed, Path(folder))


def _deploy(subject, seed, options):
    lab = _lab()
    cloud = getattr(lab, subject)
    return run_story(
        lab,
        cloud,
        lab.story(cloud, seed),
        check_again=seed % options.check_every == 0,
        deploy_refused=options.deploy_refused,
    )


def _seeds(text):
    ranges = (part.partition("-") for part in text.split(","))
    return [seed for low, _, high in ranges for seed in range(int(low), int(high or low) + 1)]


def _options():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--seeds", type=_seeds, default="1-320", help="such as 1-100,117 (default: %(default)s)")
    add("--only", default="", metavar="PROVIDER", help="skip the seeds on other providers")
    add("--jobs", type=int, default=os.cpu_count(), help="how many processes run cases")
    add("--results", type=Path, help="add results to this file, and skip the seeds that it has")
    add("--check-every", type=int, default=7, metavar="N", help="run `check` too on every Nth seed")
    add("--deploy-refused", action="store_true", help="show whether each refusal was needed")
    add("--previews", action="store_true", help="compare previews with a twin's, on other plugins")
    add("--verbose", action="store_true", help="print every case in full, not only the faults")
    return parser.parse_args()


def main():
    options = _options()
    file = options.results
    lines = file.read_text().splitlines() if file and file.exists() else []
    results = [Result(**json.loads(line)) for line in lines]
    seeds = sorted(set(options.seeds) - {result.seed for result in results})
    seeds = [seed for seed in seeds if str(_subject(seed, options)).startswith(options.only)]
    with ProcessPoolExecutor(options.jobs, get_context("spawn")) as pool:
        for done in as_completed([pool.submit(_attempt, seed, options) for seed in seeds]):
            results.append(result := done.result())
            in_full = options.verbose or result.verdict in FAULTS
            print(result.in_full() if in_full else result.line(), flush=True)
            if file:
                with file.open("a") as saved:
                    print(json.dumps(asdict(result)), file=saved)
    print(f"\n{summary(results)}")
    verdicts = [result.verdict for result in results if result.verdict not in NOT_JUDGED]
    if not verdicts or any(verdict in FAULTS for verdict in verdicts):
        return 1
    if options.previews:
        equal = sum(verdict in ("equal", "same-steps") for verdict in verdicts)
        return 0 if equal >= LEAST_EQUAL_PREVIEWS * len(verdicts) else 1
    print(f"The tool exited 0 on {verdicts.count('safe') / len(verdicts):.0%} of them.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
