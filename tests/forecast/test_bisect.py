"""Bisections on a test provider. Published releases come from a loopback server."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from assistant.forecast.bisection import bisect
from assistant.forecast.bisection_result import Probe
from assistant.forecast.release_search import SAMPLES, bad_ranges, explore
from assistant.model.errors import InputError, PluginError
from assistant.model.release import Release
from assistant.plugins import releases
from assistant.plugins.locate import PluginHost
from tests.support.running import assistant
from tests.support.widgets import widget


@pytest.fixture
def listing():
    """Serves `pages` by path, each as a document and the path of the next page."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            document, following = server.pages.get(self.path, (None, None))
            self.send_response(200 if document else 404)
            if following:
                self.send_header("Link", f'<{server.url}{following}>; rel="next"')
            self.end_headers()
            self.wfile.write(json.dumps(document).encode())

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.pages, server.url = {}, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def statuses(result):
    return {probe.version: probe.status for probe in result.probes}


def advice(result):
    return [(item.kind, item.version) for item in result.recommendations]


def test_a_fault_that_comes_goes_and_returns_gives_two_ranges_and_a_stepping_stone(widgets):
    widgets.install("1.1.0", "1.2.0", "1.3.0")
    result = bisect(widgets.state_file(widget("a")), "widgets")
    assert statuses(result) == {"1.0.0": "good", "1.1.0": "bad", "1.2.0": "good", "1.3.0": "bad"}
    assert [(r.good_before, r.first, r.good_after) for r in result.ranges] == [
        ("1.0.0", "1.1.0", "1.2.0"),
        ("1.2.0", "1.3.0", None),
    ]
    assert advice(result) == [("safe-version", "1.2.0"), ("stepping-stone", "1.1.0")]


def test_a_repairable_release_is_no_stepping_stone_unless_its_state_goes_on(widgets):
    widgets.install("1.1.0", "1.4.0")
    result = bisect(widgets.state_file(widget("a", rule={"port": 1})), "widgets")
    assert advice(result) == [("stay", "1.0.0")]


def test_an_edit_as_the_symptom(widgets):
    widgets.install("1.1.0")
    state = widgets.state_file(widget("a", size=1), widget("other"))
    arguments = ("bisect", "widgets", "--state", state, "--format", "json")
    result = assistant(widgets, *arguments, "--set", "size=2", code=3).json
    assert [(p["status"], p["summary"]) for p in result["probes"]] == [
        ("good", "update"),
        ("bad", "replace"),
    ]
    assert [(r["kind"], r["version"]) for r in result["recommendations"]] == [
        ("stepping-stone", "1.0.0")
    ]
    unchanged = bisect(state, "widgets", versions="1.0.0", edit={"size": 1})
    assert statuses(unchanged) == {"1.0.0": "unknown"}


def test_a_published_release_that_cannot_be_installed_is_unknown(widgets, listing):
    widgets.install("1.2.0")
    listing.pages["/widgets"] = ([{"tag_name": "v1.1.0"}, {"tag_name": "v0.5.0"}], None)
    arguments = ("bisect", "widgets", "--state", widgets.state_file(widget("a")))
    ran = assistant(widgets, *arguments, code=1, ASSISTANT_RELEASES_URL=f"{listing.url}/{{name}}")
    assert "1.1.0  unknown  The plugin widgets 1.1.0 is not installed" in ran.stdout
    assert "1.2.0  good" in ran.stdout
    assert "0.5.0" not in ran.stdout


def test_published_lists_of_both_kinds(listing):
    unstable = [{"tag_name": "v3.0.0", "prerelease": True}, {"tag_name": "v3.0.0-alpha.1"}]
    listing.pages |= {
        "/github": ([{"tag_name": "v2.0.0"}, *unstable], "/second"),
        "/second": ([{"tag_name": "v1.0.0"}, {"tag_name": "sdk/v1.0.0"}], None),
        "/registry": ({"versions": [{"version": "3.4.2"}]}, None),
        "/nonsense": ({"message": "rate limit"}, None),
    }
    assert releases.published(f"{listing.url}/github") == ["2.0.0", "1.0.0"]
    assert releases.published(f"{listing.url}/registry") == ["3.4.2"]
    for path, said in (("/nonsense", "no such list"), ("/absent", "answered 404")):
        with pytest.raises(PluginError, match=said):
            releases.published(listing.url + path)


def test_nothing_is_asked_by_default_where_plugins_may_not_be_installed(tmp_path):
    def source(**env):
        return releases.source_for(PluginHost(tmp_path, tmp_path, env), Release("random", "4.0.0"))

    assert "/pulumi-random/releases" in source()
    assert source(PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION="true") is None


@pytest.mark.parametrize(
    ("bad", "cheap", "expected"),
    [
        ({*range(30, 61), *range(150, 200)}, [], [("30", "60"), ("150", "199")]),
        ({7}, ["7"], [("7", "7")]),
    ],
)
def test_of_many_releases_few_are_tried_and_the_boundaries_are_exact(bad, cheap, expected):
    def probe(version):
        return Probe(version=version, status="bad" if int(version) in bad else "good", summary="")

    probes = explore([str(number) for number in range(200)], cheap, probe)
    assert [(found.first, found.last) for found in bad_ranges(probes)] == expected
    assert len(probes) < 3 * SAMPLES


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({}, "No other release"),
        ({"versions": "1.1.0,latest"}, "names no release"),
        ({"versions": ">=x"}, "Invalid specifier"),
        ({"resources": "b"}, "no widgets resource named 'b'"),
        ({"edit": {"sise": 2}}, "No resource has the edited input"),
        ({"edit": {"": 2}}, "path of one input"),
        ({"expect": "delete"}, "`update` or `replace`"),
    ],
)
def test_bad_input_is_explained(widgets, arguments, said):
    with pytest.raises(InputError, match=said):
        bisect(widgets.state_file(widget("a")), "widgets", **arguments)
