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
from tests.support.places import ROOT
from tests.support.real_parts import note_part

OLD, NEW = "3.0.1", "5.9.0"
ROOT_TOKEN = "loopback-root-token"
EXAMPLE = ROOT / "stacks" / "vault" / "Pulumi.yaml"
EXAMPLE_HOST = "127.0.0.1:8200"
EXAMPLE_EDITS = {"${root-ca.serial}": "${root-ca.serialNumber}"}
"""The code edits that the example needs on the new release."""

_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
# Where Vault keeps objects. A path that ends in a slash is a folder of them.
_SERVER_PATHS = (
    "sys/policies/acl/",
    "sys/policies/password/",
    "sys/quotas/rate-limit/",
    "identity/entity/name/",
    "identity/group/name/",
    "identity/oidc/role/",
    "identity/oidc/key/",
)
_PATHS_BY_MOUNT_TYPE = {
    "approle": ("role/",),
    "cert": ("certs/",),
    "database": ("config/", "roles/"),
    "jwt": ("config", "role/"),
    "kubernetes": ("config", "role/"),
    "pki": ("config/urls", "config/crl", "config/issuers", "roles/", "issuers/", "certs/"),
    "ssh": ("config/ca", "roles/"),
    "token": ("roles/",),
    "transit": ("keys/",),
    "userpass": ("users/",),
}
# PKI lists these in the plural, and serves each in the singular.
_READ_FROM = {"issuers/": "issuer/", "certs/": "cert/"}
_CLOCKS_AND_COUNTERS = {"last_update_time", "last_updated_time", "modify_index", "last_renewal"}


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

    def names(self, folder):
        return (self.call("LIST", folder) or {}).get("keys") or []

    def mounts(self):
        """Secrets engines and auth methods, by their path."""
        logins = {f"auth/{path}": mount for path, mount in self.call("GET", "sys/auth").items()}
        return self.call("GET", "sys/mounts") | logins

    def snapshot(self):
        """Every object on the server, by its path, without the values that change by themselves.

        IDs, accessors and creation times stay, so an object that was created again differs.
        Vault never gives passwords and private keys back, so those are not here.
        """
        found = self._tokens()
        for path in _SERVER_PATHS:
            found |= self._objects(path)
        for path, mount in self.mounts().items():
            found[f"sys/{path}" if path.startswith("auth/") else f"sys/mounts/{path}"] = mount
            found |= self._contents(path, mount)
        return {path.rstrip("/"): _steady(data) for path, data in found.items() if data is not None}

    def _contents(self, path, mount):
        if mount["type"] == "kv":
            return self._secrets(path, (mount["options"] or {}).get("version") == "2")
        found = {}
        for place in _PATHS_BY_MOUNT_TYPE.get(mount["type"], ()):
            served = _READ_FROM.get(place, place) if mount["type"] == "pki" else place
            found |= self._objects(path + place, path + served)
        if mount["type"] == "approle":
            for role, data in found.items():
                data |= self.call("GET", f"{role}/role-id")
                data["secret_id_accessors"] = sorted(self.names(f"{role}/secret-id"))
        return found

    def _objects(self, path, served=None):
        if path.endswith("/"):
            return {path + n: self.call("GET", (served or path) + n) for n in self.names(path)}
        try:
            return {path: self.call("GET", path)}
        except urllib.error.HTTPError as error:
            # This is how an SSH engine says that it has no key yet.
            if error.code == 400:
                return {}
            raise

    def _secrets(self, mount, versioned, folder=""):
        found = {}
        for name in self.names(f"{mount}metadata/{folder}" if versioned else mount + folder):
            path = folder + name
            if name.endswith("/"):
                found |= self._secrets(mount, versioned, path)
            elif versioned:
                found[mount + path] = (self.call("GET", f"{mount}data/{path}") or {}).get("data")
            else:
                found[mount + path] = self.call("GET", mount + path)
        return found

    def _tokens(self):
        """By display name. The provider makes a token for itself each time that it starts."""
        found = {}
        for accessor in sorted(self.names("auth/token/accessors")):
            token = self.call("POST", "auth/token/lookup-accessor", {"accessor": accessor})
            if "root" not in token["policies"]:
                path = f"auth/token/named/{token['display_name']}"
                del token["ttl"]
                found[f"{path}/{accessor}" if path in found else path] = token
        return found


def _steady(value):
    if isinstance(value, dict):
        return {k: _steady(v) for k, v in value.items() if k not in _CLOCKS_AND_COUNTERS}
    return [_steady(item) for item in value] if isinstance(value, list) else value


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
    """The example, or another YAML program, on the old release, in an empty stack `dev`."""

    def __init__(self, folder, vault, program=None):
        super().__init__(folder)
        self.vault = vault
        self.env |= {"VAULT_ADDR": vault.url, "VAULT_TOKEN": ROOT_TOKEN}
        self.program = self.project / "Pulumi.yaml"
        text = program or EXAMPLE.read_text()
        self.program.write_text(text.replace(EXAMPLE_HOST, vault.url.removeprefix("http://")))
        self.use(OLD)
        self.create_stack("dev")

    def use(self, version):
        """This is the bump."""
        self.use_provider("vault", version)

    def edit(self, old, new):
        text = self.program.read_text()
        assert old in text
        self.program.write_text(text.replace(old, new, 1))
