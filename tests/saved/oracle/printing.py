"""Has the real CLI print a run in each of its text forms."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pexpect

from assistant.demo import plugin_server
from assistant.demo.sandbox import Sandbox
from tests.saved.oracle import plugin

_PROMPT = "Do you want to perform this update"


class Printer(Sandbox):
    def __init__(self, folder):
        super().__init__(folder)
        self.env |= {"PULUMI_DEBUG_COMMANDS": "true", "TERM": "xterm"}

    def run(self, *arguments):
        """Both streams together, as a CI log has them."""
        return subprocess.run(
            ["pulumi", *map(str, arguments), "--non-interactive"],
            cwd=self.project,
            env=os.environ | self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=300,
        ).stdout

    def in_a_terminal(self, *arguments, details=False):
        """Every byte that a terminal gets. With `details`, it asks for those at the prompt."""
        # The CLI prints no table where it finds that it runs in CI.
        env = {k: v for k, v in os.environ.items() if k in ("PATH", "HOME", "GOGC")} | self.env
        options = {"cwd": self.project, "env": env, "dimensions": (400, 200), "timeout": 300}
        child = pexpect.spawn("pulumi", [*map(str, arguments)], encoding="utf-8", **options)
        text = ""
        if details:
            child.expect("details")
            text = child.before + child.after
            child.send("details\r")
            child.expect(r"\[urn=")
            text += child.before + child.after
            child.expect(_PROMPT)
            text += child.before
            child.send("no\r")
        child.expect(pexpect.EOF)
        child.close()
        return text + child.before

    def replayed(self, events, kind="update"):
        """The forms that the CLI can print again from an event log. It then prints no heading."""
        replay = ("replay-events", kind, events, "--preview")
        forms = {
            "log": self.run(*replay),
            "diff in colour": self.run(*replay, "--diff", "--color", "always"),
            "diff of all steps": self.run(
                *replay, "--diff", "--show-replacement-steps", "--show-sames"
            ),
        }
        return {form: f"Previewing {kind} (dev):\n{text}" for form, text in forms.items()}


class KitStack(Printer):
    """A stack on the provider in `plugin.py`."""

    def __init__(self, folder, resources):
        super().__init__(folder)
        for version in (plugin.OLD, plugin.NEW):
            plugin_server.install(self.home, "kit", version, plugin.__file__)
        shutil.copy(Path(__file__).with_name("program.py"), self.project / "__main__.py")
        (self.project / "Pulumi.yaml").write_text("name: shop\nruntime: python\n")
        self.use(resources, plugin.OLD, url="a.example")
        self.run("stack", "init", "dev")
        printed = self.run("up", "--yes", "--skip-preview")
        assert f"{len(resources) + 2} created" in printed, printed
        self.state = folder / "state.json"
        self.run("stack", "export", "--file", self.state)

    def use(self, resources, version, **outputs):
        spec = {"version": version, "resources": resources, "outputs": outputs}
        (self.project / "spec.json").write_text(json.dumps(spec))

    def preview(self, name, *, with_details=True):
        """The event log of a preview, and its text in each form."""
        events = self.folder / f"{name}.jsonl"
        forms = {"diff": self.run("preview", "--diff", "--event-log", events)}
        if with_details:
            forms["table and details"] = self.in_a_terminal("up", details=True)
            forms["table"] = forms["table and details"].partition(_PROMPT)[0]
        return events, forms | self.replayed(events)

    def refresh(self):
        events = self.folder / "refresh.jsonl"
        diff = self.run("refresh", "--preview-only", "--diff", "--event-log", events)
        return events, {"diff": diff} | self.replayed(events, "refresh")
