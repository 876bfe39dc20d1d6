"""Times `check` on saved files."""

import json
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from assistant.demo import zone
from assistant.demo.sandbox import Sandbox
from assistant.model.state import Resource, State
from assistant.model.values import MASK, Secret, encode
from benchmarks.timing import ASSISTANT, MOST_GROWTH, against, medians, timed


def replacement_events(resources: list[Resource]) -> Iterator[dict[str, Any]]:
    """The engine's events for this upgrade: three steps for each record, two events each."""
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


def _check_of(count: int, folder: Path) -> list[str]:
    events, state = folder / f"events-{count}.jsonl", folder / f"state-{count}.json"
    resources, _ = zone.deployed_by_3_6_0("dev", count, "verify=bench")
    state.write_text(json.dumps(State(tuple(resources), {"version": 3}).to_export()))
    with events.open("w") as log:
        for number, event in enumerate(replacement_events(resources)):
            log.write(json.dumps({"sequence": number, **event}) + "\n")
    return [*ASSISTANT, "check", "--events", str(events), "--state", str(state)]


def saved_files(runs: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run = partial(timed, codes=(3,), sandbox=Sandbox(folder))
        few, many = _check_of(1_000, folder), _check_of(10_000, folder)
        measures = {"small": lambda: run(few), "large": lambda: run(many)}
        small, large = medians(runs, measures).values()
    growth = large.seconds / small.seconds
    print(f"\nFrom saved files: 1,000 records {small.seconds:.1f} s, 10,000 {large.seconds:.1f} s")
    print(f"  {large.megabytes:.0f} MB{against(large.megabytes, 300)}")
    print(f"  {growth:.1f} times 1,000 records{against(growth, MOST_GROWTH)}", flush=True)
