"""A clean environment outside the checkout, from a wheel and from git."""

import os
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest

from tests.support.places import ROOT
from tests.support.running import run, steps


def committed_copy(folder):
    """The work tree as a repository, so that the test sees changes that are not committed yet."""
    ignored = shutil.ignore_patterns(".*", "__pycache__", "tests", "dist")
    shutil.copytree(ROOT, folder, ignore=ignored)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Copy"]):
        subprocess.run(["git", *command], cwd=folder, check=True)
    return folder


@pytest.mark.parametrize("source", ["wheel", pytest.param("git", marks=pytest.mark.exhaustive)])
def test_it_runs_the_demo_and_repairs_a_stack(bumped, tmp_path_factory, source):
    folder = tmp_path_factory.mktemp("install")
    requirement = f"git+{committed_copy(folder / 'source').as_uri()}"
    if source == "wheel":
        build = [sys.executable, "-m", "build", "--wheel", "--outdir", folder, folder / "source"]
        subprocess.run(build, check=True, capture_output=True)
        (requirement,) = folder.glob("*.whl")
        names = zipfile.ZipFile(requirement).namelist()
        assert {"assistant/py.typed", "assistant/recipes/aws/known-issues.yaml"} <= {*names}
    venv.create(folder / "env", with_pip=True)
    scripts = folder / "env" / "bin"
    install = ["install", "-q", "--no-compile", "-c", ROOT / "constraints.txt", requirement]
    subprocess.run([scripts / "pip", *install], check=True)

    # The demo installs the Cloudflare SDK for itself, so it needs the machine's network settings.
    network = {name: os.environ.get(name) for name in ("HTTPS_PROXY", "NO_PROXY", "SSL_CERT_FILE")}
    demo = run(bumped, [scripts / "assistant", "demo"], code=0, **network)
    assert "Repaired and verified 50 resources" in demo.stdout
    run(bumped, [scripts / "assistant", "repair", "-s", "dev", "--yes"], code=0)
    assert steps(bumped) == {}
    completion = {
        "_ASSISTANT_COMPLETE": "complete_bash",
        "COMP_WORDS": "assistant ro",
        "COMP_CWORD": "1",
    }
    assert run(bumped, [scripts / "assistant"], **completion).stdout.split() == ["rollback"]
