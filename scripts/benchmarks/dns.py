"""Times the commands on the DNS example's upgrade, for one stack and for twenty."""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

from tool_cache import CACHE

from assistant.demo.sandbox import DnsSandbox
from benchmarks.timing import ASSISTANT, Cost, bare_preview, medians, show_ratio, timed

PLUGINS = Path(os.environ.get("ASSISTANT_TEST_PLUGINS") or Path.home() / ".pulumi" / "plugins")
OLD, NEW = "3.6.0", "4.15.0"
TOKEN = "verify=bench"
FORECAST = ["forecast", f"cloudflare@{NEW}"]
TARGETS = {
    50: {"forecast": 0.7, "check": 1.8, "repair": 3.6},
    1000: {"forecast": 0.25, "check": 1.4, "repair": 3.3, "check, no bump": 1.2},
}
STACKS, AT_ONCE, FLEET_TARGET = 20, 4, 1.2


@contextmanager
def dns_sandbox(stand_in: bool) -> Iterator[DnsSandbox]:
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(DnsSandbox(Path(folder), CACHE / "sdk")) as sandbox,
    ):
        if stand_in:
            sandbox.use_stand_in((OLD, NEW))
        for version in () if stand_in else (OLD, NEW):
            binary = PLUGINS / f"resource-cloudflare-v{version}" / "pulumi-resource-cloudflare"
            if not binary.is_file():
                install = f"pulumi plugin install resource cloudflare {version}"
                sys.exit(f"Run `{install}` first, or pass --stand-in.")
            sandbox.use_plugin(binary, version)
        sandbox.use_sdk(NEW)
        yield sandbox


def _deploy(sandbox: DnsSandbox, stack: str, count: int, *, secret: bool) -> None:
    """Deploy the example. Without `secret`, its one secret record gets a plain value."""
    sandbox.deploy_3_6_0(TOKEN, stack, count)
    if not secret:
        sandbox.set_secret("token", "unused", stack)
        sandbox.set_config({"edits": {"token": {"value": TOKEN}}}, stack)


def one_stack(count: int, runs: int, stand_in: bool) -> None:
    with dns_sandbox(stand_in) as sandbox:
        _deploy(sandbox, "dev", count, secret=False)
        _deploy(sandbox, "secret", count, secret=True)

        def run(*command: str, stack: str = "dev", code: int = 3) -> Cost:
            return timed([*ASSISTANT, *command, "-s", stack], (code,), sandbox)

        def check_repaired() -> Cost:
            cost = run("check", code=0)
            run("rollback", "--yes", code=0)
            return cost

        costs = medians(
            runs,
            {
                # Protected records fail the bad preview, though it runs to its end.
                "bare": lambda: bare_preview(sandbox, fails=True),
                "forecast": lambda: run(*FORECAST),
                "check": lambda: run("check"),
                "check, with a secret input": lambda: run("check", stack="secret"),
                "repair": lambda: run("repair", "--yes", code=0),
                "bare, no bump": lambda: bare_preview(sandbox),
                "check, no bump": check_repaired,
            },
        )
        bare, quiet = costs.pop("bare"), costs.pop("bare, no bump")
        plain = bare_preview(sandbox, fails=True, checkpoints=True)
        print(
            f"\n{count:,} records, CLI {sandbox.cli().version}: bare preview {bare.seconds:.1f} s; "
            f"with no bump {quiet.seconds:.1f} s; once with checkpoints {plain.seconds:.1f} s"
        )
        for name, cost in costs.items():
            preview = quiet if name == "check, no bump" else bare
            show_ratio(name, cost, preview, TARGETS.get(count, {}).get(name))


def fleet(runs: int, stand_in: bool) -> None:
    names = [f"s{number}" for number in range(STACKS)]
    with dns_sandbox(stand_in) as sandbox:
        for name in names:
            _deploy(sandbox, name, 50, secret=False)

        def previews() -> Cost:
            started = time.perf_counter()
            with ThreadPoolExecutor(AT_ONCE) as executor:
                list(executor.map(lambda name: bare_preview(sandbox, name, fails=True), names))
            return Cost(time.perf_counter() - started)

        command = [*ASSISTANT, "check", "--all", "--parallel", str(AT_ONCE)]
        costs = medians(runs, {"bare": previews, "check": lambda: timed(command, (3,), sandbox)})
    bare = costs["bare"]
    print(f"\n{STACKS} stacks of 50 records, {AT_ONCE} at once: bare previews {bare.seconds:.1f} s")
    show_ratio("check --all", costs["check"], bare, FLEET_TARGET)
