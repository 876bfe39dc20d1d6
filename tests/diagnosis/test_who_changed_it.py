"""Changes that look like the user's and are not, or the reverse, each beside its near misses."""

from dataclasses import replace

import pytest

from assistant.diagnosis.diagnose import diagnose
from assistant.model.edit import Edit
from assistant.model.evidence import Answer, LiveObject, Refreshed
from assistant.model.schema import PackageSchema
from assistant.model.state import Resource
from assistant.model.values import Secret
from tests.support.building import TYPE, evidence, part, preview, state, step, trial, urn

SCHEMA = PackageSchema({"resources": {TYPE: {}}}).resource(TYPE)


def judged(stored, shown, trials=None, others=(), **fields):
    found = diagnose(replace(evidence(state(*others, stored), preview(*shown), trials), **fields))
    (finding,) = (finding for finding in found if finding.urn == stored.urn)
    whole = {"": finding.causes[-1]} if finding.rule else {}
    return {item.path: item.cause for item in finding.properties} | whole


def edited(stored, program, version="1.0.0", **fields):
    return [step("update", stored, program, changed=list(program), version=version, **fields)]


def test_another_type_with_no_bump_is_an_edit():
    stored = part("a", {"port": "8080"})
    assert judged(stored, edited(stored, {"port": 8080})) == {"port": "program"}


@pytest.mark.parametrize(("converted", "cause"), [(True, "churn"), (False, "program")])
def test_under_a_bump_it_is_the_upgrades_only_if_the_schemas_type_changed(converted, cause):
    stored = part("a", {"port": "8080"})
    carrying = (Edit(op="convert", side="inputs", path="port"),) if converted else ()
    found = trial(stored, schema=SCHEMA, carrying=carrying, bump=Answer({("port",): False}))
    assert judged(stored, edited(stored, {"port": 8080}, "2.0.0"), {"a": found}) == {"port": cause}


@pytest.mark.parametrize(
    ("touched", "deployed", "cause"),
    [
        pytest.param(True, ["default", "web"], "drift", id="the code is as it was deployed"),
        pytest.param(True, ["web"], "program", id="the refresh left this input alone"),
        pytest.param(True, ["ci"], "program", id="the code changed too"),
        pytest.param(True, None, "unexplained", id="the backend keeps no earlier state"),
        pytest.param(False, None, "program", id="the refresh left this resource alone"),
    ],
)
def test_an_input_that_a_refresh_rewrote(touched, deployed, cause):
    stored = part("a", {"policies": ["web"]})
    earlier = deployed and state(part("a", {"policies": deployed}))
    refreshed = Refreshed(frozenset([stored.urn] * touched), earlier)
    shown = edited(stored, {"policies": ["default", "web"]})
    assert judged(stored, shown, refreshed=refreshed) == {"policies": cause}


@pytest.mark.parametrize(
    ("file", "before", "after", "cause"),
    [
        ("venv/lib/site-packages/kit/web.py", {"size": 1}, {"size": 1}, "unexplained"),
        ("node_modules/kit/web.js", {}, {}, "unexplained"),
        ("../lib/web.py", {"size": 1}, {"size": 1}, "unexplained"),
        pytest.param("../lib/web.py", {"size": 1}, {"size": 2}, "program", id="its inputs changed"),
        pytest.param("web.py", {"size": 1}, {"size": 1}, "program", id="the project's own"),
    ],
)
def test_the_child_of_a_component_from_a_library(file, before, after, cause):
    parent = Resource(urn("site", "lib:index:Web"), "lib:index:Web", before)
    child = part("a", {"name": "x"}, parent=parent.urn, sourcePosition=f"project:///{file}#9")
    op = "same" if before == after else "update"
    shown = [step(op, parent, after, version=None), *edited(child, {"name": "y"})]
    assert judged(child, shown, others=[parent]) == {"name": cause}


@pytest.mark.parametrize(
    ("size", "wrap", "expected"),
    [
        (5, dict, {"db.user": "provider-change"}),
        (9, dict, {"db.user": "provider-change", "db.size": "program"}),
        pytest.param(5, Secret, {"db": "provider-change"}, id="the keys of a secret are secret"),
        pytest.param(9, Secret, {"db": "program", "": "unexplained"}, id="and beside an edit"),
    ],
)
def test_a_change_inside_a_block_names_its_key(size, wrap, expected):
    stored = part("a", {"db": {"size": 5}})
    changes = Answer({("db",): False})
    live = LiveObject({"db": wrap({"size": 5, "user": "vault", "note": ""})}, changes)
    planned = {"db": {"size": size, "user": "", "off": False}}
    shown = edited(stored, {"db": {"size": size}}, "2.0.0", planned=planned)
    found = judged(stored, shown, {"a": trial(stored, bump=changes, live=live)})
    assert found == expected


@pytest.mark.parametrize(
    ("live", "expected"),
    [
        ("", {"policy": "program", "": "drift"}),
        pytest.param("list", {"policy": "program"}, id="adopted"),
    ],
)
def test_an_edit_to_a_value_that_the_cloud_changed_too(live, expected):
    stored = part("a", {"policy": "read"})
    found = trial(stored, live=LiveObject({"policy": live}, Answer(), drifted=(("policy",),)))
    assert judged(stored, edited(stored, {"policy": "list"}, "2.0.0"), {"a": found}) == expected


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("../../app/web.py", "program"),
        ("../../lib/web.py", "unexplained"),
        ("../../app/venv/site-packages/web.py", "unexplained"),
    ],
)
def test_an_inline_programs_own_component_is_no_library(file, cause):
    position = {"sourcePosition": "project:///../../app/deploy.py#3"}
    parent = Resource(urn("site", "lib:index:Web"), "lib:index:Web", fields=position)
    child = part("a", {"name": "x"}, parent=parent.urn, sourcePosition=f"project:///{file}#9")
    shown = [step("same", parent, version=None), *edited(child, {"name": "y"})]
    assert judged(child, shown, others=[parent]) == {"name": cause}


def test_to_keep_what_a_refresh_found_the_program_takes_the_stored_value():
    stored = part("a", {"tier": "gold"})
    refreshed = Refreshed(frozenset([stored.urn]), state(part("a", {"tier": "basic"})))
    found = evidence(state(stored), preview(*edited(stored, {"tier": "basic"})))
    (finding,) = diagnose(replace(found, refreshed=refreshed))
    assert 'set `tier` to "gold"' in finding.remedies[0].summary


@pytest.mark.parametrize(("name", "hazards"), [("region", ()), ("tier", ("same-object",))])
def test_the_same_name_in_another_region_is_another_object(name, hazards):
    stored = part("a", {"name": "web", name: "north"}, id="web")
    shown = step("replace", stored, {"name": "web", name: "south"}, changed=[name], keys=[name])
    (finding,) = diagnose(evidence(state(stored), preview(shown)))
    assert finding.hazards == hazards
