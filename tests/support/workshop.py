"""Inline programs on the test provider, driven through the library."""

import json
from unittest.mock import patch

import pulumi
from pulumi import automation as auto

import assistant
from assistant.demo.sandbox import Sandbox
from assistant.engine import scratch
from assistant.model.urn import name_of
from tests.support import widget_plugin
from tests.support.quick_python import install_plugin


class Thing(pulumi.CustomResource):
    def __init__(self, token, name, version, inputs=None, **options):
        properties = {"name": name, **(inputs or {}), "address": None}
        super().__init__(
            token, name, properties, pulumi.ResourceOptions(version=version, **options)
        )


class Provider(pulumi.ProviderResource):
    def __init__(self, name, version, **config):
        super().__init__("widgets", name, config, pulumi.ResourceOptions(version=version))


def causes(report):
    return {name_of(finding.urn): (finding.op, *finding.causes) for finding in report.findings}


def without_a_copy(monkeypatch):
    def refuse(*_):
        raise scratch.UnfaithfulCopyError("this test has no copy")

    monkeypatch.setattr(scratch.ScratchStack, "__init__", refuse)


class Workshop(Sandbox):
    def __init__(self, folder, service=None, stack="dev"):
        super().__init__(folder)
        if service:
            service.serve(self)
        self.cloud = folder / "cloud"
        self.cloud.mkdir()
        self.env["WIDGETS_CLOUD"] = str(self.cloud)
        for version in widget_plugin.RELEASES:
            install_plugin(self.home, "widgets", version, widget_plugin)
        options = auto.LocalWorkspaceOptions(
            work_dir=str(self.project), env_vars=self.env, pulumi_command=self._command
        )
        self.inline = auto.create_stack(stack, "shop", lambda: None, opts=options)

    def running(self, program):
        self.inline.workspace.program = program
        return self.inline

    def deploy(self, program):
        stack = self.running(program)
        # After `up`, the SDK runs the CLI three more times for a result that no test reads.
        with patch.object(stack, "outputs"), patch.object(stack, "info"):
            stack.up()

    def check(self, program, **options):
        report = assistant.check(self.running(program), **options)
        return report, {name_of(finding.urn): finding for finding in report.findings}

    def plan(self, program, **options):
        return assistant.plan_repair(self.running(program), **options)

    def apply(self, plan):
        return assistant.apply_repair(self.inline, plan, confirm=lambda _: True)

    def repair(self, program, **options):
        return self.apply(self.plan(program, **options))

    def summary(self):
        """What the engine itself counts for the current program, less what is the same."""
        counts = self.inline.preview().change_summary
        return {
            str(getattr(op, "value", op)): n
            for op, n in counts.items()
            if op not in ("same", auto.OpType.SAME)
        }

    def run(self, command):
        """`refresh` or `destroy`, which old CLIs refuse for an inline program."""
        self.cli().output(command, command, "--yes", "--skip-preview")

    def drift(self, name, **values):
        (self.cloud / f"id-{name}").write_text(json.dumps(values))
