import os
import shutil
import signal
import subprocess
from contextlib import closing

import pytest
from hypothesis import HealthCheck, settings

from assistant.demo.sandbox import Sandbox
from tests.support.aws import moto_server
from tests.support.cluster import control_plane
from tests.support.dns import SECRET, dns_sandbox
from tests.support.places import ROOT
from tests.support.quick_python import python_with_pip_cache
from tests.support.real_parts import note, note_part
from tests.support.vault import vault_server

BRIDGE_FOLDERS = (ROOT / "tests" / "bridge", ROOT / "tests" / "twin")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
# A shell that runs pytest in the background ignores SIGINT, and the tool would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
# After an inline program, gRPC's fork handlers can abort the child that pexpect forks.
os.environ["GRPC_ENABLE_FORK_SUPPORT"] = "0"
# The CLI and the plugins live for a moment, and spend a quarter of it collecting garbage.
os.environ.setdefault("GOGC", "400")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Adds the markers that follow from a test's fixtures or folder, before `-m` selects."""
    for item in items:
        fixtures = getattr(item, "fixturenames", ())
        if "vault" in fixtures or any(map(item.path.is_relative_to, BRIDGE_FOLDERS)):
            item.add_marker("bridge")
        if "cluster" in fixtures:
            item.add_marker("cluster")
        if "engine" in fixtures and not item.get_closest_marker("smoke"):
            item.add_marker("slow")


def pytest_deselected(items):
    for item in items:
        if item.get_closest_marker("exhaustive"):
            note("Left out", item.nodeid)


def pytest_terminal_summary(terminalreporter, config):
    if hasattr(config, "workerinput"):
        return
    stats = terminalreporter.stats
    note("Passed", len(stats.get("passed", ())))
    note("Failed", len(stats.get("failed", ())) + len(stats.get("error", ())))
    for report in stats.get("skipped", ()):
        note("Skipped", report.longrepr[2].removeprefix("Skipped: "))


@pytest.fixture(scope="session")
def engine(tmp_path_factory):
    """A Pulumi CLI. `make test` provides one, so its absence is a failure and not a skip."""
    assert shutil.which("pulumi"), "no Pulumi CLI on PATH; run the tests with `make test`"
    os.environ["PULUMI_SKIP_UPDATE_CHECK"] = "true"
    version = subprocess.run(["pulumi", "version"], capture_output=True, text=True, check=True)
    note_part(f"Pulumi {version.stdout.strip()}")
    note_part("the Python language host", shutil.which("pulumi-language-python") is not None)
    Sandbox.python = python_with_pip_cache(tmp_path_factory.mktemp("python"))


@pytest.fixture
def dns(engine, tmp_path):
    """The DNS example with no stack yet."""
    with closing(dns_sandbox(tmp_path)) as sandbox:
        yield sandbox


@pytest.fixture
def bumped(engine, tmp_path):
    """Nine records from 3.6.0 in the stack `dev`, bumped to 4.15.0."""
    with closing(dns_sandbox(tmp_path)) as sandbox:
        sandbox.deploy_3_6_0(SECRET, count=9)
        sandbox.use_sdk("4.15.0")
        yield sandbox


@pytest.fixture(scope="session")
def moto():
    with moto_server() as url:
        yield url


@pytest.fixture
def vault():
    """An empty Vault server on loopback."""
    with vault_server() as server:
        yield server


@pytest.fixture(scope="module")
def cluster(engine, tmp_path_factory):
    """An empty Kubernetes cluster on loopback, which the tests of one file share."""
    with control_plane(tmp_path_factory.mktemp("cluster")) as server:
        yield server


@pytest.fixture
def shop(engine, tmp_path):
    """An empty stack for inline programs on the test provider."""
    from tests.support.workshop import Workshop

    return Workshop(tmp_path)


@pytest.fixture
def service():
    """Pulumi Cloud on loopback."""
    from tests.support.service import Service

    with closing(Service()) as server:
        yield server
