"""The upgrades that the benchmark times: program.py on Vault, on AWS and on the DNS stand-in."""

import base64
import json
import logging
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from tool_cache import CACHE

from assistant.demo import zone
from assistant.demo.sandbox import DnsSandbox, Sandbox
from assistant.model.state import Resource
from tests.support import aws, vault
from tests.support.bridge import BRIDGE_VERSION, BridgeSandbox, parameter_value

_TOKEN = "verify=bench"
_GROUP = "bench:index:Group"


@dataclass(frozen=True)
class Subject:
    """One provider's upgrade, on a server of its own."""

    title: str
    provider: str
    old: str
    new: str
    sandbox: Callable[[Path], AbstractContextManager[Sandbox]]

    @contextmanager
    def deployed(self, count: int, *stacks: str) -> Iterator[Sandbox]:
        """Stacks of `count` resources that the old release deployed."""
        with tempfile.TemporaryDirectory() as folder, self.sandbox(Path(folder)) as sandbox:
            shutil.copy(Path(__file__).with_name("program.py"), sandbox.project / "__main__.py")
            (sandbox.project / "Pulumi.yaml").write_text("name: dns\nruntime: python\n")
            sandbox.env["PROVIDER"] = self.provider
            self._install_sdk(sandbox, self.old)
            for stack in stacks:
                _deploy(sandbox, stack, count)
            yield sandbox

    @contextmanager
    def bumped(self, count: int, *stacks: str) -> Iterator[Sandbox]:
        with self.deployed(count, *stacks) as sandbox:
            self._install_sdk(sandbox, self.new)
            yield sandbox

    def _install_sdk(self, sandbox: Sandbox, version: str) -> None:
        plugin: dict[str, object] = {"name": self.provider, "version": version}
        if isinstance(sandbox, BridgeSandbox):
            value = base64.b64encode(parameter_value(self.provider, version)).decode()
            base = {"name": "terraform-provider", "version": BRIDGE_VERSION}
            plugin = base | {"parameterization": plugin | {"value": value}}
        folder = sandbox.project / "sdks" / self.provider / f"pulumi_{self.provider}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "pulumi-plugin.json").write_text(json.dumps(plugin))
        sandbox.env["PYTHONPATH"] = str(folder.parent)


def _deploy(sandbox: Sandbox, stack: str, count: int) -> None:
    written = _written_by_3_6_0(sandbox, stack, count) if isinstance(sandbox, DnsSandbox) else ()
    cli = sandbox.create_stack(stack, written)
    sandbox.set_config({"count": count}, stack)
    sandbox.set_secret("token", _TOKEN, stack)
    if not written:
        quick = cli.with_env({"PULUMI_SKIP_CHECKPOINTS": "true"})
        quick.output("deploy", "up", "--yes", "--skip-preview")


def _written_by_3_6_0(sandbox: DnsSandbox, stack: str, count: int) -> list[Resource]:
    """The DNS example's state, with its records moved into the program's component."""
    (root, provider, *records), live = zone.deployed_by_3_6_0(stack, count, _TOKEN)
    sandbox.api.records |= {record["id"]: record for record in live}
    group = Resource(f"urn:pulumi:{stack}::dns::{_GROUP}::group", _GROUP)
    children = (
        replace(record, urn=record.urn.replace("::dns::", f"::dns::{_GROUP}$"))
        for record in records
    )
    return [
        replace(root, outputs={"last": records[-1].id.upper()}),
        provider,
        group.with_fields(custom=False, parent=root.urn),
        *(child.with_fields(parent=group.urn) for child in children),
    ]


@contextmanager
def _on_the_stand_in(folder: Path) -> Iterator[Sandbox]:
    with closing(DnsSandbox(folder, CACHE / "sdk")) as sandbox:
        sandbox.use_stand_in(("3.6.0", "4.15.0"))
        yield sandbox


@contextmanager
def _on_vault(folder: Path) -> Iterator[Sandbox]:
    with vault.vault_server() as server:
        sandbox = BridgeSandbox(folder)
        sandbox.env |= {"VAULT_ADDR": server.url, "VAULT_TOKEN": vault.ROOT_TOKEN}
        yield sandbox


@contextmanager
def _on_moto(folder: Path) -> Iterator[Sandbox]:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with aws.moto_server() as moto:
        aws.reset(moto)
        sandbox = BridgeSandbox(folder)
        sandbox.env |= aws.environment(folder, moto) | {
            "AWS_REGION": "us-east-1",
            "AWS_ACCESS_KEY_ID": "moto-key-id",
            "AWS_SECRET_ACCESS_KEY": "moto-secret-key",
        }
        yield sandbox


SUBJECTS = {
    "stand-in": Subject("the DNS STAND-IN", "cloudflare", "3.6.0", "4.15.0", _on_the_stand_in),
    "vault": Subject("a real Vault server", "vault", vault.OLD, vault.NEW, _on_vault),
    "aws": Subject("AWS on moto", "aws", aws.OLD, aws.NEW, _on_moto),
}
