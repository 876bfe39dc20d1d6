"""An edit to a provider's config, such as a default tag, beside a bump."""

from dataclasses import replace

import pytest

from assistant.diagnosis.diagnose import diagnose
from assistant.evidence.reconfiguring import reconfigured, with_config_questioned
from assistant.model.evidence import Answer, Candidate, Target
from assistant.model.values import MASK, UNKNOWN
from tests.support.building import (
    NEW,
    OLD,
    FakePlugin,
    evidence,
    part,
    preview,
    provider,
    state,
    step,
    trial,
)

TAGS, EDITED = '{"tags":{"team":"shop"}}', '{"tags":{"team":"bank"}}'
STORED = part("a", {"size": 1})
REPAIRED = trial(
    STORED, bump=Answer({("tags",): False}), candidate=Candidate(STORED, (), Answer(), True)
)


@pytest.mark.parametrize(
    ("before", "after", "fields", "counts"),
    [
        (TAGS, EDITED, {}, True),
        (None, EDITED, {}, True),
        (TAGS, None, {}, True),
        pytest.param(TAGS, TAGS.replace(":", ": "), {}, False, id="another spelling"),
        pytest.param(None, "true", {}, False, id="a switch that the release may have added"),
        pytest.param("25", "50", {}, False, id="a limit whose default may have changed"),
        (TAGS, MASK, {}, False),
        (TAGS, UNKNOWN, {}, False),
        (TAGS, EDITED, {"moved": ("region",)}, False),
        (TAGS, EDITED, {"same_provider": False}, False),
    ],
)
def test_only_what_is_surely_the_programs_edit_is_tried(before, after, fields, counts):
    entry = provider(region="north", **({"defaults": before} if before else {}))
    config = {"defaults": after} if after else {}
    found = reconfigured(entry, Target(entry, OLD, NEW, entry.urn, config, ("defaults",), **fields))
    wanted = {"version": "1.0.0", "region": "north"} | config
    assert (found and found.inputs) == (wanted if counts else None)


@pytest.mark.parametrize(
    ("answer", "paths"),
    [(["tags"], (("tags",),)), (["tags", "zone!"], ()), ("no such tag", ()), ([], ())],
)
def test_it_accounts_for_updates_alone(answer, paths):
    found = with_config_questioned(REPAIRED, STORED, FakePlugin(lambda *_: answer))
    assert found.from_config == paths


def test_what_it_changes_is_not_called_churn_and_accounts_for_nothing_else():
    shown = preview(step("update", STORED, STORED.inputs, changed=["tags", "other"]))
    trials = {"a": replace(REPAIRED, from_config=(("tags",),))}
    (finding,) = diagnose(evidence(state(STORED), shown, trials))
    causes = {item.path: item.cause for item in finding.properties}
    assert causes == {"tags": "program", "other": "unexplained"}
