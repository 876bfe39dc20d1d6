"""What stays readable of a provider's error, which may quote a secret that state lacks."""

import pytest

from assistant.model.redaction import Redactor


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
