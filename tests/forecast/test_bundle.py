"""What a bundle may hold, on a test provider that quotes all it is given."""

import ipaddress
import json
import re

from hypothesis import given
from hypothesis import strategies as st

from assistant.forecast.anonymizer import Aliases, Anonymizer
from assistant.model.redaction import Redactor
from assistant.model.state import State
from assistant.model.values import REFERENCE_SIGNATURE, SIGNATURE, Secret
from tests.support.running import assistant
from tests.support.widgets import PREFIX, widget


def contents(folder):
    return "".join(file.read_text() for file in sorted(folder.iterdir()))


def test_nothing_of_the_users_enters_even_through_errors_keys_and_config(widgets):
    widgets.install("1.4.0")
    private = json.dumps({"schema_version": "1", "etag": "canarymeta"})
    reference = {SIGNATURE: REFERENCE_SIGNATURE, "urn": f"{PREFIX}x:y:Z::canaryref", "id": "canary"}
    resource = widget(
        "canaryname",
        mode="SLOW",
        size=123456789012,
        rule={"port": 443, "host": "db.canaryhost.internal"},
        labels={"canarykey": "canaryvalue", "canary/slash": "канарейка", "FAST": "FAST"},
        password=Secret("canarysecret"),
        outputs={"__meta": private, "url": "x://canarysecret/", "peer": reference},
        fields={"ignoreChanges": ["labels.canarykey"], "parent": f"{PREFIX}canary:a:B::parent"},
    )
    state = widgets.state_file(resource, token="canarytoken", owner="canaryorg", retry="true")
    ran = assistant(widgets, "bundle", "widgets@1.4.0", "--state", state, "-o", "out", code=0)

    out = widgets.project / "out"
    text = contents(out) + ran.stdout
    assert "bad rule in" in text
    assert not re.search("(?i)canary|канар|u043a|shopfront|:prod:|123456789012|app.py|FAST", text)
    bundle = json.loads((out / "bundle.json").read_text())
    assert (bundle["kept_values"], bundle["kept_keys"]) == (["SLOW"], ["port"])
    assert (bundle["format_version"], bundle["omitted_config"]) == (1, ["owner", "token"])
    again = assistant(widgets, "forecast", "widgets@1.4.0", "--state", out / "state.json", code=3)
    assert "bad rule in" in again.stdout

    refused = assistant(widgets, "bundle", "widgets@1.4.0", "--state", state, "-o", "out", code=1)
    assert "not an empty folder" in refused.stderr


def test_a_fault_that_needs_a_value_is_bundled_only_with_keep(widgets):
    widgets.install("1.5.0")
    resource = widget("a", password=Secret("canary"))
    for side in (resource.inputs, resource.outputs):
        side["name"] = "unlucky"
    arguments = ("bundle", "widgets@1.5.0", "--state", widgets.state_file(resource), "-o", "out")
    assert "--keep" in assistant(widgets, *arguments, code=1).stderr
    assert not (widgets.project / "out").exists()

    kept = assistant(widgets, *arguments, "--keep", "name", "--keep", "password", code=0)
    assert "Values: unlucky" in kept.stdout
    assert "canary" not in contents(widgets.project / "out")


def test_a_quiet_bump_has_nothing_to_report(widgets):
    widgets.install("1.2.0")
    state = widgets.state_file(widget("a"))
    ran = assistant(widgets, "bundle", "widgets@1.2.0", "--state", state, code=1)
    assert "nothing to report" in ran.stderr


def test_values_keep_their_shape_and_their_relations():
    aliases = Aliases([])
    name, host = aliases.text("Www"), aliases.text("www.example.com")
    assert re.fullmatch(r"[a-z]{3}\.[a-z]{7}\.[a-z]{3}", host)
    assert (name.istitle(), host.startswith(name.lower())) == (True, True)
    assert re.fullmatch("[0-9a-f]{32}", aliases.text("023e105f4ecef8ad9ca31a8372d0c353"))
    assert ipaddress.ip_address(aliases.text("192.0.2.7")).is_private
    assert ipaddress.ip_address(aliases.text("2001:db8::1")).version == 6
    assert ipaddress.ip_network(aliases.text("192.0.2.0/24")).prefixlen == 24
    assert json.loads(aliases.text('{"a": [10, true, null]}')) != {"a": [10, True, None]}


_TEXTS = st.builds("{}-canaryword-{}".format, st.text(max_size=4), st.text(max_size=4))
_VALUES = st.recursive(
    _TEXTS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(_TEXTS | st.just("__defaults"), inner, max_size=3)
        | st.builds(Secret, inner)
    ),
    max_leaves=8,
)


@given(_VALUES, _VALUES)
def test_no_text_survives_in_any_structure(given_input, output):
    resource = widget("canaryword", rule=given_input, outputs={"other": output})
    disguise = Anonymizer(Aliases([resource]), Redactor(State((resource,))))
    assert "canaryword" not in json.dumps(disguise.resource(resource, "urn", "p").to_json())
