"""Telling a moved dynamic provider from a changed one, without running either."""

import base64
import pickle

import pytest
from pulumi.dynamic.dynamic import serialize_provider

from assistant.model.serialized import Difference, difference

SOURCE = """
from pulumi.dynamic import ResourceProvider

LIMIT = 3

def helper(name):
    return name.upper()

class Greetings(ResourceProvider):
    def __init__(self):
        self.path = "/data/one"

    def create(self, props):
        return [helper(name) for name in props if len(name) < LIMIT]
"""


def blob(source=SOURCE, path="/checkout/one/__main__.py"):
    scope = {"__name__": "__main__"}
    exec(compile(source, path, "exec"), scope)
    return serialize_provider(scope["Greetings"]())


@pytest.mark.parametrize(
    "moved",
    [
        {"source": "# A comment.\n" + SOURCE},
        {"source": SOURCE.replace("        return [", "        # Why.\n        return [")},
        {"path": "/checkout/two/__main__.py"},
    ],
)
def test_moved_code(moved):
    assert difference(blob(), blob(**moved)) is Difference.MOVED


@pytest.mark.parametrize(
    ("old", "new"),
    [("upper", "lower"), ("LIMIT = 3", "LIMIT = 4"), (" < ", " > "), ("/data/one", "/data/two")],
)
def test_changed_code_or_values(old, new):
    assert (
        difference(blob(), blob("# Moved too.\n" + SOURCE.replace(old, new))) is Difference.CHANGED
    )


@pytest.mark.parametrize("other", ["exports.handler = __f0;", "AAAA", None])
def test_what_cannot_be_read_is_unknown(other):
    assert difference(blob(), other) is Difference.UNKNOWN


def test_nothing_in_a_blob_runs(tmp_path):
    class Writes:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    assert (
        difference(blob(), base64.b64encode(pickle.dumps(Writes())).decode()) is Difference.CHANGED
    )
    assert not (tmp_path / "ran").exists()
