"""State migrations and extension packages do not make a preview incomplete."""

import json

import pulumi
import pytest

from assistant.model.state import Resource
from tests.support.building import error, part, preview, state, step, urn
from tests.support.widget_plugin import GADGET
from tests.support.workshop import Thing

BOX = "kit:index:Box"
COMPONENT = Resource(urn("box", BOX), BOX)
MIGRATED = "State migration planned (state entries: 2 before, 2 after).\n"


def info(about, message):
    return [{"diagnosticEvent": {"urn": about, "severity": "info", "message": message}}]


def test_a_step_that_loads_an_extension_is_passed_over():
    metadata = {"op": "extend-parameterize", "urn": "", "type": "", "old": None, "new": None}
    extension = [{name: {"metadata": metadata}} for name in ("resourcePreEvent", "resOutputsEvent")]
    shown = preview(extension, step("same", part("a")))
    assert (list(shown.steps), shown.complete(state(part("a")))) == ([urn("a")], True)


@pytest.mark.parametrize(
    ("message", "more", "unreached"),
    [
        (MIGRATED, [], ["outside"]),
        ("Something else.", [], ["old", "outside"]),
        (MIGRATED, error("the provider failed"), ["old", "outside"]),
    ],
)
def test_only_what_a_migration_rewrote_counts_as_reached(message, more, unreached):
    stored = state(COMPONENT, part("old", parent=COMPONENT.urn), part("outside"))
    shown = preview(
        info(COMPONENT.urn, message),
        step("same", COMPONENT, version=None),
        step("same", part("new", parent=COMPONENT.urn)),
        more,
    )
    assert shown.unreached(stored) == [urn(name) for name in unreached]


def test_a_migration_may_rename_the_resource_that_has_it():
    renamed = Resource(urn("crate", BOX), BOX)
    shown = preview(info(renamed.urn, MIGRATED), step("same", renamed, version=None))
    assert shown.unreached(state(COMPONENT, part("old", parent=COMPONENT.urn), part("b"))) == [
        urn("b")
    ]


@pytest.mark.bridge
def test_a_real_migration_leaves_the_preview_complete(shop):
    def rename(args):
        old = args.old_state[1]["urn"]
        new = old.removesuffix("old") + "new"
        state = json.loads(json.dumps(args.old_state).replace(old, new))
        return pulumi.StateMigrationResult(state, {old: new})

    def program(child, **options):
        box = pulumi.ComponentResource(BOX, "box", None, pulumi.ResourceOptions(**options))
        Thing(GADGET, child, "1.0.0", {"name": "same"}, parent=box)

    shop.deploy(lambda: program("old"))
    report, found = shop.check(lambda: program("new", state_migrations=[rename]))
    assert (report.complete, found) == (True, {})
