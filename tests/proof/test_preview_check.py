"""Which previews of repaired state pass."""

import pytest

from assistant.model.edit import Rebind
from assistant.model.objections import Breach, Violation
from assistant.model.plan import Expectation
from assistant.proof.preview_check import judge, unused_release
from tests.support.building import error, part, preview, provider, state, step, urn

OTHER_STEP, HIDDEN, UNPREDICTED = Breach
INPUTS = {"x": 1, "y": 1}
A = part("a", INPUTS)


def verdict(expected, *groups, stored=(A,), exact=False):
    expectations = [Expectation(urn=A.urn, **expected)] if expected else []
    return judge(expectations, preview(*groups), state(*stored), exact=exact)


def breaches(*arguments, **options):
    return [(v.breach, v.path) for v in verdict(*arguments, **options).violations]


@pytest.mark.parametrize(
    ("expected", "unseen", "exact", "passing"),
    [
        ("same", False, False, {"same"}),
        ("update", False, False, {"same", "update"}),
        ("replace", False, False, {"same", "update", "replace"}),
        ("replace", True, False, {"same", "update", "replace"}),
        ("replace", False, True, {"same", "replace"}),
        ("delete", False, False, {"same", "delete"}),
        ("delete", True, False, {"same", "update", "replace", "delete"}),
    ],
)
def test_which_steps_pass(expected, unseen, exact, passing):
    expectation = {"op": expected, "allowed": ("x",), "unseen": unseen}
    ops = ("same", "update", "replace", "delete", "import")
    found = {
        op: verdict(expectation, step(op, A, INPUTS, changed=["x"] * (op in ops[1:3])), exact=exact)
        for op in ops
    }
    assert {op for op in ops if found[op].passes} == passing
    for op in set(ops) - passing:
        assert found[op].violations == (Violation(A.urn, OTHER_STEP, op, expected),)


def test_what_is_not_listed_must_stay_quiet():
    found = verdict(None, step("update", A, INPUTS, changed=["x"]))
    assert found.violations == (Violation(A.urn, OTHER_STEP, "update", "same"),)


@pytest.mark.parametrize(
    ("shown", "found"),
    [
        (["rules[0].port"], []),
        (["rules"], []),
        (["rules[1].port"], [(HIDDEN, "rules[0].port")]),
        (None, [(HIDDEN, "rules[0].port")]),
    ],
)
def test_a_real_change_must_still_show(shown, found):
    expected = {"op": "update", "allowed": ("rules",), "required": ("rules[0].port",)}
    events = step("update" if shown else "same", A, changed=shown or ["rules[0].port"])
    assert breaches(expected, events) == found


@pytest.mark.parametrize(
    ("program", "op", "found"),
    [
        ({}, "same", []),
        ({"public": False, "__defaults": ["public"]}, "same", []),
        ({"public": False}, "same", [(HIDDEN, "public")]),
        ({"public": True}, "update", []),
    ],
)
def test_an_assumed_value_never_absorbs_an_edit(program, op, found):
    expected = {"op": "delete", "unseen": True, "assumed": ("public",)}
    assert breaches(expected, step(op, A, INPUTS | program, changed=["public"])) == found


@pytest.mark.parametrize(
    ("unseen", "edit", "changed", "keys", "found"),
    [
        pytest.param(False, {"x": 2}, ["x"], [], "x", id="an edit that was not predicted"),
        pytest.param(True, {"x": 2}, ["x"], [], None, id="an edit that no preview saw"),
        pytest.param(True, {}, ["x"], [], "x", id="a change with equal inputs"),
        pytest.param(True, {"x": 2}, ["x", "y"], [], None, id="an update beside an edit"),
        pytest.param(True, {"x": 2}, ["x", "y"], ["y"], "y", id="a replacement beside an edit"),
        pytest.param(True, {"x": 2}, ["x", "y"], ["x"], None, id="an edit that replaces"),
        pytest.param(True, {"x": 2}, ["y"], [], "y", id="an edit that the provider ignores"),
        pytest.param(False, {}, ["list[1]"], [], "list[1]", id="another item"),
    ],
)
def test_only_inputs_account_for_a_new_change(unseen, edit, changed, keys, found):
    expected = {"op": "replace", "unseen": unseen, "allowed": ("list[0]",)}
    events = step("replace" if keys else "update", A, INPUTS | edit, changed=changed, keys=keys)
    assert breaches(expected, events) == ([(UNPREDICTED, found)] if found else [])


