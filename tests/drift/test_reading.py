"""Which answers of a cloud are believed, and how often it is asked."""

from collections import Counter

import pytest

from assistant.drift.findings import drifted_paths
from assistant.drift.observation import Observation
from assistant.drift.observing import Reader
from assistant.drift.reading import Doubted, StackReading
from assistant.drift.surroundings import Surroundings
from assistant.model.errors import InputError
from assistant.model.evidence import Answer, Reading
from assistant.model.recipe import Recipes
from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.model.urn import name_of
from assistant.upgrade import retrying
from assistant.upgrade.retrying import first_wait
from tests.support.drifting import stored


class Cloud:
    """Each resource's answers in turn, the last for ever: `.` as stored, `e` edited, 4 or 5."""

    def __init__(self, scripts, acts_on=lambda size: size != "s"):
        self.scripts, self.acts_on, self.reads = scripts, acts_on, Counter()

    def ask(self, resource, inputs):
        return Answer()

    def diff(self, resource, inputs):
        return Answer({("size",): False} if self.acts_on(resource.outputs["size"]) else {})

    def read(self, resource):
        name = name_of(resource.urn)
        script = self.scripts[name]
        answer = script[min(self.reads[name], len(script) - 1)]
        self.reads[name] += 1
        if answer in "45":
            return Reading(error="throttled" if answer == "5" else None)
        return Reading(resource.id, {"size": "s" if answer == "." else "S"}, resource.inputs)


@pytest.fixture
def waits(monkeypatch):
    monkeypatch.setattr(retrying.time, "sleep", (taken := []).append)
    return taken


def outcomes(cloud):
    reader = Reader(cloud, Release("cloud", "1.0.0"), PackageSchema({}), Recipes())
    entries = [(stored("Box", name, {"size": "s"}), reader) for name in cloud.scripts]

    def word(result):
        if not isinstance(result, Observation):
            return "doubted" if isinstance(result, Doubted) else "unread"
        if result.live is None:
            return "deleted"
        return "edited" if drifted_paths(result, Surroundings()) else "quiet"

    return list(map(word, StackReading(entries, 0.5, print).results.values()))


@pytest.mark.parametrize(
    ("script", "outcome", "reads"),
    [
        (".", "quiet", 1),
        ("4.", "quiet", 2),
        ("444.", "quiet", 4),
        ("4", "deleted", 4),
        ("4554", "deleted", 6),
        ("55.", "quiet", 3),
        ("5", "unread", 7),
        ("e", "edited", 3),
        ("e.", "quiet", 3),
        ("e.e", "edited", 4),
        ("45e4e", "edited", 6),
        ("e55555e", "unread", 7),
    ],
)
def test_drift_is_believed_when_it_repeats(waits, script, outcome, reads):
    cloud = Cloud({"one": script, "other": "."})
    assert (outcomes(cloud), cloud.reads["one"]) == ([outcome, "quiet"], reads)
    assert waits == [0.5, 1, 2, 4, 8, 8][: reads - 1]


@pytest.mark.parametrize("other", ["4", ".4", ".5", "...4", "e4"])
def test_nothing_is_deleted_while_what_was_found_is_missed_too(waits, other):
    assert outcomes(Cloud({"one": "4", "other": other}))[0] == "doubted"


def test_an_outage_that_ends_leaves_no_trace(waits):
    assert outcomes(Cloud({"one": "44444.", "other": ".4444."})) == ["quiet", "quiet"]


def test_retries_end_at_their_time_limit(waits, monkeypatch):
    monkeypatch.setattr(retrying, "_RETRY_SECONDS", -1)
    assert (outcomes(Cloud({"one": "5.", "two": "4", "three": "."})), waits) == (
        ["unread", "doubted", "quiet"],
        [],
    )


@pytest.mark.parametrize(
    ("acts_on", "outcome"),
    [(lambda size: size.lower() != "s", "quiet"), (lambda size: False, "edited")],
    ids=["it ignores case", "it ignores the cloud"],
)
def test_a_quiet_plugin_counts_only_if_it_looks_at_the_value(waits, acts_on, outcome):
    assert outcomes(Cloud({"one": "e"}, acts_on)) == [outcome]


@pytest.mark.parametrize(
    ("watches_version", "paths"), [(False, {"size"}), (True, {"size", "version"})]
)
def test_an_output_that_an_update_only_computes_anew_is_no_drift(watches_version, paths):
    class Versioned(Cloud):
        def diff(self, resource, inputs):
            if resource.outputs["size"] != "s":
                return Answer({("size",): False, ("version",): False})
            is_newer = watches_version and resource.outputs["version"] != 1
            return Answer({("version",): False} if is_newer else {})

        def read(self, resource):
            return Reading(resource.id, {"size": "S", "version": 2}, resource.inputs)

    box = stored("Box", "one", {"size": "s"}, {"version": 1})
    schema = PackageSchema({"resources": {box.type: {"inputProperties": {"size": {}}}}})
    seen = Reader(Versioned({}), Release("cloud", "1.0.0"), schema, Recipes()).observe(box)
    assert drifted_paths(seen, Surroundings()) == paths


@pytest.mark.parametrize(("undoes_tier", "paths"), [(False, {"size"}), (True, {"size", "tier"})])
def test_a_default_that_an_update_only_computes_anew_is_no_drift(undoes_tier, paths):
    class Tiered(Cloud):
        def diff(self, resource, inputs):
            if resource.outputs["size"] != "s":
                return Answer({("size",): False, ("tier",): False})
            return Answer({("tier",): False} if undoes_tier else {})

        def read(self, resource):
            return Reading(resource.id, {"size": "S", "tier": "basic"}, resource.inputs)

    box = stored("Box", "one", {"size": "s"})
    schema = PackageSchema({"resources": {box.type: {"inputProperties": {"size": {}, "tier": {}}}}})
    seen = Reader(Tiered({}), Release("cloud", "1.0.0"), schema, Recipes()).observe(box)
    assert drifted_paths(seen, Surroundings()) == paths


@pytest.mark.parametrize("text", ["soon", "-1", "nan", "61"])
def test_a_wrong_wait_is_named(text):
    with pytest.raises(InputError, match="ASSISTANT_DRIFT_WAIT"):
        first_wait(text)


class Appending:
    """The cloud has added an item. The plugin wants the deployed one, and at most `most` items."""

    def __init__(self, most):
        self.most = most

    def ask(self, resource, inputs):
        return Answer()

    def diff(self, resource, inputs):
        items = resource.outputs["items"]
        return Answer({} if "a" in items and len(items) <= self.most else {("items",): False})

    def read(self, resource):
        return Reading(resource.id, {"items": ["a", "b"]}, resource.inputs)


@pytest.mark.parametrize(("most", "found"), [(99, {"items"}), (2, set())], ids=["blind", "strict"])
def test_an_added_item_is_no_respelling_if_the_plugin_ignores_any_addition(most, found):
    reader = Reader(Appending(most), Release("cloud", "1.0.0"), PackageSchema({}), Recipes())
    seen = reader.observe(stored("Box", "box", {"items": ["a"]}))
    assert drifted_paths(seen, Surroundings()) == found
