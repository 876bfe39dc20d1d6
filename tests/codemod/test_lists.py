"""Sorted lists keep their comments, and values keep their text."""

import pytest
import yaml

from assistant.model.python_parser import parse_module
from tests.codemod.support import deployed, python, reasons, run, typescript

CRON = 'new cloudflare.WorkersCronTrigger("c", { schedules: [%s] });'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            '\n  "5", // five\n  "0" // zero\n',
            '\n  { cron: "0" }, // zero\n  { cron: "5" } // five\n',
        ),
        (
            '\n  // a\n  // b\n  "5",\n  "0",\n',
            '\n  { cron: "0" },\n  // a\n  // b\n  { cron: "5" },\n',
        ),
        ('\n  "5", // five\n  "0"\n', '\n  { cron: "0" },\n  { cron: "5" } // five\n'),
        ('\n  "0", // zero\n  "5"\n', '\n  { cron: "0" }, // zero\n  { cron: "5" }\n'),
    ],
)
def test_comments_move_with_their_items(before, after):
    assert typescript(CRON % before)[0] == CRON % after


@pytest.mark.parametrize(
    "items", ['"5", /* zero */ "0"', '\n  "5", "0", // zero\n', '\n  // All.\n\n  "5",\n  "0",\n']
)
def test_a_comment_that_belongs_to_no_one_item_leaves_the_site(items):
    text, result = typescript(CRON % items)
    assert (text, "comments" in reasons(result.left)) == (CRON % items, True)


def test_in_yaml_the_first_and_the_last_comment_move_too():
    head = "resources:\n  c:\n    type: cloudflare:WorkersCronTrigger\n    properties:\n"
    head += "      schedules:\n"
    text = run({"Pulumi.yaml": head + "      # b\n      - b\n      - a # a\n"}).texts["Pulumi.yaml"]
    assert text == head + "      - {cron: a} # a\n      # b\n      - {cron: b}\n"


def test_a_value_from_state_is_the_same_value_in_the_program():
    value = "a$$b ${c} 😀\n"
    state = [deployed("Record", "r", {"type": "A"}, {"ttl": value})]
    program = "resources:\n  r: {type: 'cloudflare:Record', properties: {type: A}}\n"
    written = yaml.safe_load(run({"Pulumi.yaml": program}, state).texts["Pulumi.yaml"])
    assert written["resources"]["r"]["properties"]["ttl"] == value.replace("$", "$$")
    text, _ = python("cloudflare.Record('r', type='A')", state)
    assert parse_module(text).body[0].value.keywords[-1].value.value == value


def test_yaml_text_that_is_written_again_is_escaped_only_once():
    program = (
        "resources:\n  r:\n    type: cloudflare:ApiToken\n    properties:\n"
        "      policies: [{effect: allow, resources: {a: b$$c}}]\n"
    )
    assert r'"{\"a\":\"b$$c\"}"' in run({"Pulumi.yaml": program}).texts["Pulumi.yaml"]


@pytest.mark.parametrize(
    ("setup", "is_edited"),
    [
        ("name = config.require('zone')", True),
        ("name = os.environ['ZONE']", True),
        ("name: str = load()", True),
        ("name = config.require_secret('zone')", False),
        ("name = other.domain", False),
    ],
)
def test_only_a_plain_value_moves_into_a_functions_object(setup, is_edited):
    text, result = python(f"{setup}\ncloudflare.get_zone_output(name=name)")
    assert ("filter=" in text, not result.left) == (is_edited, is_edited)
