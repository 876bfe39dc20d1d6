"""Small rules about the engine, shells and services that need no process."""

import pytest

from assistant.drift.notifier import Notifier
from assistant.engine.failures import preview_errors
from assistant.engine.history import History
from assistant.model.events import PreviewBuilder
from assistant.model.redaction import Redactor
from assistant.model.release import Release
from assistant.model.shell import for_windows
from assistant.plugins import releases
from tests.support.fleet import Receiver


def preview_of(*events, failed=True):
    builder = PreviewBuilder()
    for event in (*events, {"summaryEvent": {}, "cancelEvent": {}}):
        builder.add(event)
    return builder.build(failed=failed)


def test_a_violation_with_an_exception_is_none():
    violation = {"policyName": "no-red", "enforcementLevel": "mandatory"}
    excepted = preview_of({"policyEvent": violation | {"exceptions": [{}]}}, failed=False)
    assert (excepted.policies, excepted.complete(None)) == ((), True)
    broken = preview_of({"policyEvent": violation})
    assert ([item.policy for item in broken.policies], broken.complete(None)) == (["no-red"], True)


def test_a_frame_of_windows_python_is_not_the_users():
    trace = (
        'Traceback (most recent call last):\n  File "C:\\infra\\__main__.py", line 3\n'
        '  File "C:\\Python311\\Lib\\json\\decoder.py", line 9\nValueError: no'
    )
    preview = preview_of({"diagnosticEvent": {"severity": "error", "message": trace}})
    assert "__main__.py:3" in preview_errors(preview, Redactor())[0].message


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("urn:pulumi:dev::p::a:b/c:D::e", "urn:pulumi:dev::p::a:b/c:D::e"),
        ("two words & more", '"two words & more"'),
        ("@acme/sdk", '"@acme/sdk"'),
        ("a:b:C$d:e:F::it's", "'a:b:C$d:e:F::it''s'"),
        ("100%", "'100%'"),
    ],
)
def test_quoting_for_windows(text, expected):
    assert for_windows(text) == expected


def test_a_default_provider_is_named_as_the_engine_names_it():
    release = Release("x", "1.2.3", download_url="github://api.github.com/acme/x?a=b/")
    assert release.default_provider_name == "default_1_2_3_github_/api.github.com/acme/x_a_b"


@pytest.mark.parametrize(("after", "lost"), [(7, False), (8, False), (9, True)])
def test_only_our_import_may_follow(after, lost):
    assert History(after).has_more_than_an_import(History(7)) is lost


@pytest.mark.parametrize(
    ("url", "sent"),
    [
        ("https://api.github.com/repos/a/b/releases", True),
        ("http://api.github.com/repos/a/b/releases", False),
        ("https://api.github.com.example.net/", False),
    ],
)
def test_the_token_goes_to_github_alone(url, sent):
    request = releases._request(url, {"GITHUB_TOKEN": "t"})
    assert (bool(request.unredirected_hdrs), request.headers) == (sent, {})


def test_a_long_message_is_split_and_not_refused():
    receiver = Receiver()
    body = "\n".join(f"line {number}" for number in range(5000))
    Notifier([receiver.url]).send("Title", body, failure=False)
    parts = [message["message"] for message in receiver.take()]
    receiver.close()
    assert len(parts) > 1
    assert " ".join(parts).split() == body.split()
