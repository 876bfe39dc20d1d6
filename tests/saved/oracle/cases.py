"""Generates resources, each with one edit by the user, one quirk of the provider, or both."""

import copy
import itertools
import random

from tests.saved.oracle.plugin import DETAILED, NATIVE, PLAIN

STRINGS = [
    "plain",
    "one.example.net",
    'say "a" => "b"',
    "tab\tand \\ slash",
    "naïve 🙂",
    "[urn=urn:pulumi:x::y::z::w]",
    "error: not an error",
    "ends with...",
    "x" * 200,
    "line one\nResources:\n}\n  - item: 1\nerror: no\nlast",
    '{"Version": "1", "Statement": [{"Effect": "Allow"}]}',
    "a: 1\nb:\n  - c\n",
    "42",
    "",
]
KEYS = ["team", "a.b/c", "aws:SourceArn", "with space", "error", "Resources"]
NAMES = ["web{}", "my db {}", "nightly{} update", "a:b/{}", "é{}"]
QUIRKS = [
    *("churn", "churn-replace", "churn-empty", "new-default", "changed-default"),
    *("dropped-default", "new-block", "stores-output", "respells", "stores-another"),
    *("delete-first", "drifts", "vanishes"),
]


def _other(rng, choices, value):
    return rng.choice([choice for choice in choices if choice != value])


EDITS = {
    "none": lambda rng, i: None,
    "number": lambda rng, i: i.update(size=_other(rng, [0, 7, 2.5, 1e21, -3], i["size"])),
    "string": lambda rng, i: i.update(note=_other(rng, STRINGS, i["note"])),
    "label": lambda rng, i: i.update(label=f"other words {rng.randrange(99)}"),
    "add": lambda rng, i: i.update(extra=rng.choice([*STRINGS, False, {"a": [1, {"b": 2}]}, []])),
    "remove": lambda rng, i: i.pop(rng.choice(["size", "note", "tags", "rules"])),
    "retype": lambda rng, i: i.update(size=rng.choice([[1], {"a": 1}, "many"])),
    "replace": lambda rng, i: i.update(zone="south"),
    "replace-and-more": lambda rng, i: i.update(zone="south", size=99),
    "tag": lambda rng, i: i["tags"].update({rng.choice(KEYS): "new value"}),
    "nested": lambda rng, i: i["rules"][1].update(port=9090),
    "append": lambda rng, i: i["rules"].append({"port": 1, "hosts": ["c"]}),
    "shift": lambda rng, i: i["rules"].pop(0),
    "secret": lambda rng, i: i.update(password={"$secret": "another secret"}),
    "asset": lambda rng, i: i.update(source={"$asset": "two\n}\nlines"}),
    "override-default": lambda rng, i: i.update(tier="gold"),
}


def _inputs(rng, edit, quirk):
    inputs = {
        "quirk": quirk,
        "label": f"some words {rng.randrange(99)}",
        "zone": "north",
        "size": rng.choice([1, 8080, 0.5]),
        "note": rng.choice(STRINGS),
        "tags": {key: rng.choice(STRINGS[:7]) for key in rng.sample(KEYS, 2)},
        "rules": [{"port": 80, "hosts": ["a", "b"]}, {"port": 443, "hosts": []}],
    }
    inputs |= {"password": {"$secret": "a first secret"}} if edit == "secret" else {}
    return inputs | ({"source": {"$asset": "one\n}\nline"}} if edit == "asset" else {})


def generate(count, seed):
    """The resources as deployed, and as the edited program has them. Both are by name."""
    rng = random.Random(seed)
    kinds = [(edit, "none") for edit in [*EDITS, "create", "delete", "dependent"][1:]]
    kinds += [("none", quirk) for quirk in QUIRKS]
    kinds += [(rng.choice([*EDITS]), quirk) for quirk in QUIRKS]
    types = rng.sample([DETAILED, PLAIN, NATIVE], 3)
    deployed, edited, replaced = {}, {}, None
    for number, (edit, quirk) in zip(range(count), itertools.cycle(kinds)):
        name = rng.choice(NAMES).format(number)
        token = types[(number + number // len(kinds)) % 3]
        entry = {"type": token, "child": rng.random() < 0.1, "inputs": _inputs(rng, edit, quirk)}
        if edit == "dependent":
            entry["inputs"]["peer"] = {"$address": replaced}
        replaced = name if edit == "replace" else replaced
        if edit != "create":
            deployed[name] = entry
        if edit != "delete":
            edited[name] = copy.deepcopy(entry)
            EDITS.get(edit, EDITS["none"])(rng, edited[name]["inputs"])
    return deployed, edited
