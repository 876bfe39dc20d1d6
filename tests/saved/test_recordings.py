"""Saved previews from real providers, and Pulumi's public test files."""

from collections import Counter

import pytest

import assistant
from assistant.model.urn import name_of
from assistant.saved.reading import read_state
from tests.support.places import CORPUS, RECORDINGS, needs_corpus


def check(events, state=None):
    state_file = state and RECORDINGS / f"{state}.state.json"
    report = assistant.check_events(RECORDINGS / f"{events}.events.jsonl", state_file)
    return report, {name_of(finding.urn): finding for finding in report.findings}


def test_a_quiet_preview():
    report, _ = check("dns/3.6.0-to-3.6.0", "dns/3.6.0")
    assert (report.findings, report.stacks[0].quiet, report.exit_code()) == ((), 50, 0)


@pytest.mark.parametrize("state", [None, "dns/3.6.0"])
def test_edits_are_told_by_value_and_a_masked_secret_is_not_guessed(state):
    report, found = check("dns/3.6.0-to-4.15.0-edited", state)
    not_churn = {
        name: [(p.path, p.cause) for p in finding.properties if p.cause != "churn"]
        for name, finding in found.items()
        if finding.causes != ("churn",)
    }
    assert not_churn == {
        "host1": [("value", "program")],
        "host2": [("name", "program")],
        "token": [("value", "unexplained")],
    }
    assert len(found) == 50
    assert sum("protected" in finding.hazards for finding in found.values()) == 5
    assert (report.complete, report.exit_code()) == (True, 3)
    first_screen = "\n".join(assistant.render(report).splitlines()[:10])
    assert "host1" in first_screen
    assert "host2" in first_screen
    assert "s3cr3t" not in "".join(
        assistant.render(report, f) for f in ("text", "json", "markdown")
    )


def test_an_abort_is_incomplete():
    report, found = check("dns/3.6.0-to-5.49.1", "dns/3.6.0")
    assert (found["host1"].op, found["host1"].causes) == ("error", ("churn",))
    assert (len(report.stacks[0].unreached), report.exit_code()) == (50, 1)


def test_one_pasted_event_is_inferred_churn_in_an_incomplete_preview():
    report = assistant.check_events(RECORDINGS / "dns" / "pasted-event.json")
    (finding,) = report.findings
    assert (finding.op, finding.causes) == ("replace", ("churn",))
    assert Counter((p.cause, p.evidence) for p in finding.properties) == {("churn", "inferred"): 6}
    assert report.exit_code() == 1


@pytest.mark.parametrize("with_state", [True, False])
@pytest.mark.parametrize(
    ("events", "state", "name", "cause", "hazard", "fixed"),
    [
        (
            "redis/edit-on-4.40.0",
            "redis/4.40.0",
            "sessions",
            "program",
            "needless-replace",
            "5.22.0",
        ),
        ("redis/edit-on-5.22.0", "redis/4.40.0", "sessions", "program", None, None),
        ("ssm/rename-on-3.28.0", "ssm/3.28.0", "doc", "program", "missing-replace", "3.29.0"),
        ("ssm/rename-on-3.29.0", "ssm/3.28.0", "doc", "program", None, None),
        ("passwords/3.1.0-to-3.4.2", "passwords/3.1.0", "db", "churn", None, "3.4.3"),
    ],
)
def test_known_issues_work_offline(events, state, name, cause, hazard, fixed, with_state):
    finding = check(events, state if with_state else None)[1][name]
    assert finding.causes == (cause,)
    assert finding.hazards[:1] == ((hazard,) if hazard else ())
    assert next((remedy.version for remedy in finding.remedies), None) == fixed


def test_the_state_of_another_stack_is_refused():
    with pytest.raises(assistant.InputError, match="is of redis/dev"):
        check("ssm/rename-on-3.28.0", "redis/4.40.0")


@needs_corpus
def test_every_public_event_log_is_read():
    files = sorted((CORPUS / "events").iterdir())
    reports = {file.name: assistant.check_events(file) for file in files}
    assert len(reports) > 100
    for name, report in reports.items():
        assert all(assistant.render(report, form) for form in ("text", "json", "markdown"))
        # None of them records a provider upgrade, so none has a false change.
        churn = [f for f in report.findings if f.causes == ("churn",)]
        # A provider that is replaced for its version alone is the one kind that these hold.
        assert [f.urn for f in churn if not f.type.startswith("pulumi:providers:")] == [], name
    assert not reports["pulumi--display--not-truncated--up-interrupted.events.jsonl"].complete


@needs_corpus
def test_every_public_state_is_read_or_refused_with_its_reason():
    refused = {}
    for file in (CORPUS / "states").iterdir():
        try:
            state = read_state(file)
        except assistant.InputError as error:
            refused[file.name] = error.message.partition(" is ")[2]
        else:
            assert type(state).from_export(state.to_export()).resources == state.resources
    assert refused == {
        f"pulumi--checkpoint-v{version}.json": (
            f"state of version {version}; versions 3 and 4 can be read"
        )
        for version in (0, 1)
    }
