"""A real Kubernetes control plane on loopback, and a stack on the real pulumi-kubernetes plugin.

There is no node, so no pod ever runs.
"""

import json
import os
import shutil
import socket
import ssl
import subprocess
import time
import urllib.error
import urllib.request
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from assistant.demo.sandbox import Sandbox
from tests.support.places import ROOT
from tests.support.real_parts import note_part
from tests.support.running import pulumi
from tests.support.tunnel import refusing_proxy

OLD, NEW = "4.24.1", "4.25.0"
"""One build of the plugin is installed under both numbers."""
PASSWORD = "canary-of-the-stack"
USERS = ("person", "deployer", "assistant", "controllers")
"""Each has a token of its own, so that the audit log tells them apart."""
_READING_VERBS = {"get", "list", "watch"}
_AUDIT_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["ResponseStarted", "ResponseComplete"],
    "rules": [{"level": "Metadata", "users": ["assistant"]}, {"level": "None"}],
}
_CONTROLLERS = "deployment,replicaset,serviceaccount,garbagecollector"


def _required(variable):
    if not os.environ.get(variable):
        pytest.skip("needs the plugin and the servers of `make test-cluster`")
    return Path(os.environ[variable])


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class Cluster:
    """The API server, for hand edits and for its audit log."""

    def __init__(self, folder):
        self.folder = folder
        self.port = _free_port()
        self.certificate = folder / "certificates" / "apiserver.crt"

    def call(self, method, path, body=None, kind="json", manager="kubectl-edit", user="person"):
        """Sends a request as a person would. `kind` is the end of its content type."""
        query = f"?fieldManager={manager}" + "&force=true" * kind.startswith("apply")
        request = urllib.request.Request(
            f"https://127.0.0.1:{self.port}{path}{query * (body is not None)}",
            data=None if body is None else json.dumps(body).encode(),
            headers={
                "Authorization": f"Bearer {user}-token",
                "Content-Type": f"application/{kind}",
            },
            method=method,
        )
        https = urllib.request.HTTPSHandler(
            context=ssl.create_default_context(cafile=self.certificate)
        )
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), https)
        with opener.open(request, timeout=60) as response:
            return json.loads(response.read())

    def kubeconfig(self, user, port=None):
        """The path of a kubeconfig for this user. The server refuses one that is not in USERS."""
        server = {
            "server": f"https://127.0.0.1:{port or self.port}",
            "certificate-authority": str(self.certificate),
        }
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "test",
            "clusters": [{"name": "test", "cluster": server}],
            "users": [{"name": user, "user": {"token": f"{user}-token"}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": user}}],
        }
        file = self.folder / f"kubeconfig-{user}-{port}"
        file.write_text(json.dumps(config))
        return str(file)

    def requests_of_the_tool(self):
        """The requests made with the tool's token: reads, dry runs, and all others as writes.

        A request is logged when it arrives, so one that the server then refuses counts too.
        """
        found = {"reads": [], "dry runs": [], "writes": []}
        for event in map(json.loads, (self.folder / "audit.log").read_text().splitlines()):
            query = event["requestURI"].partition("?")[2].split("&")
            is_read = event["verb"] in _READING_VERBS
            kind = "reads" if is_read else "dry runs" if "dryRun=All" in query else "writes"
            found[kind].append(f"{event['verb']} {event['requestURI']}")
        return found


def wait_for(condition, what):
    deadline = time.monotonic() + 180
    while time.monotonic() < deadline:
        try:
            if condition():
                return
        except OSError:
            pass
        time.sleep(0.3)
    raise TimeoutError(f"Waited in vain for {what}")


@contextmanager
def _running(binary, folder, flags):
    with (folder / f"{binary.name}.log").open("w") as log:
        command = [binary, *(f"--{name}={value}" for name, value in flags.items())]
        process = subprocess.Popen(command, cwd=folder, env={}, stdout=log, stderr=log)
    try:
        yield
    finally:
        process.kill()
        process.wait()


@contextmanager
def control_plane(folder):
    """An empty cluster: etcd, the API server, and the controllers of Deployments."""
    servers, cluster = _required("ASSISTANT_TEST_KUBERNETES_SERVERS"), Cluster(folder)
    note_part("a Kubernetes API server")
    key = ec.generate_private_key(ec.SECP256R1()).private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    )
    (folder / "signing.key").write_bytes(key)
    (folder / "tokens.csv").write_text("".join(f"{u}-token,{u},{u}\n" for u in USERS))
    (folder / "audit-policy.json").write_text(json.dumps(_AUDIT_POLICY))
    store, peer = (f"http://127.0.0.1:{_free_port()}" for _ in range(2))
    etcd = {
        "listen-client-urls": store,
        "advertise-client-urls": store,
        "listen-peer-urls": peer,
        "initial-advertise-peer-urls": peer,
        "initial-cluster": f"default={peer}",
    }
    api_server = {
        "etcd-servers": store,
        "bind-address": "127.0.0.1",
        "advertise-address": "127.0.0.1",
        "secure-port": cluster.port,
        "cert-dir": cluster.certificate.parent,
        "token-auth-file": "tokens.csv",
        "service-account-issuer": "https://127.0.0.1",
        "service-account-key-file": "signing.key",
        "service-account-signing-key-file": "signing.key",
        "service-cluster-ip-range": "10.96.0.0/24",
        "endpoint-reconciler-type": "none",
        "audit-policy-file": "audit-policy.json",
        "audit-log-path": "audit.log",
    }
    controllers = {
        "kubeconfig": cluster.kubeconfig("controllers"),
        "controllers": _CONTROLLERS,
        "leader-elect": "false",
        "secure-port": 0,
    }
    with ExitStack() as running:
        running.enter_context(_running(servers / "etcd", folder, etcd))
        running.enter_context(_running(servers / "kube-apiserver", folder, api_server))
        wait_for(lambda: cluster.call("GET", "/api/v1/namespaces/default"), f"a server in {folder}")
        running.enter_context(_running(servers / "kube-controller-manager", folder, controllers))
        yield cluster


