"""The DNS recipes against what the real engine and 6.17.0 recorded. No plugin runs."""

import json
from collections import Counter
from dataclasses import replace

import pytest

import assistant
from assistant.demo.plugin_server import ProviderError
from assistant.model.release import Release
from assistant.model.state import State
from assistant.model.urn import name_of
from assistant.model.values import Secret, without_defaults
from assistant.repairs.recipe_edits import follow
from assistant.repairs.reshape import EditError
from tests.support.building import without_zeros
from tests.support.cloudflare import NEW, OLD, recipes, successor, token
from tests.support.dns import SECRET
from tests.support.dns_plugin import Six
from tests.support.places import RECORDINGS

FOLDER = RECORDINGS / "dns-6"


def records(file):
    state = State.from_export(json.loads(file.read_text()))
    return {name_of(entry.urn): entry for entry in state.resources if entry.is_managed}


def carried(entry, old=OLD, new=NEW):
    return follow(entry, [recipe for recipe in recipes() if recipe.applies(entry, old, new)])


def checked(events, state="5.49.1"):
    files = FOLDER / f"{events}.events.jsonl", FOLDER / f"{state}.state.json"
    report = assistant.check_events(*files)
    assert SECRET not in report.model_dump_json()
    (stack,) = report.stacks
    return stack, {name_of(finding.urn): finding for finding in stack.findings}


@pytest.fixture(scope="module")
def stored():
    return records(FOLDER / "5.49.1.state.json")


def test_the_recipe_gives_the_state_that_the_real_plugin_accepted(stored):
    accepted = records(FOLDER / "repaired.state.json")
    assert len(stored) == 50
    for name, entry in stored.items():
        after, _ = carried(entry)
        assert (successor(entry.type), after.marker) == (accepted[name].type, 500)
        for key in ("content", "data", "settings", "ttl", "name", "proxied", "id"):
            assert without_zeros(after.outputs.get(key)) == without_zeros(
                accepted[name].outputs.get(key)
            ), (name, key)
        assert not {"value", "allowOverwrite"} & {*after.inputs, *after.outputs}


def test_only_the_settings_of_a_cname_are_assumed(stored):
    assumed = Counter(
        (entry.outputs["type"], edit.path)
        for entry in stored.values()
        for edit in carried(entry)[1]
        if edit.assumed
    )
    assert assumed == {("CNAME", "settings"): 14}


def test_the_secret_moves_as_a_secret(stored):
    after, edits = carried(stored["token"])
    assert after.inputs["content"] == after.outputs["content"] == Secret(SECRET)
    assert SECRET not in repr(edits)


@pytest.mark.parametrize("source", ["dns/3.6.0", "dns-6/5.49.1"])
def test_inputs_become_what_migrated_code_sends(source):
    found = records(RECORDINGS / f"{source}.state.json")
    old = Release("cloudflare", source.partition("/")[2])
    sip, caa = (without_defaults(carried(found[name], old)[0].inputs) for name in ("sip", "caa"))
    assert sip["data"] == {"port": 443, "priority": 10, "target": "sip.example.net", "weight": 5}
    assert (sip["priority"], sip["ttl"]) == (10, 1)
    assert caa["data"] == {"flags": 0, "tag": "issue", "value": "letsencrypt.org"}


@pytest.mark.parametrize(
    ("version", "marker"), [("6.0.0", 0), ("6.14.0", 0), ("6.15.0", 500), ("6.17.0", 500)]
)
def test_each_range_gets_its_own_marker(stored, version, marker):
    after, _ = carried(stored["mail"], new=Release("cloudflare", version))
    assert (after.marker, after.outputs["content"]) == (marker, "mx.example.net")


def test_state_that_6_wrote_is_left_alone():
    entry = records(FOLDER / "repaired.state.json")["host0"]
    assert entry.type == token("DnsRecord")
    assert carried(entry, Release("cloudflare", "6.15.0")) == (entry, [])


def test_two_payloads_are_refused_unless_the_inputs_say_which_counts(stored):
    entry = stored["mail"]
    both = replace(entry, outputs={**entry.outputs, "content": "other.example.net"})
    with pytest.raises(EditError, match="already holds another value"):
        carried(both)
    inputs = {key: value for key, value in entry.inputs.items() if key != "value"}
    switched = replace(both, inputs={**inputs, "content": "other.example.net"})
    assert carried(switched)[0].outputs["content"] == "other.example.net"


@pytest.mark.parametrize(
    ("events", "state"), [("code-migrated", "5.49.1"), ("repaired", "repaired")]
)
def test_the_stand_in_finds_the_changes_that_the_real_plugin_found(stored, events, state):
    _, findings = checked(events, state)
    for name, entry in records(FOLDER / f"{state}.state.json").items():
        question = entry.urn, entry.outputs, without_defaults(carried(stored[name])[0].inputs)
        if entry.marker == 3 and name in ("sip", "caa"):
            with pytest.raises(ProviderError, match="Unable to Read Previously Saved State"):
                Six().diff(*question)
        else:
            real = {p.path for p in findings[name].properties} if name in findings else set()
            assert set(Six().diff(*question).diffs) == real, name


def test_a_failing_program_is_never_clean():
    stack, _ = checked("bump-only")
    assert not stack.complete
    assert [error.kind for error in stack.errors] == ["program"]
    assert "unexpected keyword argument 'value'" in stack.errors[0].message
    assert len(stack.unreached) == 50


def test_migrated_code_on_old_state_shows_churn_and_the_code_edits():
    stack, findings = checked("code-migrated")
    assert not stack.complete
    assert Counter(finding.op for finding in findings.values()) == {"update": 34, "error": 1}
    causes = Counter((p.path, p.cause) for f in findings.values() for p in f.properties)
    assert (causes["content", "churn"], causes["settings", "churn"]) == (26, 14)
    # Events mask the secret, so nothing shows that it is unchanged.
    assert "churn" not in findings["token"].causes
    assert findings["sip"].causes == ("churn",)
    advice = " ".join(step for remedy in findings["sip"].remedies for step in remedy.steps)
    for word in ("DnsRecord", "`content`", "`ttl`", "`priority`", "`data.flags`", "lower case"):
        assert word in advice


def test_after_the_repair_only_the_name_in_upper_case_remains():
    stack, findings = checked("repaired", "repaired")
    assert (stack.complete, stack.quiet, list(findings)) == (True, 49, ["upper"])
    assert "churn" not in findings["upper"].causes
