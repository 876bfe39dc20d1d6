"""Times commands, and compares the result with a target."""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TypeVar

import psutil

from assistant.demo.sandbox import Sandbox

ASSISTANT = [sys.executable, "-m", "assistant"]
MOST_GROWTH = 11
"""How many times longer a command may take on ten times the resources."""
Name = TypeVar("Name")


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float = 0
    """The peak memory of the command's own process, without its plugins."""
    progress: Sequence[tuple[float, str]] = field(default=(), repr=False)
    """Each line of the command's standard error, with the second at which it came."""

    @property
    def steps_text(self) -> str:
        """How long each step took that the command announced."""
        marks = [(0, "Starting"), *(m for m in self.progress if m[1]), (self.seconds, "")]
        return "; ".join(
            f"{re.sub(r' [0-9]+ resource.s.', '', name)} {end - start:.1f} s"
            for (start, name), (end, _) in pairwise(marks)
        )


def timed(command: Sequence[str], codes: Sequence[int], sandbox: Sandbox, **extra: str) -> Cost:
    """Run a command and measure it. An exit code outside `codes` ends the benchmark."""
    env = {key: value for key, value in {**os.environ, **sandbox.env, **extra}.items() if value}
    started, peak = time.perf_counter(), 0
    progress: list[tuple[float, str]] = []
    with tempfile.TemporaryFile("w+") as output:
        process = psutil.Popen(
            command, cwd=sandbox.project, env=env, stdout=output, stderr=subprocess.PIPE, text=True
        )
        lines = ((time.perf_counter() - started, line.strip()) for line in process.stderr)
        reader = threading.Thread(target=progress.extend, args=(lines,))
        reader.start()
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
        seconds = time.perf_counter() - started
        reader.join()
        if process.returncode not in codes:
            output.seek(0)
            said = "\n".join([output.read()[-2000:], *(line for _, line in progress[-20:])])
            sys.exit(f"{command} gave exit {process.returncode}:\n{said}")
    return Cost(seconds, peak / 1e6, progress)


def bare_preview(sandbox: Sandbox, stack: str = "dev", *, codes: Sequence[int] = (0,)) -> Cost:
    """Time plain `pulumi preview`, with the settings that make the tool's own previews quicker."""
    command = ["pulumi", "preview", "--non-interactive", "--suppress-progress", "-s", stack]
    return timed(command, codes, sandbox, PULUMI_SKIP_CHECKPOINTS="true")


def medians(runs: int, measures: Mapping[Name, Callable[[], Cost]]) -> dict[Name, Cost]:
    """Each measure's median run, with its peak memory. They take turns, to share any load."""
    rounds = [{name: measure() for name, measure in measures.items()} for _ in range(runs)]
    return {name: _median([costs[name] for costs in rounds]) for name in measures}


def _median(costs: Sequence[Cost]) -> Cost:
    seconds = statistics.median_high(cost.seconds for cost in costs)
    median = next(cost for cost in costs if cost.seconds == seconds)
    return replace(median, megabytes=max(cost.megabytes for cost in costs))


def against(value: float, most: float | None) -> str:
    return "" if most is None else f"  at most {most}: {'met' if value <= most else 'MISSED'}"


def show_ratio(name: str, cost: Cost, bare: Cost, most: float | None = None) -> None:
    ratio = cost.seconds / bare.seconds
    print(f"  {name:28}{cost.seconds:6.1f} s  {ratio:5.2f}{against(ratio, most)}", flush=True)
