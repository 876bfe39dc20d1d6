"""A real Vault server on loopback, and YAML programs on Terraform's Vault provider.

Vault has no recipe on purpose: it stands for the providers that the tool has never seen.
"""

import json
import os
import socket
import subprocess
import time
import urllib.error
import urllib.request
from contextlib import contextmanager

import pytest

from tests.support.bridge import BridgeSandbox
from tests.support.real_parts import note_part

OLD, NEW = "3.0.1", "5.9.0"
ROOT_TOKEN = "loopback-root-token"
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Vault:
    """Vault's HTTP API, for hand edits and for looking at what a deployment did."""

    def __init__(self, url):
        self.url = url

    def call(self, method, path, body=None):
        """The answer's `data`. None where there is no such object, or no answer."""
        request = urllib.request.Request(
            f"{self.url}/v1/{path}",
            data=None if body is None else json.dumps(body).encode(),
            headers={"X-Vault-Token": ROOT_TOKEN},
            method=method,
        )
        try:
            with _DIRECT.open(request, timeout=60) as response:
                return json.loads(response.read() or "{}").get("data")
        except urllib.error.HTTPError as error:
            if error.code == 404:
                return None
            raise


@contextmanager
def vault_server():
    """An empty Vault in development mode, which keeps everything in memory."""
    binary = os.environ.get("ASSISTANT_TEST_VAULT")
    if not binary:
        pytest.skip("needs the Vault server that `make test-bridge` installs")
    note_part("a Vault server")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    flags = [f"-dev-listen-address={address}", f"-dev-root-token-id={ROOT_TOKEN}"]
    process = subprocess.Popen(
        [binary, "server", "-dev", "-dev-no-store-token", *flags],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        vault = Vault(f"http://{address}")
        _wait_until_ready(vault, process)
        yield vault
    finally:
        process.kill()
        process.wait()


def _wait_until_ready(vault, process):
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        try:
            # Development mode mounts `secret/` last.
            if "secret/" in (vault.call("GET", "sys/mounts") or {}):
                return
        except OSError:
            pass
        time.sleep(0.1)
    raise RuntimeError("The Vault server did not start")


class VaultSandbox(BridgeSandbox):
    """A YAML program on the old release, in a stack `dev` with nothing deployed."""

    def __init__(self, folder, vault, program):
        super().__init__(folder)
        self.vault = vault
        self.env |= {"VAULT_ADDR": vault.url, "VAULT_TOKEN": ROOT_TOKEN}
        self.program = self.project / "Pulumi.yaml"
        self.program.write_text(program)
        self.use(OLD)
        self.create_stack("dev")

    def use(self, version):
        """This is the bump."""
        self.use_provider("vault", version)

    def edit(self, old, new):
        text = self.program.read_text()
        assert old in text
        self.program.write_text(text.replace(old, new, 1))
