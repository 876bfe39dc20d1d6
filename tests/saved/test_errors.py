"""An error is placed in stored state, in the program's inputs, or in the provider's config."""

import json

import pytest

import assistant
from tests.saved.answers import advice, causes
from tests.support.building import TYPE, error, part, provider, save, state, step

PROBLEM = f"{TYPE} resource 'a' has a problem: "
NOT_ALLOWED = f'{PROBLEM}expected tls_version to be one of ["1.2" "1.3"], got 1.0. Examine values at \'a.tlsVersion\'.'  # noqa: E501
UNKNOWN_KEY = f"{PROBLEM}Invalid or unknown key. Examine values at 'a.rules[0].legacy'."
MISSING = f'{PROBLEM}Missing required argument: The argument "region" is required.'
NOT_A_NUMBER = 'objectEncoder failed on property "size": Expected a Number, got a string'
OWN_WORDS = "the tier classic is no longer supported"


def failing(tmp_path, message, entry, version="2.0.0", **options):
    """The preview reaches one resource, which shows the release, and fails on the next."""
    other = part("b")
    steps = [step("same", other, version=version), error(message, entry.urn)]
    return assistant.check_events(*save(tmp_path, steps, state(entry, other)), **options)


@pytest.mark.parametrize(
    ("message", "inputs", "outputs", "cause", "said"),
    [
        (NOT_ALLOWED, {"tlsVersion": "1.0"}, None, "provider-change", "Change `tlsVersion`"),
        (NOT_ALLOWED, {"tlsVersion": "1.2"}, None, "unexplained", "the program's inputs"),
        (
            NOT_ALLOWED,
            {"tlsVersion": "1.0", "__defaults": ["tlsVersion"]},
            None,
            "churn",
            "Set `tlsVersion` in the program",
        ),
        (NOT_ALLOWED, {}, {"tlsVersion": "1.0"}, "churn", "the stored output `tlsVersion`"),
        (UNKNOWN_KEY, {"rules": [{"legacy": 1}]}, None, "provider-change", "`rules[0].legacy`"),
        (UNKNOWN_KEY, {"rules": [{"port": 1}], "legacy": 1}, None, "unexplained", "inputs"),
        (MISSING, {}, None, "provider-change", "now requires `region`"),
        (MISSING, {"region": "north"}, None, "unexplained", "the program's inputs"),
        (NOT_A_NUMBER, {}, {"size": ""}, "churn", "the stored output `size`"),
        (NOT_A_NUMBER, {"size": "big"}, {}, "provider-change", "the input `size`"),
        (NOT_A_NUMBER, {"size": "big"}, None, "unexplained", "Give `size` its new type"),
        (NOT_A_NUMBER, {}, {"size": 3}, "unexplained", "likely in the program's inputs"),
        (OWN_WORDS, {"tier": "classic"}, None, "provider-change", "the input `tier`"),
        (OWN_WORDS, {"tier": "gold", "note": "classic"}, None, "unexplained", "does not say"),
        ("tier classic: access denied", {"tier": "classic"}, None, "unexplained", "does not say"),
    ],
)
def test_where_the_failing_value_is(tmp_path, message, inputs, outputs, cause, said):
    report = failing(tmp_path, message, part("a", inputs, outputs))
    assert (report.exit_code(), causes(report)) == (1, [("a", cause)])
    assert said in assistant.render(report)


def test_without_an_upgrade_a_rejected_input_is_no_provider_change(tmp_path):
    report = failing(tmp_path, NOT_ALLOWED, part("a", {"tlsVersion": "1.0"}), "1.0.0")
    assert causes(report) == [("a", "unexplained")]


def test_a_stored_value_of_the_right_type_is_not_at_fault(check):
    edit = ('"objectSizeGreaterThan": ""', '"objectSizeGreaterThan": 5')
    for case, file in [
        ("error-on-stored-output", "events.jsonl"),
        ("text-diagnostics", "preview.txt"),
    ]:
        assert causes(check(case, file, state_edits=[edit])) == [("archive", "unexplained")]


def test_without_state_the_report_asks_for_it(check):
    report = check("text-diagnostics", "preview.txt", state=False)
    assert (report.exit_code(), causes(report)) == (1, [("archive", "unexplained")])
    assert "`pulumi stack export --file state.json`" in advice(report)


def test_an_error_that_does_not_name_stored_state_is_not_churn(check):
    report = check("error-without-state", "preview.json", ("instance state", "inputs"))
    assert causes(report) == [("login", "unexplained")]


def test_a_required_input_is_not_taken_for_config(check):
    edit = ("is a required provider property", "is required")
    report = check("config-now-required", "events.jsonl", edit)
    assert causes(report) == [("shop", "unexplained")]
    assert "pulumi config" not in advice(report)


@pytest.mark.parametrize(
    ("name", "advised"),
    [
        (None, "`pulumi config set kit:retryMode`"),
        ("main", "Set `retryMode` on the provider `main`"),
    ],
)
def test_a_failing_value_in_the_providers_config(tmp_path, name, advised):
    configured = provider(name=name, retryMode="legacy")
    entry = part("a", provider=configured.reference)
    stored = state().with_resources([configured, entry])
    steps = [error("expected retry_mode to be one of [standard], got legacy", entry.urn)]
    report = assistant.check_events(*save(tmp_path, steps, stored))
    assert (report.exit_code(), causes(report)) == (1, [])
    assert advised in advice(report)


def test_state_finds_the_resource_of_an_error_that_names_none(tmp_path):
    stored = state(part("a", {}, {"size": ""}), part("b", {}, {"size": 1}))
    _, state_file = save(tmp_path, [], stored)
    (tmp_path / "pasted").write_text(f"error: {NOT_A_NUMBER}\n")
    assert causes(assistant.check_events(tmp_path / "pasted", state_file)) == [("a", "churn")]


def test_your_own_phrases_and_known_issues(tmp_path):
    issue = {"id": "kit/ledger", "provider": "kit", "types": [TYPE], "versions": ">=2.0.0,<2.1.0"}
    issue |= {
        "symptom": "failure",
        "error": "ledger",
        "summary": "s",
        "fixed": "2.1.0",
        "link": "l",
    }
    phrases = [{"about": "state", "texts": ["the ledger of * is torn"]}]
    own = tmp_path / "own.json"
    own.write_text(
        json.dumps({"format_version": 1, "error_phrases": phrases, "known_issues": [issue]})
    )
    message = "the ledger of this part is torn"
    assert causes(failing(tmp_path, message, part("a"))) == [("a", "unexplained")]
    (finding,) = failing(tmp_path, message, part("a"), recipes=own).findings
    assert (finding.causes, finding.remedies[0].version) == (("churn",), "2.1.0")
