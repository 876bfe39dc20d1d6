"""Times each command against a bare `pulumi preview` of the same bad upgrade. See docs/speed.md."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import psutil
from tool_cache import CACHE

from assistant.demo import zone
from assistant.demo.sandbox import DnsSandbox
from assistant.model.state import Resource, State
from assistant.model.values import MASK, Secret, encode

ASSISTANT = [sys.executable, "-m", "assistant"]
PLUGINS = Path(os.environ.get("ASSISTANT_TEST_PLUGINS") or Path.home() / ".pulumi" / "plugins")
OLD, NEW = "3.6.0", "4.15.0"
FORECAST = ["forecast", f"cloudflare@{NEW}"]
TARGETS = {"forecast": 0.25, "check": 1.4, "repair": 3.3}
WITHOUT_CHECKPOINTS = {"PULUMI_SKIP_CHECKPOINTS": "true"}
"""As in the tool's own previews."""


def timed(
    command: list[str], codes: tuple[int, ...], sandbox: DnsSandbox, **extra: str
) -> tuple[float, float]:
    """Seconds, and the command's own peak memory in MB. A wrong exit code ends the benchmark."""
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
    return seconds, peak / 1e6


def real_sandbox(folder: str) -> DnsSandbox:
    sandbox = DnsSandbox(Path(folder), CACHE / "sdk")
    for version in (OLD, NEW):
        binary = PLUGINS / f"resource-cloudflare-v{version}" / "pulumi-resource-cloudflare"
        if not binary.is_file():
            sys.exit(f"Run `pulumi plugin install resource cloudflare {version}` first.")
        sandbox.use_plugin(binary, version)
    return sandbox


def on_the_engine(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder, closing(real_sandbox(folder)) as sandbox:
        sandbox.deploy_3_6_0("verify=bench", count=count)
        sandbox.use_sdk(NEW)
        # Protected records fail the bad preview, though it runs to its end. Old CLIs exit with 255.
        preview = ["pulumi", "preview", "--non-interactive", "-s", "dev"]
        bare, _ = timed(preview, (1, 255), sandbox, **WITHOUT_CHECKPOINTS)
        print(f"\n{count:,} records, CLI {sandbox.cli().version}: bare preview {bare:.1f} s")
        for command, code in ((FORECAST, 3), (["check"], 3), (["repair", "--yes"], 0)):
            seconds, _ = timed([*ASSISTANT, *command, "-s", "dev"], (code,), sandbox)
            target = TARGETS[command[0]]
            verdict = f"  at most {target}: {_met(seconds / bare <= target)}" * (count == 1000)
            print(
                f"  {command[0]:9}{seconds:6.1f} s  ratio {seconds / bare:.3f}{verdict}", flush=True
            )


def replacement_events(resources: list[Resource]) -> Iterator[dict[str, Any]]:
    """As the engine writes them for this upgrade: three steps for each record, two events each."""
    provider = resources[1].reference.replace("3_6_0", "4_15_0")
    keys = ["name", "type", "zoneId"]
    for entry in resources[2:]:
        old = entry.to_json()
        for side in ("inputs", "outputs"):
            if isinstance(entry.inputs.get("value"), Secret):
                old[side]["value"] = encode(Secret(ciphertext=MASK))
        diffs = [name for name in entry.inputs if name != "__defaults"]
        detailed = {name: {"diffKind": "update" + "-replace" * (name in keys)} for name in diffs}
        step = {"urn": entry.urn, "old": old, "provider": provider, "keys": keys, "diffs": diffs}
        for op in ("create-replacement", "replace", "delete-replaced"):
            new = None if op == "delete-replaced" else {**old, "outputs": {}}
            metadata = {**step, "op": op, "new": new, "detailedDiff": detailed}
            yield {"resourcePreEvent": {"metadata": metadata}}
            yield {"resOutputsEvent": {"metadata": metadata}}
    yield from ({"summaryEvent": {}}, {"cancelEvent": {}})


def from_saved_files() -> None:
    results: dict[str, list[tuple[float, float]]] = {"check --events": [], "forecast --state": []}
    with tempfile.TemporaryDirectory() as folder, closing(real_sandbox(folder)) as sandbox:
        events, state = Path(folder, "events.jsonl"), Path(folder, "state.json")
        for count in (1_000, 10_000):
            resources, _ = zone.deployed_by_3_6_0("dev", count, "verify=bench")
            state.write_text(json.dumps(State(tuple(resources), {"version": 3}).to_export()))
            with events.open("w") as log:
                for number, event in enumerate(replacement_events(resources)):
                    log.write(json.dumps({"sequence": number, **event}) + "\n")
            for name, command in zip(
                results, (["check", "--events", str(events)], FORECAST), strict=True
            ):
                results[name].append(
                    timed([*ASSISTANT, *command, "--state", str(state)], (3,), sandbox)
                )
    print("\nFrom saved files, 1,000 and 10,000 records")
    for name, ((small, _), (large, memory)) in results.items():
        met = _met(large / small <= 12 and memory < 1000)
        growth = f"{large / small:.1f} times, {memory:.0f} MB"
        print(f"  {name:17}{small:5.1f} s {large:6.1f} s  {growth}: {met}")


def help_time() -> None:
    samples = []
    for _ in range(9):
        started = time.perf_counter()
        subprocess.run([*ASSISTANT, "--help"], stdout=subprocess.DEVNULL, check=True)
        samples.append(time.perf_counter() - started)
    median = statistics.median(samples)
    print(f"\nassistant --help, median of 9: {median:.2f} s  at most 0.3: {_met(median <= 0.3)}")


def _met(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, nargs="*", default=[50, 1000])
    parser.add_argument("--no-files", action="store_true", help="skip the saved-file runs")
    arguments = parser.parse_args()
    print(f"{os.cpu_count()} cores, Python {sys.version.split()[0]}, cloudflare {OLD} to {NEW}")
    for count in arguments.records:
        on_the_engine(count)
    if not arguments.no_files:
        from_saved_files()
    help_time()


if __name__ == "__main__":
    main()
