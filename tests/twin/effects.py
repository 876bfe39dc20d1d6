"""Decides whether a deployment did only what the user wrote. It uses nothing of the tool's.

The evidence is the server's answers and the stack's outputs, before and after, and the steps that
Pulumi carried out. A change is the user's if the edit states it: this input, this value. Otherwise
a twin must show it: the same program, first deployed on the new release, and given the same edit.
"""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field

from tests.twin.stories import inputs_of

_OUTPUT = "output "


class RefusedEditError(Exception):
    """The server refuses the user's edit, even with no upgrade."""


@dataclass(frozen=True)
class Deployment:
    before: dict
    after: dict
    """As `leaves` gives them."""
    steps: dict = field(default_factory=dict)
    """Each `create`, `delete` and `replace`, by the resource's key."""
    error: str = ""

    @property
    def changed(self):
        return changed_places(self.before, self.after)


@dataclass(frozen=True)
class Harm:
    kind: str
    where: str = ""
    before: object = None
    after: object = None

    def __str__(self):
        return f"{self.kind}: {self.where}: {self.before!r:.200} -> {self.after!r:.600}"


def leaves(objects, outputs=None):
    """Every value by its place: the object or stack output, and the field in it."""
    found = {}
    exported = {_OUTPUT + k: {k: v} for k, v in (outputs or {}).items() if v is not None}
    for path, data in (objects | exported).items():
        found[path, "(exists)"] = True
        found |= {(path, name): value for name, value in _flat(data)}
    return found


def _flat(value, name=""):
    """JSON text counts as what it holds. Null, an empty list and an empty map count as absent."""
    if isinstance(value, str) and value.startswith("{"):
        with suppress(ValueError):
            value = json.loads(value) or value
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict):
        value = value[0]
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _flat(item, f"{name}.{key}" if name else key)
    elif value not in (None, []):
        yield name, value


def changed_places(before, after):
    return sorted(p for p in before.keys() | after.keys() if before.get(p) != after.get(p))


def harms(story, real, edited_by_hand, twin):
    """What `real` did besides the user's edit, or left undone. Raises RefusedEditError.

    `edited_by_hand` are places. `twin` is a function, since most cases need no twin.
    """
    if real.error:
        if story.is_edited and twin().error:
            raise RefusedEditError(twin().error)
        return [Harm("up failed", after=real.error)]
    edit = _Edit(story)
    found = []
    for key in sorted(real.steps.keys() | edit.steps.keys()):
        step = real.steps.get(key)
        if step != edit.steps.get(key):
            if key not in edit.reaches or step != twin().steps.get(key):
                found.append(Harm("wrong step", key, edit.steps.get(key), step))
    for place in real.changed:
        if edit.states(place, real.after.get(place)) or _is_new_empty_output(place, real):
            continue
        if _owner(place) in edit.reaches and _twin_shows(place, real, twin(), edited_by_hand):
            continue
        found.append(_harm(_kind_of_change(place, real, edited_by_hand), place, real))
    for key, name, value in edit.values:
        if key and not any(_is_set(key, name, value, *leaf) for leaf in real.after.items()):
            found += [_harm("edit lost", p, real) for p in _undone(key, name, real, twin)]
    return found


class _Edit:
    """What the difference between the two programs says."""

    def __init__(self, story):
        before, after = ({n.key: n for n in side} for side in (story.case.before, story.case.after))
        self.steps = dict.fromkeys(after.keys() - before.keys(), "create")
        self.steps |= dict.fromkeys(before.keys() - after.keys(), "delete")
        # Provider config, such as default tags, may apply to any resource.
        self.values = [(None, *v) for v in _edited(story.settings_before, story.settings_after)]
        edited = set(self.steps)
        for key in sorted(before.keys() & after.keys()):
            old, new = (
                {k: v for k, v in inputs_of(node).items() if k not in node.ignore_changes}
                for node in (before[key], after[key])
            )
            self.values += [(key, *value) for value in _edited(old, new)]
            edited |= {key} if old != new else set()
        nodes = before | after
        for key, node in nodes.items():
            edited |= {key} if edited & {node.source, node.parent} else set()
        self.reaches = edited | {nodes[key].parent for key in edited if nodes[key].parent}
        """The edited resources, those that read them, and those that they are created in."""

    def states(self, place, value):
        if _owner(place) in self.steps:
            return True
        return any(_is_set(*edit, place, value) for edit in self.values)


def _edited(old, new):
    old, new = dict(_flat(old)), dict(_flat(new))
    return [(name, new.get(name)) for name in changed_places(old, new)]


def _is_new_empty_output(place, real):
    """True if a null output is now `[]` or `{}`. A refresh does this with no upgrade too."""
    fields = [field for name, field in real.after if name == place[0]]
    return place[0].startswith(_OUTPUT) and place not in real.before and fields == [place[1]]


def _owner(place):
    """The key of the resource that an object or output is named for."""
    return next(reversed(re.findall(r"\br\d+\b", place[0])), None)


def _is_set(key, name, wanted, place, value):
    """True if this place is that input of that resource, and holds the wanted value."""
    if key not in (None, _owner(place)) or not _is_field_of(name, place):
        return False
    if isinstance(wanted, list) and isinstance(value, list):
        return sorted(map(str, wanted)) == sorted(map(str, value))
    return str(wanted) == str(value) or not (wanted or value)


def _is_field_of(name, place):
    """Servers spell an input in their own case, and often in the singular or without its unit."""

    def stem(text):
        last = re.split("[.-]", text)[-1].lower().replace("_", "")
        return re.sub("(seconds|ies|es|e|s|y)$", "", last)

    return stem(name) == stem(place[1])


def _twin_shows(place, real, twin, edited_by_hand):
    if twin.error:
        return False
    # An edit that replaces an object says that all of it goes. An output must still get a value.
    owner, is_output = _owner(place), place[0].startswith(_OUTPUT)
    if real.steps.get(owner) == twin.steps.get(owner) == "replace" and not is_output:
        return True
    if place in edited_by_hand or place not in twin.changed:
        return False
    if real.after.get(place) == twin.after.get(place):
        return True
    # IDs, keys and times differ between any two deployments.
    is_generated = real.before.get(place) != twin.before.get(place) or place not in real.before
    return is_generated and place in real.after and place in twin.after


def _undone(key, name, real, twin):
    """The places where the twin's edit takes effect, and the real one left the same old value."""
    kept = (
        place
        for place in real.after
        if _owner(place) == key and _is_field_of(name, place) and place not in real.changed
    )
    return [
        place
        for place in kept
        if twin().before.get(place) == real.before[place] and place in twin().changed
    ]


def _kind_of_change(place, real, edited_by_hand):
    if place[0].startswith(_OUTPUT):
        return "output changed" if (place[0], "(exists)") in real.after else "output lost"
    return "hand edit reverted" if place in edited_by_hand else "server changed"


def _harm(kind, place, real):
    return Harm(kind, " ".join(place), real.before.get(place), real.after.get(place))
