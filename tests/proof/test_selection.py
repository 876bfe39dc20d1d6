"""Which proven repairs are written together."""

from dataclasses import replace

import pytest

from assistant.model.edit import Edit, Repair
from assistant.model.evidence import Answer, Candidate, Ternary
from assistant.model.objections import Ground, Objection
from assistant.model.recipe import KnownIssue, Recipe
from assistant.model.serialized import Difference
from assistant.model.urn import name_of
from assistant.proof import selection as module
from assistant.proof.selection import select
from assistant.repairs.sync import SYNC
from tests.support.building import (
    OLD,
    TYPE,
    evidence,
    part,
    preview,
    provider,
    state,
    step,
    trial,
    urn,
)

MAIN = provider(name="main", region="north")
NEW_TYPE = "kit:index:Piece"
FILL = Edit(op="fill", side="outputs", path="on", value=False)
UPDATE, REPLACE = Answer({("on",): False}), Answer({("on",): True})
RECIPE = Recipe(id="r", types=[TYPE], to=">=2", reason="why", warnings=["mind this"])


def repairable(stored, **fields):
    candidate = Candidate(stored, (FILL,), Answer(), complete=True)
    return trial(stored, **{"bump": UPDATE, "candidate": candidate, **fields})


def selected(stored, groups, trials, excluded=None, **options):
    found = evidence(state(*stored), preview(*groups), trials, **options)
    return select(found, found.state, excluded or {})


def names(result):
    return [name_of(repair.urn) for repair in result.repairs]


def explicit(
    other=None, other_step="same", config=None, op="update", pending=False, new_urn=None, **options
):
    """`a` is repairable. `q` shares its explicit provider."""
    a, q = (part(name, provider=MAIN.reference) for name in "aq")
    inputs = {**MAIN.inputs, "version": "2.0.0", **(config or {})}
    groups = [step(op, MAIN, inputs, changed=["version"]), step("update", a, provided_by=MAIN)]
    groups += [step(other_step, q, provided_by=MAIN, new_urn=new_urn)] if other_step else []
    trials = {"a": repairable(a)} | ({} if other is None else {"q": trial(q, **other)})
    reader = part("read", provider=MAIN.reference, external=True)
    stored = [MAIN, reader, a, q, part("elsewhere"), *([a.with_fields(delete=True)] * pending)]
    return selected(stored, groups, trials, **options)


def test_a_repair_says_what_it_does_and_moves_to_the_new_default_provider():
    a, b, c = map(part, "abc")
    partial = Candidate(b, (FILL,), UPDATE, complete=False)
    trials = {
        "a": repairable(a, recipes=(RECIPE,)),
        "b": repairable(b, bump=REPLACE, candidate=partial),
        "c": trial(c, refusal="no edit helps"),
    }
    result = selected([c, a, b], [step("update", entry) for entry in (a, b, c)], trials)
    edits = (FILL.model_copy(update={"after": "false"}),)
    common = {"type": TYPE, "edits": edits}
    assert result.repairs == (
        Repair(urn=a.urn, op_before="update", warnings=("mind this",), **common),
        Repair(urn=b.urn, op_before="replace", op_after="update", complete=False, **common),
    )
    (rebind,) = result.rebinds
    assert (rebind.urns, rebind.version) == ((a.urn, b.urn), "2.0.0")
    assert rebind.new_provider.startswith(provider("2.0.0").urn)
    assert result.objections == {c.urn: Objection(Ground.NO_CANDIDATE, "no edit helps")}


@pytest.mark.parametrize(("versions", "warnings"), [(">=2", ("it will not last",)), ("<2", ())])
def test_a_known_issues_warning_goes_with_the_repair(versions, warnings):
    a = part("a")
    common = {"provider": "kit", "types": [TYPE], "symptom": "churn", "summary": "", "link": ""}
    issues = (
        KnownIssue(id="1", versions=versions, repair_warning="it will not last", **common),
        KnownIssue(id="2", versions=">=2", **common),
    )
    found = evidence(state(a), preview(step("update", a)), {"a": repairable(a)})
    found = replace(found, recipes=found.recipes.model_copy(update={"known_issues": issues}))
    assert select(found, found.state, {}).repairs[0].warnings == warnings


