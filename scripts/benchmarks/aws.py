"""Times `check` from Terraform's AWS provider 5 to 6, with its whole schema, on moto."""

import logging
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any
from unittest import mock

from moto.server import ThreadedMotoServer

import assistant
from assistant.model.schema import PackageSchema
from assistant.plugins.pool import PluginPool
from benchmarks.timing import ASSISTANT, against, bare_preview, medians, show_ratio, timed
from tests.support.aws import NEW, OLD
from tests.support.bridge import BRIDGE_VERSION, BridgeSandbox


def _deployed_and_bumped(folder: Path, moto: str) -> BridgeSandbox:
    sandbox = BridgeSandbox(folder)
    sandbox.env |= {
        "AWS_ENDPOINT_URL": moto,
        "AWS_CONFIG_FILE": str(folder / "no-aws-config"),
        "AWS_SHARED_CREDENTIALS_FILE": str(folder / "no-aws-config"),
        "AWS_PROFILE": "",
        "AWS_RELEASE": OLD,
        "BRIDGE_RELEASE": BRIDGE_VERSION,
    }
    shutil.copy(Path(__file__).with_name("aws_program.py"), sandbox.project / "__main__.py")
    (sandbox.project / "Pulumi.yaml").write_text("name: logs\nruntime: python\n")
    cli = sandbox.create_stack("dev")
    sandbox.set_config({"aws:region": "us-east-1", "aws:accessKey": "a", "aws:secretKey": "b"})
    cli.output("deploy", "up", "--yes", "--skip-preview")
    sandbox.env["AWS_RELEASE"] = NEW
    return sandbox


def _seconds_on_schemas(sandbox: BridgeSandbox) -> float:
    """How long one `check` spends getting schemas, from the plugins or from the cache."""
    spent, load = [], PluginPool._cached_schema

    def timed_load(*arguments: Any) -> PackageSchema:
        started = time.perf_counter()
        schema = load(*arguments)
        spent.append(time.perf_counter() - started)
        return schema

    with mock.patch.object(PluginPool, "_cached_schema", timed_load):
        report = assistant.check(sandbox.stack())
    if not (spent and report.complete):
        raise SystemExit(f"The AWS check read no schema, or failed:\n{assistant.render(report)}")
    return sum(spent)


def aws(runs: int) -> None:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    try:
        with tempfile.TemporaryDirectory() as folder:
            moto = "http://{}:{}".format(*server.get_host_and_port())
            sandbox = _deployed_and_bumped(Path(folder), moto)
            first, second = _seconds_on_schemas(sandbox), _seconds_on_schemas(sandbox)
            command = [*ASSISTANT, "check", "-s", "dev"]
            bare, check = medians(
                runs,
                {
                    "bare": lambda: bare_preview(sandbox),
                    "check": lambda: timed(command, (3,), sandbox),
                },
            ).values()
    finally:
        server.stop()
    print(f"\n50 log groups, Terraform's aws {OLD} to {NEW}: bare preview {bare.seconds:.1f} s")
    show_ratio("check", check, bare)
    print(f"  schemas: first check {first:.1f} s, second {second:.1f} s{against(second, 3)}")
