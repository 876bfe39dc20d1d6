"""Whether a refresh followed the last deployment."""

import pytest

from assistant.engine.history import refresh_comes_first
from assistant.model.evidence import Ternary
from assistant.upgrade.session import open_session


def entry(kind, result="succeeded", **flags):
    environment = {f"pulumi.flag.{name}": value for name, value in flags.items()}
    return {"kind": kind, "result": result, "environment": environment}


UP, REFRESH = entry("update"), entry("refresh")


@pytest.mark.parametrize(
    ("newest_first", "answer"),
    [
        ([UP, REFRESH], Ternary.NO),
        ([entry("update", refresh="set"), REFRESH], Ternary.NO),
        ([entry("import"), entry("preview"), UP], Ternary.NO),
        ([entry("refresh", "failed"), UP], Ternary.YES),
        ([entry("update", "failed"), REFRESH, UP], Ternary.YES),
        ([entry("update", target="set"), REFRESH, UP], Ternary.YES),
        ([entry("update", "failed", refresh="set"), UP], Ternary.YES),
        ([entry("import")], Ternary.UNKNOWN),
        ([], Ternary.UNKNOWN),
    ],
)
def test_only_a_whole_deployment_undoes_a_refresh(newest_first, answer):
    assert refresh_comes_first(newest_first) is answer


def test_the_real_history_shows_a_refresh(shop):
    def answer():
        with open_session(shop.inline) as session:
            return session.refreshed_since_deployment

    shop.deploy(lambda: None)
    assert answer() is Ternary.NO
    shop.run("refresh")
    assert answer() is Ternary.YES
