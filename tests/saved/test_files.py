"""Files as people save them."""

import json

import pytest

import assistant
from assistant.files import text
from assistant.files.settings import load_settings
from assistant.recipes.loading import BUILT_IN, load_recipes
from assistant.saved.reading import read_preview, read_state
from tests.support.places import RECORDINGS

EVENTS = RECORDINGS / "ssm" / "rename-on-3.28.0.events.jsonl"
STATE = RECORDINGS / "ssm" / "3.28.0.state.json"
RECIPES = BUILT_IN / "aws" / "known-issues.yaml"

SAVINGS = {
    "utf-8 with a BOM": lambda t: t.encode("utf-8-sig"),
    "utf-16 from PowerShell": lambda t: t.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 with no BOM": lambda t: t.encode("utf-16-le"),
    "big-endian utf-16": lambda t: t.encode("utf-16-be"),
    "utf-32": lambda t: t.encode("utf-32"),
    "CRLF": lambda t: t.replace("\n", "\r\n").encode(),
    "blank lines": lambda t: ("\n" + t.replace("\n", "\n\n")).encode(),
}


def written(tmp_path, data, name="file.json"):
    (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return tmp_path / name


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize(
    ("source", "read"),
    [(EVENTS, read_preview), (STATE, read_state), (RECIPES, lambda file: load_recipes([], [file]))],
)
def test_every_saving_gives_the_same_result(tmp_path, source, read, saving):
    assert read(written(tmp_path, SAVINGS[saving](source.read_text()), source.name)) == read(source)


@pytest.mark.parametrize(
    "layout",
    [
        json.dumps,
        lambda events: json.dumps(events, indent=2),
        lambda events: f"```json\r\n{json.dumps(events)}\r\n```\r\n",
        lambda events: "\n".join(json.dumps(event, indent=4) for event in events),
    ],
)
def test_events_as_an_array_or_pretty_printed(tmp_path, layout):
    events = [json.loads(line) for line in EVENTS.read_text().splitlines()]
    assert read_preview(written(tmp_path, layout(events))) == read_preview(EVENTS)


@pytest.mark.parametrize("value", ['"\\ud800"', "1" + "0" * 30, "1e400", "0.1", "-0.0"])
def test_a_log_and_an_array_agree_on_odd_values(tmp_path, value):
    text = EVENTS.read_text().replace('"inputs":{"', f'"inputs":{{"odd":{value},"')
    log = read_preview(written(tmp_path, text))
    assert log == read_preview(written(tmp_path, f"[{','.join(text.splitlines())}]"))
    assert json.loads(value) in [step.inputs.get("odd") for step in log.steps.values()]


@pytest.mark.parametrize("key", ["latest", "Latest"])
def test_a_checkpoint_reads_as_its_export(tmp_path, key):
    checkpoint = {
        "version": 3,
        "checkpoint": {key: json.loads(STATE.read_text())["deployment"]},
    }
    assert read_state(written(tmp_path, json.dumps(checkpoint))) == read_state(STATE)


def test_a_log_cut_anywhere_is_never_clean(tmp_path):
    whole = (RECORDINGS / "passwords" / "3.1.0-to-3.4.3.events.jsonl").read_text().rstrip()
    assert assistant.check_events(written(tmp_path, whole)).exit_code() == 0
    ends = [index for index, char in enumerate(whole) if char == "\n"]
    for end in {*ends, *range(ends[0], len(whole), 211), len(whole) - 1}:
        assert assistant.check_events(written(tmp_path, whole[:end])).exit_code() == 1


@pytest.mark.parametrize("change", [lambda lines: lines[:3] + lines[4:], lambda lines: lines * 2])
def test_a_log_with_a_gap_or_two_runs_is_incomplete(tmp_path, change):
    lines = change(EVENTS.read_text().splitlines(keepends=True))
    assert not assistant.check_events(written(tmp_path, "".join(lines))).complete


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no events"),
        ("Previewing update (dev):\n", "names no resource, step or error.*pulumi preview --json"),
        ("some text\n", "is not JSON, and names no resource.*pulumi preview --json"),
        ("~ a:b:C: (update)\n" + "+ a: {\n" * 150, "deeper than the limit of 100"),
        ('{"sequence": 0}\n{"a": 1}', "line 2: not an engine event"),
        ('{"sequence": "n/a"}', "line 1: an event's `sequence` must be a number"),
        ('{"sequence": 0}\n[1]', "line 2: not an engine event"),
        ('{"resourcePreEvent": {"metadata": 5}}', "line 1: a malformed engine event"),
        ('{"resourcePreEvent": {"metadata": {"op": "same", "urn": "x"}}}', "line 1: not a URN"),
        ('{"sequence": 0}\n{oops}\n{"sequence": 2}', "line 2, column 2: not valid JSON"),
        ('{"sequence": ' + "9" * 5000 + "}", "a number is too long"),
        ('{"a":' * 150 + "1" + "}" * 150, "deeper than the limit of 100"),
        ('{"a":' * 100_000, "deeper than the limit of 100"),
        (b'{"a": "\xe9"}', "line 1: the text is neither UTF-8 nor UTF-16"),
        (b"\x1f\x8b\x08", "is compressed"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_anything_else_names_the_file_the_place_and_the_cause(tmp_path, content, message):
    with pytest.raises(assistant.InputError, match=message) as raised:
        read_preview(written(tmp_path, content))
    assert "file.json" in raised.value.message


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({"resources": []}, "neither a stack export nor a checkpoint"),
        ({"version": "3", "deployment": {}}, "`version` must be a whole number"),
        ({"version": 5, "deployment": {}}, "state of version 5"),
        ({"version": 3, "deployment": {"resources": [{}]}}, "a resource has no `urn`"),
        ({"version": 3, "deployment": {"resources": 1}}, "must be a list"),
    ],
)
def test_a_bad_state_is_refused(tmp_path, document, message):
    with pytest.raises(assistant.InputError, match=message):
        read_state(written(tmp_path, json.dumps(document)))


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(text.LARGEST_FILE + 1)
    with pytest.raises(assistant.InputError, match="larger than the limit of 256 MiB"):
        read_preview(tmp_path / "huge.json")