@pytest.mark.parametrize(("keys", "passes"), [([], True), (["x"], False)])
def test_a_failed_update_accounts_for_an_update_only(keys, passes):
    failed = A.with_fields(initErrors=["rejected"])
    events = step("replace" if keys else "update", failed, INPUTS, changed=["x"], keys=keys)
    assert verdict({"op": "delete", "unseen": True}, events).passes is passes


@pytest.mark.parametrize(
    ("expected", "op", "unpredicted"),
    [
        ({"unseen": True}, "delete", True),
        ({"unseen": True}, "same", False),
        ({"unseen": True, "seen_deleted": True}, "delete", False),
        ({}, "delete", False),
    ],
)
def test_a_delete_that_no_preview_showed_is_named(expected, op, unpredicted):
    found = verdict({"op": "delete", **expected}, step(op, A, INPUTS))
    assert (found.passes, found.unpredicted_deletes) == (True, {A.urn} if unpredicted else set())


@pytest.mark.parametrize(
    ("exact", "listed", "passes"), [(True, False, False), (True, True, True), (False, False, True)]
)
def test_a_create_must_have_been_rehearsed(exact, listed, passes):
    expected = [Expectation(urn=urn("b"), op="create")] * listed
    shown = preview(step("create", urn("b")), step("same", A, INPUTS))
    assert judge(expected, shown, state(A), exact=exact).passes is passes


def test_every_step_is_judged_after_one_that_is_not():
    found = verdict(None, step("create", urn("b")), step("delete", A))
    assert [violation.urn for violation in found.violations] == [A.urn]


def test_an_aliased_resource_is_judged_under_its_stored_urn():
    events = step("update", A, INPUTS, changed=["x"], new_urn=urn("b"))
    assert verdict({"op": "update", "allowed": ("x",)}, events).passes


@pytest.mark.parametrize(
    ("name", "op", "passes"),
    [("main", "update", True), ("main", "replace", False), ("default_1_0_0", "delete", True)],
)
def test_a_providers_own_step(name, op, passes):
    entry = provider(name=name)
    events = step(op, entry, {"version": "2.0.0"}, changed=["version"], version=None)
    assert verdict(None, events, stored=[entry]).passes is passes


@pytest.mark.parametrize("groups", [[], [step("same", A, INPUTS), error("no", A.urn)]])
def test_an_incomplete_preview_never_passes(groups):
    found = verdict(None, *groups)
    assert (found.complete, found.violations, found.passes) == (False, (), False)


def rebind(old, new=None):
    versions = {"old_version": "1.0.0", "version": "2.0.0", "stored_version": "2.0.0"}
    return Rebind(provider=old.reference, package="kit", new_provider=new, **versions)


@pytest.mark.parametrize(("version", "unused"), [("2.0.0", False), ("1.0.0", True)])
def test_the_program_must_run_the_default_provider_that_state_now_names(version, unused):
    change = rebind(provider(), provider("2.0.0").reference)
    moved, gone = (part(name, provider=change.new_provider) for name in ("moved", "gone"))
    groups = [step("same", moved, version=version), step("same", A, version="1.0.0")]
    shown = preview(*groups, step("delete", gone, version="1.0.0"))
    assert unused_release([change], shown, state(moved, gone, A)) == (change if unused else None)


@pytest.mark.parametrize(
    ("op", "version", "unused"),
    [("same", "2.0.0", False), ("update", "1.0.0", True), ("delete", "", False), (None, "", False)],
)
def test_the_program_must_run_the_explicit_providers_new_version(op, version, unused):
    main = provider("2.0.0", name="main")
    shown = preview(*([step(op, main, {"version": version})] if op else []))
    assert (unused_release([rebind(main)], shown, state(main)) is not None) is unused
