"""The command, in a project that has no stack and no plugin."""

from contextlib import closing

import pexpect
import pytest

from assistant.demo.sandbox import DnsSandbox
from assistant.upgrade.sdks import sdk_schema
from tests.codemod.folders import EDITED, OLD, put
from tests.codemod.support import PY
from tests.support import cloudflare
from tests.support.places import SDK_CACHE
from tests.support.running import ASSISTANT, assistant, environment, pulumi
from tests.support.wizard import Conversation

CODEMOD = ("codemod", "cloudflare@6.17.0")
PROGRAM = f"{PY}if True:\n\tcloudflare.Record('r', type='A')\ncloudflare.Argo('a')\n"


@pytest.fixture
def project(engine, tmp_path, monkeypatch):
    # The sandbox reaches no package index, so the two wheels are put in the cache beforehand.
    monkeypatch.setenv("ASSISTANT_CACHE_DIR", str(SDK_CACHE))
    assert all(sdk_schema(release, tmp_path) for release in (cloudflare.OLD, cloudflare.NEW))
    with closing(DnsSandbox(tmp_path, SDK_CACHE)) as sandbox:
        (sandbox.project / "__main__.py").write_text(PROGRAM)
        sandbox.env["ASSISTANT_CACHE_DIR"] = str(SDK_CACHE)
        yield sandbox


def test_without_state_it_asks_for_the_old_release(project):
    ran = assistant(project, *CODEMOD, "--yes", "--format", "json", code=1)
    assert "--from cloudflare@VERSION" in ran.stack["errors"][0]["advice"]
    assert (project.project / "__main__.py").read_text() == PROGRAM


def test_releases_in_the_wrong_order_are_refused(project):
    ran = assistant(project, "codemod", "cloudflare@5.49.1", "--from", "6.17.0", "--yes", code=1)
    assert "`--from` names the old release" in ran.stderr


@pytest.mark.parametrize(("reply", "code"), [("n", 1), ("y", 3)])
def test_it_shows_the_diff_and_what_is_left_and_then_asks(project, reply, code):
    arguments = [*ASSISTANT[1:], *CODEMOD, "--from", "5.49.1"]
    options = {"cwd": project.project, "env": environment(project), "encoding": "utf-8"}
    with closing(pexpect.spawn(ASSISTANT[0], arguments, timeout=300, **options)) as child:
        talk = Conversation(child)
        talk.answer("Write these edits?", reply)
        text = talk.end(code)
    assert "+\tcloudflare.DnsRecord('r', type='A', ttl=1)" in text
    assert "__main__.py:5" in text
    assert ("What is left is now at" in text) == (reply == "y")
    assert ("DnsRecord" in (project.project / "__main__.py").read_text()) == (reply == "y")


def test_projects_that_share_a_package_are_edited_in_one_run(project):
    root = project.project.parent
    user = {"__main__.py": "from dns import *\n", "requirements.txt": "-e ../lib\n"}
    put(root / "lib", {"dns.py": OLD, "requirements.txt": "pulumi-cloudflare==5.49.1\n"})
    put(root / "two", user | {"Pulumi.yaml": "name: two\nruntime: python\n"})
    put(project.project, user)
    project.create_stack("dev")
    pulumi(project, "stack", "init", "prod", "--cwd", root / "two")

    done = assistant(project, *CODEMOD, "--yes", "--format", "json", code=0).json
    assert (done["stacks"], done["files"]) == (["dev", "../two:prod"], ["../lib/dns.py"])
    assert (root / "lib" / "dns.py").read_text() == EDITED