def test_a_file_of_too_many_values_is_refused_unparsed(tmp_path):
    with pytest.raises(assistant.InputError, match="more than the limit of 12,000,000 values"):
        read_state(written(tmp_path, "[" + "{}," * 6_000_001))


@pytest.mark.parametrize("line", ["{} = 1", "[{}]", "a = {{{} = 1}}", '"a=b".{} = 1'])
def test_a_long_dotted_key_is_refused_unparsed(tmp_path, line):
    written(tmp_path, line.format(".".join("a" * 100_000)), "assistant.toml")
    with pytest.raises(assistant.InputError, match="more than the limit of 16 parts"):
        load_settings(tmp_path)


@pytest.mark.parametrize("quotes", ['"', "'", '"""', "'''"])
def test_dots_in_a_settings_text_are_no_key(tmp_path, quotes):
    name = "1." * 32 + "ip6.arpa"
    rule = f"[[ignore]] # {name}\nreason = 'why'\nurn = {quotes}{name}{quotes}\n"
    written(tmp_path, f"format_version = 1\n{rule}", "assistant.toml")
    assert load_settings(tmp_path).ignore[0].urn == name


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("format_version: 2", "has format_version 2"),
        ("format_version: 1\nrecipe: []", "recipe: Extra inputs are not permitted"),
        (
            "format_version: 1\nrecipes: []\nrecipes: []",
            "line 3: not valid YAML: a key is repeated",
        ),
        (
            "format_version: 1\nrecipes: [{id: a, types: [t], to: four, reason: r}]",
            "not a version range",
        ),
        ("a: !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("[" * 150 + "]" * 150, "deeper than the limit"),
        (BOMB, "aliases expand without bound"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_recipe_file_is_refused(tmp_path, content, message):
    with pytest.raises(assistant.InputError, match=message):
        load_recipes([], [written(tmp_path, content, "own.yaml")])
