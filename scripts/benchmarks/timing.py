"""Times commands, and compares the result with a target."""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

import psutil

from assistant.demo.sandbox import Sandbox

ASSISTANT = [sys.executable, "-m", "assistant"]
Name = TypeVar("Name")


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float = 0
    """The peak memory of the command's own process, without its plugins."""


def timed(command: Sequence[str], codes: Sequence[int], sandbox: Sandbox, **extra: str) -> Cost:
    """Run a command and measure it. An exit code outside `codes` ends the benchmark."""
    env = {key: value for key, value in {**os.environ, **sandbox.env, **extra}.items() if value}
    started, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as output:
        process = psutil.Popen(command, cwd=sandbox.project, env=env, stdout=output, stderr=output)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
        seconds = time.perf_counter() - started
        if process.returncode not in codes:
            output.seek(0)
            sys.exit(f"{command} gave exit {process.returncode}:\n{output.read().decode()[-2000:]}")
    return Cost(seconds, peak / 1e6)


def bare_preview(
    sandbox: Sandbox, stack: str = "dev", *, fails: bool = False, checkpoints: bool = False
) -> Cost:
    """Time plain `pulumi preview`. By default it skips checkpoints, as the tool's previews do."""
    command = ["pulumi", "preview", "--non-interactive", "-s", stack]
    skipped = "" if checkpoints else "true"
    # Old CLIs fail with 255.
    return timed(command, (1, 255) if fails else (0,), sandbox, PULUMI_SKIP_CHECKPOINTS=skipped)


def medians(runs: int, measures: Mapping[Name, Callable[[], Cost]]) -> dict[Name, Cost]:
    """Each measure's median time and peak memory. They take turns, so load affects all alike."""
    rounds = [{name: measure() for name, measure in measures.items()} for _ in range(runs)]
    return {
        name: Cost(
            statistics.median(costs[name].seconds for costs in rounds),
            max(costs[name].megabytes for costs in rounds),
        )
        for name in measures
    }


def against(value: float, most: float | None) -> str:
    return "" if most is None else f"  at most {most}: {'met' if value <= most else 'MISSED'}"


def show_ratio(name: str, cost: Cost, bare: Cost, most: float | None = None) -> None:
    ratio = cost.seconds / bare.seconds
    print(f"  {name:28}{cost.seconds:6.1f} s  {ratio:5.2f}{against(ratio, most)}", flush=True)
