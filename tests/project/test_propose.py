"""`assistant propose`: its branch, and the scheduled workflow from the bump to `pulumi up`."""

import os
import sys

import pytest

from assistant.demo.sandbox import Sandbox
from tests.project.registries import python_project
from tests.project.repositories import checkout_of, commit_all, git, publish
from tests.project.workflows import deploy, open_pull_request, use_gh
from tests.support.running import assistant, exported, pulumi, steps
from tests.support.vault import VaultSandbox

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the workflows are for Linux")
PROGRAM = (
    "name: p\nruntime: yaml\nresources:\n  a: {type: 'things:Thing', options: {version: 1.1.0}}\n"
)


@pytest.fixture
def repository(engine, tmp_path):
    """A project with nothing deployed, so that only the branch is at stake."""
    sandbox = Sandbox(tmp_path)
    (sandbox.project / "Pulumi.yaml").write_text(PROGRAM)
    sandbox.create_stack("dev")
    publish(sandbox)
    return sandbox


def propose(sandbox, *releases, code=3):
    """Exit 3, since there is no resource to preview the bump on."""
    return assistant(sandbox, "propose", *releases, "--branch", "up", "--format", "json", code=code)


def test_a_second_run_updates_the_branch_and_keeps_what_others_added(repository):
    (repository.project / "notes.txt").write_text("not committed")
    before = checkout_of(repository)
    first = propose(repository, "things@1.2.0").json
    assert (first["commits"], checkout_of(repository)) == (["Bump things to 1.2.0"], before)
    assert git(repository, "ls-remote", "origin", "up") == ""
    assert propose(repository, "things@1.2.0").json["commit"] == first["commit"]
    assert propose(repository, "things@1.3.0").json["commits"] == ["Bump things to 1.3.0"]

    # Someone amends the tool's commit in the remote, and the main branch moves on.
    git(repository, "switch", "--detach", "up")
    git(repository, "add", "notes.txt")
    git(repository, "-c", "user.name=A", "-c", "user.email=a@b", "commit", "--amend", "--no-edit")
    theirs = git(repository, "rev-parse", "HEAD")
    git(repository, "push", "origin", "HEAD:refs/heads/up")
    git(repository, "switch", "main")
    (repository.project / "later.txt").write_text("")
    later = commit_all(repository, "Later")
    assert propose(repository, "things@1.4.0").json["commits"][-1] == "Bump things to 1.4.0"
    for kept in (theirs, later):
        git(repository, "merge-base", "--is-ancestor", kept, "up")


def test_what_cannot_be_proposed_leaves_the_branch_alone(repository):
    assert "already has things to 1.1.0" in propose(repository, "things@1.1.0", code=1).stderr
    git(repository, "switch", "--create", "up")
    (repository.project / "Pulumi.yaml").write_text(PROGRAM.replace("1.1.0", "1.2.0"))
    theirs = commit_all(repository, "Theirs")
    assert "is checked out" in propose(repository, code=1).stderr

    git(repository, "switch", "main")
    (repository.project / "Pulumi.yaml").write_text(PROGRAM.replace("1.1.0", "1.1.1"))
    commit_all(repository, "A conflict")
    before = checkout_of(repository)
    assert "Merge the two by hand" in propose(repository, code=1).stderr
    assert (git(repository, "rev-parse", "up"), checkout_of(repository)) == (theirs, before)


@pytest.mark.exhaustive
def test_it_completes_a_bots_bump_without_touching_the_users_virtualenv(engine, index, tmp_path):
    sandbox = Sandbox(tmp_path)
    sandbox.env |= {k: v for k, v in index.items() if k.startswith(("PIP_", "NO_PROXY"))}
    sandbox.env |= {
        name: "" for name in os.environ if name.startswith("PIP_") and name not in index
    }
    packages = python_project(sandbox.project, index, cloud="6.1.0", kit="2.1.0")
    sandbox.create_stack("dev")
    publish(sandbox)
    git(sandbox, "switch", "--create", "up")
    (sandbox.project / "requirements.txt").write_text("pulumi-cloud==7.1.0\npulumi-kit==2.1.0\n")
    commit_all(sandbox, "Update pulumi-cloud")
    git(sandbox, "switch", "main")

    result = propose(sandbox).json
    assert result["title"] == "Upgrade cloud to 7.1.0, kit to 3.1.0 in project"
    assert result["commits"][0] == "Update pulumi-cloud"
    assert git(sandbox, "show", "up:requirements.txt") == "pulumi-cloud==7.1.0\npulumi-kit==3.1.0"
    assert [one.release.version for one in packages.listed.values()] == ["", ""]


MOUNT = """name: secrets
runtime: yaml
resources:
  kv: {type: "vault:Mount", properties: {path: apps, type: kv}}
outputs:
  path: ${kv.path}
"""


def test_the_workflows_from_outdated_to_up(engine, vault, tmp_path):
    sandbox = VaultSandbox(tmp_path, vault, MOUNT)
    pulumi(sandbox, "up", "--yes", "--skip-preview")
    calls = use_gh(sandbox)
    publish(sandbox)
    before, server = (exported(sandbox), checkout_of(sandbox)), vault.snapshot()

    result = open_pull_request(sandbox, 0)
    assert (exported(sandbox), checkout_of(sandbox)) == before
    assert result["commits"] == ["Bump vault to 5.9.0", "Add the state repair for vault to 5.9.0"]
    assert result["text"].startswith("## Safe to deploy after the state repair")
    assert calls()[-1].startswith("pr create --head upgrade/secrets/vault --title Upgrade vault")
    assert calls()[-1].endswith("--draft=false")

    git(sandbox, "merge", "--ff-only", f"origin/{result['branch']}")
    deploy(sandbox, "dev")
    assert (steps(sandbox), vault.snapshot()) == ({}, server)
