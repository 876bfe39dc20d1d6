"""A type or an input is gone only if the old schema had it."""

from functools import partial

import pytest

from assistant.model.schema import PackageSchema
from assistant.model.state import Resource
from assistant.program.required_edits import needs_of
from assistant.repairs.fit import deployed_inputs
from assistant.schemas.removed import input_is_gone, type_is_gone

TOKEN, CUSTOM = "cloud:index:Box", "kubernetes:cert-manager.io/v1:Certificate"
TEXT = {"type": "string"}
UNKNOWN = PackageSchema({})


def schema(*names, nested=("port",), required=()):
    inputs = dict.fromkeys(names, TEXT) | {"rule": {"$ref": "#/types/cloud:index:Rule"}}
    box = {"inputProperties": inputs, "properties": {"tagsAll": TEXT}, "requiredInputs": required}
    rule = {"type": "object", "properties": dict.fromkeys(nested, TEXT)}
    return PackageSchema({"resources": {TOKEN: box}, "types": {"cloud:index:Rule": rule}})


def box(token=TOKEN, **inputs):
    return Resource(f"urn:pulumi:dev::shop::{token}::a", token, inputs, inputs)


def fitted(stored, old, new, carried=None):
    is_gone = partial(input_is_gone, stored, lambda: old.resource(TOKEN))
    return deployed_inputs(carried or stored, new.resource(TOKEN), is_gone)


def never():
    pytest.fail("the old schema was loaded")


def test_what_no_schema_has_is_sent_on_and_what_was_dropped_beside_it_is_gone():
    own = {"__createBeforeDelete": True, "rule": {"x-kubernetes-list-type": "map"}}
    stored = box(**own, color="red", tagsAll={"team": "a"})
    assert fitted(stored, schema("color"), schema()) == (own, (("color",),))
    needs = needs_of(stored, TOKEN, (), schema("color"), schema(), None)
    assert [(need.kind, need.path) for need in needs] == [("removed-input", "color")]


def test_without_the_old_schema_an_unknown_input_counts_as_gone():
    assert fitted(box(color="red"), UNKNOWN, schema()) == ({}, (("color",),))


def test_an_input_that_an_edit_moved_to_nowhere_is_gone():
    assert fitted(box(color="red"), schema("color"), schema(), box(tint="red"))[1] == (("tint",),)


def test_the_old_schema_is_loaded_only_for_what_has_no_place():
    stored = box(color="red", tagsAll={"team": "a"}, blank="")
    is_gone = partial(input_is_gone, stored, never)
    assert deployed_inputs(stored, schema("color").resource(TOKEN), is_gone)[1] == ()
    assert not type_is_gone(TOKEN, schema(), never)


def test_a_type_that_no_schema_lists_is_not_gone():
    other = PackageSchema({"resources": {"cloud:index:Other": {}}})
    assert needs_of(box(CUSTOM), CUSTOM, (), schema(), schema(), None) == []
    assert [need.kind for need in needs_of(box(), TOKEN, (), schema(), other, None)] == [
        "removed-type"
    ]


def test_an_input_is_now_required_only_if_it_was_not_before():
    old, new = schema("a", "b", required=["a"]), schema("a", "b", required=["a", "b"])
    needs = needs_of(box(), TOKEN, (), old, new, None)
    assert [(need.kind, need.path) for need in needs] == [("required-input", "b")]
