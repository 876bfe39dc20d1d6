"""`program` needs evidence that the program wrote the value, and advice must destroy nothing."""

import pytest

import assistant
from tests.saved.answers import advice, causes
from tests.support.building import part, save, state, step

OLD_SUM, NEW_SUM = "1f" * 32, "9c" * 32


def found(tmp_path, before, after, *, version="1.0.0", op="update", stored=None, **fields):
    entry = part("a", before, **fields)
    changed = [name for name in {*before, *after} if before.get(name) != after.get(name)]
    keys = changed if op == "replace" else ()
    steps = [step(op, entry, after, changed=changed, keys=keys, version=version)]
    (finding,) = assistant.check_events(*save(tmp_path, steps, state(stored or entry))).findings
    return finding


def test_a_checksum_that_follows_an_edit_is_yours(check):
    edit = ('"version": "1.2.0", "namespace": "default", "name": "edge", "checksum": "9c',) * 2
    report = check("computed-checksum", "events.jsonl", (edit[0], edit[1].replace("1.2", "1.3")))
    assert (report.exit_code(), causes(report)) == (0, [("edge", "program")])


def test_an_input_beside_the_providers_own_is_not_the_providers(check):
    report = check("provider-written-input", "events.jsonl", ("azureApiVersion", "apiVersion"))
    assert causes(report) == [("edge", "unexplained")]


@pytest.mark.parametrize(
    ("name", "listed", "cause"),
    [
        ("contextDigest", {}, "unexplained"),
        ("sourceHash", {"__defaults": []}, "program"),
        ("accountId", {}, "program"),
    ],
)
def test_a_digest_on_any_provider(tmp_path, name, listed, cause):
    assert found(tmp_path, {name: OLD_SUM} | listed, {name: NEW_SUM} | listed).causes == (cause,)


@pytest.mark.parametrize(
    ("values", "listed", "version", "cause"),
    [
        (("kit/1.0.0", "kit/2.0.0"), {}, "2.0.0", "unexplained"),
        ((False, True), {}, "2.0.0", "unexplained"),
        ((False, True), {"__defaults": []}, "2.0.0", "program"),
        ((False, True), {}, "1.0.0", "program"),
        (("one.example.net", "two.example.net"), {}, "2.0.0", "program"),
    ],
)
def test_a_value_that_may_be_an_unlisted_default(tmp_path, values, listed, version, cause):
    before, after = ({"mode": value} | listed for value in values)
    assert found(tmp_path, before, after, version=version).causes == (cause,)


@pytest.mark.parametrize(("other", "cause"), [("SLOW", "unexplained"), ("OFF", "program")])
def test_one_change_on_several_resources_may_be_a_default(tmp_path, other, cause):
    entries = [part(name, {"mode": "FAST"}) for name in "ab"]
    steps = [
        step("update", entry, {"mode": mode}, changed=["mode"])
        for entry, mode in zip(entries, ("SLOW", other), strict=True)
    ]
    report = assistant.check_events(*save(tmp_path, steps, state(*entries)))
    assert causes(report) == [("a", cause), ("b", cause)]


def test_the_state_of_another_day_does_not_make_churn_yours(tmp_path):
    entry, older = part("a", {"size": 2}), part("a", {"size": 1})
    steps = [step("update", entry, {"size": 2}, changed=["size"], version="1.0.0")]
    assert causes(assistant.check_events(*save(tmp_path, steps))) == [("a", "churn")]
    report = assistant.check_events(*save(tmp_path, steps, state(older)))
    assert (report.exit_code(), causes(report)) == (3, [("a", "unexplained")])


def test_a_new_default_that_overwrites_a_stored_value_gives_that_value(check):
    held = (
        '"outputs": {"addressPrefixes"',
        '"outputs": {"defaultOutboundAccessEnabled": false, "addressPrefixes"',
    )
    report = check("new-field-replaces", "events.jsonl", held, state=False)
    (finding,) = report.findings
    assert finding.causes == ("provider-change",)
    assert [remedy.kind for remedy in finding.remedies] == ["pin"]
    assert "`defaultOutboundAccessEnabled` to false" in advice(report)


@pytest.mark.parametrize(
    "edit",
    [
        ('storageAccounts/shopfiles"', 'storageAccounts/otherfiles"'),
        ('"name": "uploads", "storageAccountId"', '"name": "inbox", "storageAccountId"'),
    ],
)
def test_a_replacement_by_another_object_is_no_hazard(check, edit):
    report = check("replaced-by-itself", "events.jsonl", edit)
    assert (report.exit_code(), causes(report)) == (0, [("uploads", "program")])


@pytest.mark.parametrize(
    ("after", "hazards"),
    [
        ({"name": "logs", "groupId": "groups/shop"}, ("same-object",)),
        ({"name": "logs", "group": "shop", "size": 2}, ()),
    ],
)
def test_deleting_first_is_a_hazard_only_where_nothing_really_changes(tmp_path, after, hazards):
    entry = part("a", {"name": "logs", "group": "shop"}, id="groups/shop/disks/logs")
    changed = sorted(entry.inputs.keys() ^ after.keys())
    first = step("delete-replaced", entry, version="1.0.0")
    steps = [first, step("replace", entry, after, changed=changed, keys=changed, version="1.0.0")]
    (finding,) = assistant.check_events(*save(tmp_path, steps, state(entry))).findings
    assert (finding.causes, finding.hazards) == (("program",), hazards)


def test_a_swap_of_your_own_resources_may_be_a_rename(tmp_path):
    entry = part("a")
    steps = [step("create", entry.urn.replace("Part", "Piece")), step("delete", entry)]
    report = assistant.check_events(*save(tmp_path, steps, state(entry)))
    assert "--rename" in advice(report)


@pytest.mark.parametrize("case", ["component-swaps-child", "new-field-replaces"])
def test_a_loss_that_you_did_not_write_is_never_to_be_accepted(check, case):
    for finding in check(case).findings:
        assert finding.remedies[0].kind == "change-version"
        assert "accept" not in [remedy.kind for remedy in finding.remedies]


def test_without_an_upgrade_the_object_is_kept_by_ignoring_the_change(tmp_path):
    finding = found(tmp_path, {"etag": OLD_SUM}, {"etag": NEW_SUM}, op="replace")
    assert "set `ignoreChanges` to `etag`" in finding.remedies[0].summary
