"""Churn on real providers for which the tool has no recipe and no known issue.

The old releases store an empty map as null, and the new ones replace the resource for it.
"""

from tests.support import cases
from tests.support.bridge import BridgeSandbox
from tests.support.running import assistant, named, pulumi, state_of, steps

PROGRAM = """name: found
runtime: yaml
resources:
  clock: {type: "time:Static", properties: {triggers: MAP}}
  password: {type: "random:Password", properties: {length: 12, keepers: MAP}}
"""
BOTH = {"clock": "replace", "password": "replace"}


def test_two_bumps_at_once_are_repaired_with_no_recipe(tmp_path):
    sandbox = BridgeSandbox(tmp_path)
    (sandbox.project / "Pulumi.yaml").write_text(PROGRAM.replace("MAP", "{}"))
    sandbox.use_provider("time", "0.7.2")
    sandbox.use_provider("random", "2.3.0")
    sandbox.create_stack("dev")
    cases.up(sandbox)

    def generated():
        stored = named(state_of(sandbox))
        return stored["clock"].outputs["rfc3339"], stored["password"].outputs["result"]

    before = generated()
    sandbox.use_provider("time", "0.9.1")
    sandbox.use_provider("random", "3.4.1")
    assert steps(sandbox) == BOTH

    assistant(sandbox, "repair", "--yes", "--stack", "dev", code=0)
    pulumi(sandbox, "refresh", "--yes", "--skip-preview", "--stack", "dev")
    assert (steps(sandbox), generated()) == ({}, before)

    (sandbox.project / "Pulumi.yaml").write_text(PROGRAM.replace("MAP", "{rotate: now}"))
    assert steps(sandbox) == BOTH