class ClusterSandbox(Sandbox):
    """The program in tests/cluster/project, in an empty stack `dev`. It acts as the tool's user."""

    def __init__(self, folder, cluster):
        super().__init__(folder)
        self.cluster = cluster
        for version in (OLD, NEW):
            self.use_plugin(_required("ASSISTANT_TEST_KUBERNETES_PLUGIN"), version)
        note_part("pulumi-kubernetes")
        shutil.copytree(ROOT / "tests" / "cluster" / "project", self.project, dirs_exist_ok=True)
        self.env |= {
            "KUBECONFIG": cluster.kubeconfig("assistant"),
            **{f"HELM_{kind}_HOME": str(folder / "helm") for kind in ("CACHE", "CONFIG", "DATA")},
            # A call that is not to loopback goes nowhere.
            "HTTPS_PROXY": refusing_proxy(),
            "HTTP_PROXY": refusing_proxy(),
            "NO_PROXY": "127.0.0.1,localhost",
        }
        self.use(OLD)
        self.create_stack("dev")
        self.set_secret("password", PASSWORD)

    def use(self, version):
        """This is the bump. It installs as much of the SDK as tells Pulumi the plugin's version."""
        packages = self.folder / f"sdk-{version}"
        files = {
            f"pulumi_kubernetes-{version}.dist-info/METADATA": (
                f"Metadata-Version: 2.1\nName: pulumi_kubernetes\nVersion: {version}\n"
            ),
            "pulumi_kubernetes/pulumi-plugin.json": json.dumps(
                {"resource": True, "name": "kubernetes", "version": version}
            ),
        }
        for name, text in files.items():
            (packages / name).parent.mkdir(parents=True, exist_ok=True)
            (packages / name).write_text(text)
        self.env["PYTHONPATH"] = str(packages)

    def as_deployer(self, *arguments, code=0):
        return pulumi(self, *arguments, code=code, KUBECONFIG=self.cluster.kubeconfig("deployer"))

    def deploy(self):
        """Deploys everything. The update fails, since one Deployment never gets ready."""
        flags = ("--yes", "--skip-preview", "--continue-on-error", "--stack", "dev")
        ran = self.as_deployer("up", *flags, code=None)
        assert "Minimum number of live Pods" in ran.output, ran.output
