"""What stays readable of a provider's error, which may quote a secret that state lacks."""

import pytest

from assistant.model.redaction import Redactor
from assistant.model.values import Secret


@pytest.mark.parametrize(
    ("token", "shown"),
    [
        ("rules[0].actionParameters", True),
        ("replication.0.user_managed", True),
        ("pin.4821.code", False),
        ("hunter.2", False),
        ("sk_live_4eC39HqLyjWD", False),
    ],
)
def test_a_property_path_stays_and_what_may_be_a_secret_goes(token, shown):
    expected = token if shown else "[hidden]"
    assert Redactor().message(f'bad value "{token}"') == f'bad value "{expected}"'


def test_a_value_that_was_shown_is_hidden_once_it_is_known_to_be_secret():
    redactor = Redactor()
    assert [redactor.value(value) for value in ("hunter22", 1, True)] == ['"hunter22"', "1", "true"]
    redactor.learn([Secret("hunter22")])
    assert redactor.value("hunter22") == "[secret]"
