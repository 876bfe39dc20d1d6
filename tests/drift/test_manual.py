"""docs/drift.md shows what the job prints, and lists every noise rule."""

import re
from dataclasses import replace

from assistant.drift.noise import ATTACHED, DESCRIPTIONS, REPEATED, RULES
from assistant.fleet.render import render
from assistant.model.report import Report
from tests.support.drifting import read, stack, stored
from tests.support.places import ROOT

PAGE = (ROOT / "docs" / "drift.md").read_text(encoding="utf-8")
RECORD = "cloudflare:index/record:Record"


def record(name):
    entry = stored("", name, {"ttl": 300}, id="372e6795", sourcePosition="project:///__main__.py#7")
    return replace(entry, type=RECORD, urn=f"urn:pulumi:prod::shop::{RECORD}::{name}")


def test_the_report_is_as_the_job_prints_it():
    report = stack(read(record("www"), ["ttl"], ttl=120), read(record("api")))
    (shown,) = re.findall(r"```text\n(.*?)```", PAGE, re.DOTALL)
    assert render(Report(stacks=(report,))) == shown


def test_every_noise_rule_is_listed_in_order():
    listed = re.findall(r"^\| `([a-z-]+)` \|", PAGE.split("### Noise")[1].split("###")[0], re.M)
    general = [*RULES, ATTACHED, REPEATED]
    assert listed == general == list(DESCRIPTIONS)[: len(general)]
    for rule in list(DESCRIPTIONS)[len(general) :]:
        assert f"| `{rule}` |" in (ROOT / "docs" / "drift.md").read_text()