def test_what_is_excluded_stays_as_it_is():
    a, b = map(part, "ab")
    excluded = {a.urn: Objection(Ground.LEFT_OUT)}
    trials = {"a": repairable(a), "b": repairable(b)}
    result = selected([a, b], [step("update", a), step("update", b)], trials, excluded)
    assert (names(result), result.rebinds[0].urns, result.objections) == (["b"], (b.urn,), excluded)


def test_state_that_already_names_the_release_needs_no_rebind():
    a = part("a")
    result = selected([a], [step("update", a, version="1.0.0")], {"a": repairable(a, new=OLD)})
    assert (names(result), result.rebinds) == (["a"], ())


@pytest.mark.parametrize(
    ("change", "objection"),
    [
        ({"config": {"region": "south"}}, Objection(Ground.TARGET_MOVED, "region", MAIN.urn)),
        (
            {"config": {"region": "south", "assumeRole": '{"roleArn": "other"}'}},
            Objection(Ground.TARGET_MOVED, "region, assumeRole", MAIN.urn),
        ),
        ({"op": "replace"}, Objection(Ground.PROVIDER_REPLACED, provider=MAIN.urn)),
        ({"replaces": Ternary.YES}, Objection(Ground.PROVIDER_REPLACED, provider=MAIN.urn)),
        ({"replaces": Ternary.UNKNOWN}, Objection(Ground.PROVIDER_UNANSWERED, provider=MAIN.urn)),
        ({"config": {"retries": "3"}}, None),
    ],
)
def test_the_provider_must_surely_stay_what_it_is(change, objection):
    result = explicit(**change)
    assert (names(result), result.objections.get(urn("a"))) == (["a"] * (not objection), objection)


@pytest.mark.parametrize(("version", "refused"), [("2.0.0", True), ("1.0.0", False)])
def test_a_move_to_another_provider_is_not_made_with_a_bump(version, refused):
    a = part("a", provider=MAIN.reference)
    result = selected([MAIN, a], [step("update", a, version=version)], {"a": repairable(a)})
    objection = Objection(Ground.OTHER_PROVIDER, provider=MAIN.urn)
    assert result.objections == ({a.urn: objection} if refused else {})


EVEN_IF_QUIET = RECIPE.model_copy(update={"even_if_quiet": True})


@pytest.mark.parametrize(
    ("other", "blocker"),
    [
        pytest.param({}, None, id="quiet in the preview"),
        pytest.param({"other_step": "update"}, "q", id="not quiet, and not questioned"),
        pytest.param({"other_step": None}, "q", id="unreached, and not questioned"),
        pytest.param({"other": {}}, None, id="quiet for the plugin"),
        pytest.param({"other": {"bump": UPDATE}}, None, id="updated"),
        pytest.param({"other": {"bump": REPLACE}}, "q", id="replaced"),
        pytest.param({"other": {"bump": REPLACE, "baseline": REPLACE}}, None, id="as before"),
        pytest.param({"other": {"bump": Answer(error="no")}}, "q", id="failing"),
        pytest.param({"other": {"baseline": Answer(error="no")}}, None, id="only the old fails"),
        pytest.param({"other": {"bump": UPDATE, "baseline": Answer(error="no")}}, "q", id="void"),
        pytest.param({"other": {"unmapped_inputs": (("x",),)}}, "q", id="an input is unseen"),
        pytest.param(
            {"other": {"recipes": (EVEN_IF_QUIET,), "refusal": "no"}}, "q", id="quiet but misread"
        ),
        pytest.param(
            {
                "other": {"candidate": Candidate(part("q"), (), Answer())},
                "excluded": {urn("q"): Objection(Ground.LEFT_OUT)},
            },
            "q",
            id="left out",
        ),
        pytest.param({"pending": True}, "a", id="an old copy waits to be deleted"),
    ],
)
def test_an_explicit_provider_moves_only_if_the_new_plugin_reads_all_its_resources(other, blocker):
    result = explicit(**other)
    held = blocker and Objection(Ground.HELD_BACK, urn(blocker), MAIN.urn)
    assert result.objections.get(urn("a")) == held
    assert (names(result), len(result.rebinds)) == (([], 0) if blocker else (["a"], 1))


