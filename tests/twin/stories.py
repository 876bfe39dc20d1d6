"""What happens to a stack between its deployment and the bump, and its program as YAML."""

import json
from dataclasses import dataclass, field
from random import Random

import yaml

from tests.twin.programs import Case, Generator

PROJECT, STACK = "twin", "dev"


@dataclass(frozen=True)
class Export:
    """A stack output."""

    node: str
    property: str
    secret: bool = False


@dataclass(frozen=True)
class Story:
    case: Case
    exports: tuple = ()
    settings_before: dict = field(default_factory=dict)
    settings_after: dict = field(default_factory=dict)
    """The provider's config, besides what it needs to reach the server."""
    hand_edits: tuple = ()
    """Each is a resource's key and a call to the server. They follow the first deployment."""
    refreshed: bool = False
    """Whether `pulumi refresh` runs after the hand edits, on the old release."""

    @property
    def is_edited(self):
        return (self.case.before, self.settings_before) != (self.case.after, self.settings_after)

    @property
    def features(self):
        return [
            *(self.case.edits or ["no edit"]),
            *["provider config"] * (self.settings_before != self.settings_after),
            *["hand edit"] * bool(self.hand_edits),
            *["refresh"] * self.refreshed,
            *["secret output"] * any(export.secret for export in self.exports),
        ]


def draw_story(kinds, settings, seed):
    """`settings` has values for the provider's config."""
    random = Random(seed)
    generator = Generator(kinds, random, in_python=False)
    case = generator.case(sizes=(2, 3, 4), edit_counts=(0, 1, 1, 2))
    exports = tuple(
        Export(node.key, random.choice(node.kind.exports), secret=random.random() < 0.3)
        for node in random.choices(case.before, k=3)
    )
    before = {key: random.choice(pool) for key, pool in settings.items() if random.random() < 0.4}
    after = dict(before)
    if random.random() < 0.2:
        key = random.choice(list(settings))
        after[key] = random.choice([value for value in settings[key] if value != before.get(key)])
    hand_edits = ()
    editable = [node for node in case.before if node.kind.hand_edits]
    if editable and random.random() < 0.35:
        # An update can revert a hand edit, so those on edited resources matter most.
        node = random.choice(editable + [node for node in editable if node not in case.after] * 3)
        name = node.inputs.get("name") or node.inputs.get("roleName") or "<name>"
        call = json.dumps(random.choice(node.kind.hand_edits)).replace("<name>", name)
        hand_edits = ((node.key, _named(json.loads(call), node)),)
    return Story(case, exports, before, after, hand_edits, refreshed=random.random() < 0.3)


def inputs_of(node):
    """With its secret as plain text, and without the outputs that it reads."""
    return _named(node.inputs_with(node.secret), node)


def _named(value, node):
    text = json.dumps(value).replace("<name>", f"twin-{node.key}")
    return json.loads(text.replace("<parent>", f"twin-{node.parent}"))


def program_text(story, package, connection, *, edited, bumped):
    """`connection` is the config that points the provider at the server."""
    nodes = {node.key: node for node in (story.case.after if edited else story.case.before)}
    settings = connection | (story.settings_after if edited else story.settings_before)
    resources = {key: _resource(node, nodes) for key, node in nodes.items()}
    if any(node.explicit for node in nodes.values()):
        resources["main"] = {"type": f"pulumi:providers:{package}", "properties": settings}
    outputs = {}
    for export in story.exports:
        if node := nodes.get(export.node):
            renamed = node.kind.renamed if bumped else {}
            value = f"${{{export.node}.{renamed.get(export.property, export.property)}}}"
            name = f"{export.node}-{export.property}"
            outputs[name] = {"fn::secret": value} if export.secret else value
    program = {
        "name": PROJECT,
        "runtime": "yaml",
        "config": {f"{package}:{key}": {"value": value} for key, value in settings.items()},
        "resources": resources,
        "outputs": outputs,
    }
    # Going through JSON keeps YAML anchors out of the text.
    plain = json.loads(json.dumps(program))
    return yaml.safe_dump(plain, sort_keys=False, default_flow_style=None, width=200)


def _resource(node, nodes):
    text = None
    if node.secret:
        text = {"fn::secret": node.secret}
    elif node.source:
        text = f"${{{node.source}.{nodes[node.source].kind.output}}}"
    properties = _named(node.inputs_with(text), node)
    if node.parent:
        own, _, read = node.kind.parent
        reference = f"${{{node.parent}.{read}}}"
        properties[own] = properties.get(own, "<read>").replace("<read>", reference)
    options = {
        "provider": node.explicit and "${main}",
        "ignoreChanges": node.ignore_changes,
        "replaceOnChanges": node.replace_on_changes,
        "protect": node.protect,
        "aliases": node.was and [f"urn:pulumi:{STACK}::{PROJECT}::{node.kind.token}::{node.key}"],
    }
    resource = {
        "type": node.kind.token,
        "name": node.was and node.name,
        "properties": properties,
        "options": {name: value for name, value in options.items() if value},
    }
    return {key: value for key, value in resource.items() if value}
