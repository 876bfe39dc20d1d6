"""Small resources, events and plugins for tests of the core."""

import json

from assistant.evidence.build import build_evidence
from assistant.evidence.mapping import Knowledge, map_resources
from assistant.model.events import PreviewBuilder
from assistant.model.evidence import Answer, Experiments, Ternary, Trial
from assistant.model.recipe import Recipes
from assistant.model.redaction import Redactor
from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.model.state import Resource, State
from assistant.model.urn import name_of
from assistant.model.values import (
    SECRET_SIGNATURE,
    SIGNATURE,
    is_blank,
    is_object,
    is_zero,
    opened,
    revealed,
)
from assistant.recipes.loading import load_recipes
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


def step(
    op,
    old,
    inputs=None,
    *,
    changed=(),
    keys=(),
    planned=None,
    version="2.0.0",
    new_urn=None,
    provided_by=None,
):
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
        "provider": (provided_by or provider(version)).reference if version else "",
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


def builder(new, old=lambda *_: [], properties=None, types=None, recipes=(), **options):
    resource = {"inputProperties": properties, "properties": properties}
    schema = PackageSchema({"resources": {TYPE: resource}, "types": types} if properties else {})
    data = Recipes(recipes=tuple(recipes))
    return RepairBuilder(OLD, NEW, FakePlugin(old), FakePlugin(new), schema, data, **options)


def trial(stored, **fields):
    """Experiments in which both plugins are quiet, but for what `fields` say."""
    quiet = {"baseline": Answer(), "bump": Answer(), "carried": stored, "deployed": stored.inputs}
    return Trial(**{"old": OLD, "new": NEW, "new_type": stored.type, **quiet, **fields})


def evidence(stored, shown, trials=None, replaces=None, later=None, renames=None, recipes=()):
    """`trials` are by resource name. `replaces` is every bumped provider's answer."""
    data = load_recipes([]).model_copy(update={"recipes": tuple(recipes)})
    mapping = map_resources(stored, shown, Knowledge(data, renames or {}), later)
    by_urn = {u: trials[name_of(u)] for u in stored.by_urn if name_of(u) in (trials or {})}
    answers = dict.fromkeys(stored.providers, replaces or Ternary.NO)
    return build_evidence(stored, shown, mapping, data, Redactor(), Experiments(by_urn, answers))


def without_zeros(value):
    """Objects without their blank members, which providers use for "not set"."""
    value = opened(value)
    if is_object(value):
        value = {key: without_zeros(item) for key, item in value.items() if not is_blank(item)}
    elif isinstance(value, list):
        value = [without_zeros(item) for item in value]
    return None if is_zero(value) else value