def test_a_provider_that_is_held_back_holds_back_no_other():
    a, q, b = part("a", provider=MAIN.reference), part("q", provider=MAIN.reference), part("b")
    groups = [step("update", MAIN, MAIN.inputs | {"version": "2.0.0"}), step("update", b)]
    groups += [step("update", entry, provided_by=MAIN) for entry in (a, q)]
    trials = {"a": repairable(a), "b": repairable(b), "q": trial(q, bump=REPLACE, refusal="no")}
    result = selected([MAIN, a, q, b], groups, trials)
    assert (names(result), [rebind.urns for rebind in result.rebinds]) == (["b"], [(b.urn,)])
    assert result.objections.keys() == {a.urn, q.urn}


def test_a_quiet_aliased_resource_moves_with_its_explicit_provider():
    result = explicit(new_urn=urn("q", NEW_TYPE))
    assert result.repairs[1:] == (Repair(urn=urn("q"), type=TYPE, new_type=NEW_TYPE),)
    assert names(result) == ["a", "q"]


@pytest.mark.parametrize(
    ("beside", "ground"),
    [
        (part("b"), None),
        (part("a", delete=True), Ground.AWAITS_DELETE),
        (part("a", token=NEW_TYPE), Ground.NAME_TAKEN),
    ],
)
def test_a_new_type_needs_a_free_name(beside, ground):
    a = part("a")
    groups = [step("update", a, new_urn=urn("a", NEW_TYPE))]
    result = selected([a, beside], groups, {"a": repairable(a, new_type=NEW_TYPE)})
    assert result.objections == ({a.urn: Objection(ground)} if ground else {})
    assert [r.new_type for r in result.repairs if r.urn == a.urn] == [NEW_TYPE] * (not ground)


@pytest.mark.parametrize("custom", [True, False])
def test_a_renamed_resource_takes_its_children_along(custom):
    a = part("a") if custom else part("a", custom=False, provider="")
    child = replace(part("c", parent=a.urn), urn=urn("c", f"{TYPE}${TYPE}"))
    groups = [step("create", urn("a", NEW_TYPE)), step("delete", a)]
    trials = {"a": repairable(a, new_type=NEW_TYPE, bump=Answer())} if custom else {}
    found = evidence(state(a, child), preview(*groups), trials, renames={"Part": "Piece"})
    result = select(found, found.state, {})
    (repair,) = result.repairs
    assert (repair.type, repair.new_type, repair.op_before) == (TYPE, NEW_TYPE, "replace")
    after = {a.urn: urn("a", NEW_TYPE), child.urn: urn("c", f"{NEW_TYPE}${TYPE}")}
    assert result.added_to(found, found.state).repaired == after


def test_a_renamed_resource_that_no_plugin_judged_is_not_retyped():
    a = part("a")
    groups = [step("create", urn("a", NEW_TYPE)), step("delete", a)]
    assert selected([a], groups, {}, renames={"Part": "Piece"}).repairs == ()


@pytest.mark.parametrize(
    ("blob", "options", "synced"),
    [("moved", {"sync": True}, True), ("edited", {"sync": True}, False), ("moved", {}, False)],
)
def test_a_dynamic_provider_is_synced_only_if_asked_and_only_moved(
    monkeypatch, blob, options, synced
):
    kinds = {("stored", "moved"): Difference.MOVED, ("stored", "edited"): Difference.CHANGED}
    monkeypatch.setattr(module, "difference", lambda *pair: kinds.get(pair))
    a = part("a", {"__provider": "stored"})
    found = replace(evidence(state(a), preview(step("update", a))), program_blobs={a.urn: blob})
    result = select(found, found.state, {}, **options)
    assert (
        result.repairs == (Repair(urn=a.urn, type=TYPE, edits=SYNC, op_before="update"),) * synced
    )
    assert (result.rebinds, result.urns_after(found.state)) == (
        (),
        {a.urn: a.urn} if synced else {},
    )


def test_the_evidence_learns_of_objections():
    a = part("a")
    found = evidence(state(a), preview(step("update", a)), {"a": trial(a, refusal="no")})
    added = select(found, found.state, {}).added_to(found, found.state)
    assert added.objections == {a.urn: Objection(Ground.NO_CANDIDATE, "no")}
