"""Compares a repaired stack's preview with a twin's, so that no expected values are needed.

A program is deployed on the old release, bumped, edited and repaired. Its twin is deployed on the
new release and gets the same edits. Pulumi's own previews of the two must then be equal.
"""

import json
from contextlib import contextmanager, suppress
from random import Random
from unittest import mock

import pulumi
from pulumi import automation as auto
from pulumi.runtime import settings
from pulumi.runtime.proto import resource_pb2

import assistant
from assistant.engine import preview, scratch
from assistant.model.urn import name_of
from tests.support.bridge import BRIDGE_VERSION, parameter_value
from tests.twin.programs import Generator
from tests.twin.results import Result

HARM = {"same": 0, "update": 1, "create": 2, "replace": 3, "delete": 3}
ACCEPTED = {"program", "cascade", "unexplained"}


def program_of(subject, version, nodes):
    def program():
        reference = _package(subject, version)
        pinned = None if subject.bridged else version
        group = provider = None
        if any(node.grouped for node in nodes):
            group = pulumi.ComponentResource("twin:index:Group", "group")
        if any(node.explicit for node in nodes):
            options = pulumi.ResourceOptions(version=pinned)
            provider = pulumi.ProviderResource(
                subject.package, "main", {}, options, package_ref=reference()
            )

        def create(node, value=None):
            value = pulumi.Output.secret(node.secret) if node.secret else value
            inputs = {node.kind.output: None, **node.inputs_with(value)}
            options = pulumi.ResourceOptions(
                version=pinned,
                parent=group if node.grouped else None,
                provider=provider if node.explicit else None,
                ignore_changes=list(node.ignore_changes),
                replace_on_changes=list(node.replace_on_changes),
                protect=node.protect,
                aliases=[_alias(node, *node.was)] if node.was else None,
            )
            made = pulumi.CustomResource(
                node.kind.token, node.name, inputs, options, package_ref=reference()
            )
            output = getattr(made, node.kind.output)
            for reader in (other for other in nodes if other.source == node.key):
                if reader.inside_apply:
                    output.apply(lambda text, reader=reader: create(reader, text))
                else:
                    create(reader, output)

        for node in nodes:
            if node.source is None:
                create(node)

    return program


def _alias(node, name, grouped):
    parent = "twin:index:Group$" if grouped else ""
    return f"urn:pulumi:{pulumi.get_stack()}::twin::{parent}{node.kind.token}::{name}"


def _package(subject, version):
    """Gives what a generated SDK passes as `package_ref`."""
    if not subject.bridged:
        return lambda: None
    value = parameter_value(subject.package, version)
    request = resource_pb2.RegisterPackageRequest(
        name="terraform-provider",
        version=BRIDGE_VERSION,
        parameterization={"name": subject.package, "version": version, "value": value},
    )
    registered = settings.get_monitor().RegisterPackage(request).ref

    async def reference():
        return registered

    return reference


def steps_of(stack):
    """By name: the step and its changed properties. None if the preview stops early.

    This reads the SDK's events, and uses nothing of the tool's.
    """
    events = []
    with suppress(auto.CommandError):
        stack.preview(on_event=events.append)
    errors = [e.diagnostic_event for e in events if e.diagnostic_event]
    errors = [e.message for e in errors if e.severity == "error"]
    if any("protect" not in text and "preview failed" not in text for text in errors):
        return None
    found = (event.resource_pre_event.metadata for event in events if event.resource_pre_event)
    return {
        name_of(step.urn): (step.op.value, frozenset(step.diffs or ()))
        for step in found
        if HARM.get(step.op.value) and not step.type.startswith("pulumi:")
    }


@contextmanager
def _recording(rehearsed):
    """Keeps the events of the tool's first preview, and takes the copy away if asked."""
    logs, event_log = [], preview.event_log

    def recorded(version, folder, on_line):
        logs.append(lines := [])
        return event_log(version, folder, lambda line: (lines.append(line), on_line(line)))

    refusal = scratch.UnfaithfulCopyError("this case has no copy")
    with mock.patch.object(preview, "event_log", recorded):
        if rehearsed:
            yield logs
        else:
            with mock.patch.object(scratch.ScratchStack, "__init__", side_effect=refusal):
                yield logs


