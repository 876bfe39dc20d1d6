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


NODE = """exports.handler = __f0;

var __provider = {limit: 3, path: "/data/one",
  pad: require(".pnpm/pad@1.0.0/node_modules/pad/i.js")};
function __f0() {
  return async (inputs) => { // Greets.
    const parts = [inputs.name, 'x'];
    return `hello, ${parts.join(" ")}`;
  };
}
"""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("// Greets.", "/* Says\nhello. */", Difference.MOVED),
        ("[inputs.name, 'x'];", '[\n  inputs.name,\n  "x",\n]', Difference.MOVED),
        ("pad@1.0.0", "pad@1.1.0_peer@2", Difference.MOVED),
        (".pnpm/pad@1.0.0/node_modules/", "", Difference.MOVED),
        ("pad/i.js", "other/i.js", Difference.CHANGED),
        ("/data/one", "/node_modules//data/one", Difference.CHANGED),
        ("limit: 3", "limit: 4", Difference.CHANGED),
        ("limit: 3", "limit: '3'", Difference.CHANGED),
        ("hello, ", "hello,  ", Difference.CHANGED),
        ("hello, ", "hello, // ", Difference.CHANGED),
        ('" "', '""', Difference.CHANGED),
        ("'x']", "'x',,]", Difference.CHANGED),
        ("return `", "return\n`", Difference.CHANGED),
        (
            "async (inputs) => {",
            "(inputs) => __awaiter(this) && function* () {",
            Difference.UNKNOWN,
        ),
        ("/data/one", "[secret]", Difference.UNKNOWN),
        ("{limit", "{{limit", Difference.UNKNOWN),
    ],
)
def test_a_node_provider(old, new, expected):
    assert old in NODE
    assert difference(NODE, NODE.replace(old, new)) is expected
