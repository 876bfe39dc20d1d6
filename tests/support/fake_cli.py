"""A stack on a file backend, with a CLI that runs in this process and only exports and imports.

It is for the states of a write, which need no engine. tests/e2e/test_faults.py has the real CLI.
"""

import base64
import json
import os
from pathlib import Path
from types import SimpleNamespace

from assistant.engine.cli import Outcome, StackHandle
from assistant.model.state import State

FAILED = Outcome(True, "", "error: no")


class FakeCli:
    def __init__(self, folder, state):
        (folder / "Pulumi.yaml").write_text("name: dns\nruntime: python\n")
        self._checkpoint = folder / ".pulumi/stacks/dns/dev.json"
        self._checkpoint.parent.mkdir(parents=True)
        self.history, self._faults = [], []
        self.write(state)
        workspace = SimpleNamespace(
            work_dir=str(folder),
            pulumi_home=str(folder / "home"),
            env_vars={"PULUMI_BACKEND_URL": f"file://{folder}", "ASSISTANT_BACKUP_DIR": ""},
            pulumi_command=SimpleNamespace(command="pulumi", version="3.200.0"),
        )
        self.stack = StackHandle("dev", workspace)

    @property
    def state(self):
        """Decrypted."""
        return State.from_export(self._export(decrypt=True))

    def write(self, state):
        """As an import does: it encrypts afresh, and keeps a copy of the file that it replaces."""
        if self._checkpoint.exists():
            self._checkpoint.with_suffix(".json.bak").write_bytes(self._checkpoint.read_bytes())
        latest = json.loads(json.dumps(state.to_export()["deployment"]), object_hook=_encrypted)
        self._checkpoint.write_text(json.dumps({"version": 3, "checkpoint": {"latest": latest}}))

    def at(self, command, nth=1, *, before=None, after=None):
        """Acts at the nth such command from now. An action may return the command's outcome."""
        self._faults.append(SimpleNamespace(command=command, left=nth, before=before, after=after))

    def run(self, *arguments, on_stack=True, stdin=""):
        matching = [fault for fault in self._faults if fault.command in arguments]
        for fault in matching:
            fault.left -= 1
        due = next((fault for fault in matching if fault.left == 0), None)
        if due and due.before and (outcome := due.before()):
            return outcome
        outcome = Outcome(False, json.dumps(self._answer(arguments, stdin)), "")
        return (due and due.after and due.after()) or outcome

    def _answer(self, arguments, stdin):
        match arguments:
            case ("stack", "export", *flags):
                return self._export(decrypt="--show-secrets" in flags)
            case ("stack", "history", *_):
                return self.history
            case ("stack", "import", *flags):
                text = Path(flags[1]).read_text() if flags else stdin
                return self.write(State.from_export(json.loads(text, object_hook=_decrypted)))
        raise AssertionError(f"the fake CLI has no command {arguments}")

    def _export(self, decrypt):
        stored = json.loads(
            self._checkpoint.read_text(), object_hook=_decrypted if decrypt else None
        )
        return {"version": 3, "deployment": stored["checkpoint"]["latest"]}


def _encrypted(node):
    if "plaintext" in node:
        node["ciphertext"] = base64.b64encode(
            os.urandom(6) + node.pop("plaintext").encode()
        ).decode()
    return node


def _decrypted(node):
    if "ciphertext" in node:
        node["plaintext"] = base64.b64decode(node.pop("ciphertext"))[6:].decode()
    return node
