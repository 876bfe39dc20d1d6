"""Small resources, events and plugins for tests of the core."""

import json

from assistant.model.events import PreviewBuilder
from assistant.model.evidence import Answer
from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.model.state import Resource, State
from assistant.model.values import SECRET_SIGNATURE, SIGNATURE, revealed
from assistant.repairs.builder import RepairBuilder

TYPE = "kit:index:Part"
OLD, NEW = Release("kit", "1.0.0"), Release("kit", "2.0.0")
MASKED = {SIGNATURE: SECRET_SIGNATURE, "ciphertext": "[secret]"}


def urn(name, token=TYPE):
    return f"urn:pulumi:dev::shop::{token}::{name}"


def provider(version="1.0.0", name=None, **config):
    token = "pulumi:providers:kit"
    name = name or f"default_{version.replace('.', '_')}"
    inputs = {"version": version, **config}
    return Resource(urn(name, token), token, inputs, inputs, {"custom": True, "id": f"p-{name}"})


def part(name="a", inputs=None, outputs=None, token=TYPE, **fields):
    inputs = inputs or {}
    fields = {"custom": True, "id": f"id-{name}", "provider": provider().reference, **fields}
    return Resource(urn(name, token), token, inputs, inputs if outputs is None else outputs, fields)


def step(op, old, inputs=None, *, changed=(), keys=(), planned=None, version="2.0.0", new_urn=None):
    """The events of one step. `old` is a stored resource, or the URN of one to create."""
    created = isinstance(old, str)
    target = new_urn or (old if created else old.urn)
    new = None if op == "delete" else {"urn": target, "inputs": inputs or {}}
    metadata = {
        "op": op,
        "urn": target,
        "old": None if created else old.to_json(),
        "new": new,
        "diffs": list(changed),
        "keys": list(keys),
        "provider": provider(version).reference,
    }
    after = {**metadata, "new": new and {**new, "outputs": planned}}
    return [{"resourcePreEvent": {"metadata": metadata}}, {"resOutputsEvent": {"metadata": after}}]


def error(message, about=None):
    return [{"diagnosticEvent": {"urn": about, "message": message, "severity": "error"}}]


def events(*groups):
    found = [event for group in groups for event in group] + [
        {"summaryEvent": {}},
        {"cancelEvent": {}},
    ]
    return [{"sequence": number, **event} for number, event in enumerate(found)]


def preview(*groups):
    builder = PreviewBuilder()
    for event in events(*groups):
        builder.add(event)
    return builder.build()


def state(*resources):
    return State((provider(), *resources), {"version": 3, "deployment": {}})


def save(folder, groups, stored=None):
    """The arguments for `check_events`."""
    log = folder / "events.jsonl"
    log.write_text("".join(json.dumps(event) + "\n" for event in events(*groups)))
    if stored is None:
        return (log,)
    (folder / "state.json").write_text(json.dumps(stored.to_export()))
    return log, folder / "state.json"


class FakePlugin:
    """Answers from a function of the plain outputs, the inputs and the marker."""

    def __init__(self, judge):
        self._judge = judge

    def ask(self, resource, inputs):
        answer = self._judge(revealed(resource.outputs), revealed(inputs), resource.marker)
        if isinstance(answer, str):
            return Answer(error=answer)
        return Answer({(name.rstrip("!"),): name.endswith("!") for name in answer}, checked=inputs)

    diff = ask


def differing(outputs, inputs, marker=0, computed=("id", "__meta")):
    """A strict plugin: it reports every top-level property that is not the same."""
    names = sorted((outputs.keys() | inputs.keys()) - {*computed, "__defaults"})
    return [name for name in names if repr(outputs.get(name)) != repr(inputs.get(name))]


def pipeline(new, old=lambda outputs, inputs, marker: [], properties=None, types=None, **options):
    resource = {"inputProperties": properties, "properties": properties}
    schema = PackageSchema({"resources": {TYPE: resource}, "types": types} if properties else {})
    return RepairBuilder(OLD, NEW, FakePlugin(old), FakePlugin(new), schema, **options)
