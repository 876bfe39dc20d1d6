"""What a service can do to a write. Each case ends with state whole and a true message."""

import copy
from contextlib import closing

import pytest
from flask import abort

import assistant as library
from assistant.engine.exports import export
from tests.support.dns import SECRET, dns_sandbox
from tests.support.running import assistant, state_of
from tests.support.service import Service, request_body


class Scene:
    def __init__(self, sandbox, service):
        self.sandbox, self.service = sandbox, service
        service.serve(sandbox)
        sandbox.deploy_3_6_0(SECRET, count=7)
        sandbox.use_sdk("4.15.0")
        self.plan = library.plan_repair(sandbox.stack())
        self._stacks, self._token, self._runs = copy.deepcopy(service.stacks), service.token, 0
        self.deployment = self.stack.deployment

    @property
    def stack(self):
        return self.service.stacks["ada/dns/dev"]

    def reset(self):
        self._runs += 1
        self.sandbox.env["ASSISTANT_BACKUP_DIR"] = str(self.sandbox.folder / f"b{self._runs}")
        self.service.stacks, self.service.token = copy.deepcopy(self._stacks), self._token
        self.service.hooks.clear()

    def apply(self):
        return library.apply_repair(self.sandbox.stack(), self.plan, confirm=lambda plan: True)

    def refusal(self):
        with pytest.raises(library.AssistantError) as raised:
            self.apply()
        return str(raised.value)

    def run(self, *arguments, code):
        return " ".join(assistant(self.sandbox, *arguments, "-s", "dev", code=code).output.split())

    def at_import(self, action):
        self.service.once("POST", "/import", action)

    def colleague(self, kind="update"):
        self.stack.begin(kind)
        self.stack.end(self.deployment | {"resources": self.deployment["resources"][:-1]})

    def markers(self):
        return {entry.marker for entry in state_of(self.sandbox).resources if entry.is_managed}


@pytest.fixture(scope="module")
def prepared(engine, tmp_path_factory):
    with closing(Service()) as service, closing(dns_sandbox(tmp_path_factory.mktemp("s"))) as box:
        yield Scene(box, service)


@pytest.fixture
def scene(prepared):
    prepared.reset()
    return prepared


@pytest.mark.parametrize("starts", ["before the run", "just before the import"])
def test_a_running_update_is_left_alone(scene, starts):
    if starts == "before the run":
        scene.stack.begin("update")
        # It would end, unseen, between the last check and the import.
        scene.at_import(scene.stack.end)
    else:
        scene.at_import(lambda: scene.stack.begin("update"))
    assert "holds the stack's lock. State was not changed." in scene.refusal()
    assert scene.stack.deployment == scene.deployment


@pytest.mark.parametrize("kind", ["update", "import"])
def test_an_overwritten_update_is_named_by_its_number(scene, kind):
    scene.at_import(lambda: scene.colleague(kind))
    said = scene.refusal()
    assert "Another update ended during the import" in said
    assert "`pulumi stack export --version 2`" in said
    theirs = export(scene.sandbox.cli(), "--version", "2").state
    assert len(theirs.resources) == len(scene.deployment["resources"]) - 1


@pytest.mark.parametrize(("code", "why"), [(429, "rate-limit exceeded"), (500, "[500] Not now")])
def test_a_refused_import_changes_nothing(scene, code, why):
    scene.at_import(lambda: abort(code, "Not now"))
    assert f"{why}. State was not changed." in scene.refusal()
    assert scene.stack.deployment == scene.deployment


def test_an_import_that_lands_after_its_error_is_found_by_the_next_run(scene):
    accepted = []

    def accept_and_fail():
        scene.stack.begin("import")
        accepted.append(request_body()["deployment"])
        abort(500, "Internal Server Error")

    scene.at_import(accept_and_fail)
    said = scene.refusal()
    assert "The import may still be running" in said
    assert "State may have changed." in said
    scene.stack.end(accepted[0])
    assert "Repaired and verified 7" in scene.run("repair", "--yes", code=0)
    assert scene.markers() == {2}


def test_an_expired_token(scene):
    def expire():
        scene.service.token = "another"

    scene.at_import(expire)
    assert "may have expired. State may have changed." in scene.refusal()
    assert scene.stack.deployment == scene.deployment
    assert "may have expired. State was not changed." in scene.run("check", code=1)


def test_a_history_of_fifty_imports(scene):
    for _ in range(50):
        scene.stack.begin("import")
        scene.stack.end()
    assert scene.apply().backup.status == "verified"
    assert scene.markers() == {2}


def test_a_cli_that_drops_a_field_is_named(scene):
    scene.stack.deployment["manifest"]["version"] = "v3.999.0"
    scene.stack.deployment["resources"][-1]["fieldOfTheFuture"] = True
    with pytest.raises(library.CliError, match=r"v3\.999\.0 wrote this state"):
        library.check(scene.sandbox.stack())