def compare_previews(subject, seed, folder):
    random = Random(f"{subject}/{seed}")
    case = Generator(subject.kinds, random).case()
    has_copy = random.random() < 0.75
    with subject.sandbox(folder, (subject.old, subject.new)) as sandbox:

        def deployed(name, version):
            options = auto.LocalWorkspaceOptions(
                work_dir=str(sandbox.project), env_vars=sandbox.env
            )
            before = program_of(subject, version, case.before)
            stack = auto.create_stack(name, "twin", before, opts=options)
            stack.up()
            stack.workspace.program = program_of(subject, subject.new, case.after)
            return stack

        try:
            wanted = steps_of(deployed("twin", subject.new))
            stack = wanted is not None and deployed("dev", subject.old)
        except auto.CommandError as error:
            return Result("invalid", ["it does not deploy"], details={"error": str(error)[-1500:]})
        if not stack:
            return Result("invalid", ["the twin's preview fails"])

        state = folder / "state.json"
        state.write_bytes((folder / "backend/.pulumi/stacks/twin/dev.json").read_bytes())
        reports, repaired, refusals = {}, set(), []
        with _recording(has_copy) as logs:
            try:
                plan = assistant.plan_repair(stack)
                reports["check"], refusals = plan.report, [r.reason for r in plan.refusals]
                if plan.repairs:
                    result = assistant.apply_repair(stack, plan, confirm=lambda _: True)
                    reports["after"] = result.report.stacks[0]
                    repaired = {name_of(repair.urn) for repair in plan.repairs}
            except (assistant.PreviewError, assistant.VerificationError) as error:
                refusals.append(str(error))
        (folder / "events").write_text("\n".join(line.strip() for line in logs[0]))
        reports["saved"] = assistant.check_events(folder / "events", state).stacks[0]
        left = steps_of(stack)

    verdict, why = _verdict(case, has_copy, wanted, left, reports, repaired, refusals)
    details = {"case": repr(case), "twin": wanted, "left": left, "refusals": refusals}
    details |= {
        k: {name_of(f.urn): (f.op, f.causes) for f in r.findings} for k, r in reports.items()
    }
    options = ("inside_apply", "explicit", "ignore_changes", "replace_on_changes", "protect")
    covered = [name for name in options if any(getattr(node, name) for node in case.after)]
    covered += [*case.edits, "rehearsed" if has_copy else "unrehearsed"]
    plain = json.loads(json.dumps(details, default=sorted))
    return Result(verdict, [why] if why else [], len(repaired), covered, plain)


def _verdict(case, has_copy, wanted, left, reports, repaired, refusals):
    # A preview that does not register a renamed resource knows only its old name.
    new_names = {node.was[0]: node.name for node in case.after if node.was}
    if lacking := dict(_lacking(wanted, left, refusals)):
        touched = lacking.keys() & {*repaired, *map(new_names.get, repaired)}
        # An untouched resource previews as it would without the tool: the old release stored less.
        return ("hidden" if touched else "provider"), lacking[min(touched or lacking)]
    rehearsed = bool(repaired) and has_copy
    for source, report in reports.items():
        findings = {new_names.get(name_of(f.urn), name_of(f.urn)): f for f in report.findings}
        sees_all = (source == "after" and left == wanted) or (source == "check" and rehearsed)
        for name in wanted:
            finding = findings.get(name)
            if not (sees_all or (finding and report.complete)):
                continue
            if not finding or not ACCEPTED & {*finding.causes}:
                return "mislabelled", f"{source} calls {name} {finding and finding.causes}"
    if left == wanted:
        return "equal", ""
    if left is not None and _ops(left) == _ops(wanted) and not refusals:
        return "same-steps", "a step lists more properties"
    return "more", refusals[0] if refusals else "the steps differ, with no refusal"


def _lacking(wanted, left, refusals):
    for name, (op, changed) in wanted.items() if left is not None else ():
        own, shown = left.get(name, ("same", frozenset()))
        # Inside an `apply()` that does not run, nothing is created, and what exists is deleted.
        skipped = op == "create" and any(step not in wanted.values() for step in left.values())
        if HARM[own] < HARM[op] and not skipped:
            yield name, f"{name} would {op}, and its step is {own}"
        elif own == op and not refusals and not changed <= shown:
            yield name, f"{name} lacks the change to {sorted(changed - shown)}"


def _ops(steps):
    return {name: op for name, (op, _) in steps.items()}
