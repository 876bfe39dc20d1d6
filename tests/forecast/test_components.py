"""Component packages as the subject of a forecast, and as the owner of a provider's resources."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from assistant.fleet.render import render
from assistant.forecast.forecasting import forecast, forecasted
from assistant.model.components import Components
from assistant.model.schema import PackageSchema
from assistant.model.state import Resource, State
from assistant.model.urn import name_of, package_of
from assistant.saved.reading import read_state
from assistant.upgrade.options import Options
from tests.forecast.echo import echo_sources
from tests.support.places import CORPUS, ROOT, needs_corpus
from tests.support.running import assistant
from tests.support.widget_plugin import GADGET
from tests.support.widgets import PREFIX, verdicts, widget

AWSX_VPC = Path(__file__).with_name("cases") / "awsx-vpc.state.json"
SITE = Resource(f"{PREFIX}kit:index:Site::site", "kit:index:Site", {"color": "red"})
IN_A_PACKAGE = {"sourcePosition": "project:///node_modules/kit/site.js#9"}


def provider(package, name, version):
    token, config = f"pulumi:providers:{package}", {"version": version}
    return Resource(f"{PREFIX}{token}::{name}", token, config, config, {"custom": True, "id": "p"})


KIT = provider("kit", "default_1_0_0", "1.0.0")
DEFAULT, EXPLICIT = (provider("widgets", name, "1.0.0") for name in ("default_1_0_0", "mine"))


def child(entry, of=DEFAULT, **fields):
    return entry.with_fields(parent=SITE.urn, provider=of.reference, **IN_A_PACKAGE | fields)


def state_file(widgets, *resources):
    state = State((KIT, DEFAULT, EXPLICIT, SITE, *resources), {"version": 3})
    file = widgets.folder / "state.json"
    file.write_text(json.dumps(state.to_export()))
    return file


def test_awsx_is_what_to_bump_for_the_resources_that_it_declares(widgets):
    ran = assistant(widgets, "forecast", "aws@7.20.0", "--state", AWSX_VPC, code=0)
    assert "awsx 1.0.6 declares 1 resource, and keeps it on aws 5.35.0." in ran.stdout
    shown = f"--state {AWSX_VPC.name}\n{ran.stdout.strip()}\n```"
    assert shown in (ROOT / "docs" / "forecast.md").read_text()


def test_only_the_programs_own_resources_and_providers_take_the_bump(widgets):
    widgets.install("2.0.0")
    file = state_file(
        widgets,
        child(widget("kept", GADGET)),
        child(widget("passed", color="red"), EXPLICIT),
        child(widget("passed-gone", GADGET), EXPLICIT),
        child(widget("mine", color="red"), sourcePosition="project:///infra/app.py#7"),
    )
    report = forecast(file, "widgets@2.0.0")
    result = report.stacks[0].forecast
    assert verdicts(report) == {"passed": "person", "passed-gone": "person", "mine": "code-edit"}
    assert [name_of(urn) for group in result.components for urn in group.urns] == ["kept"]
    assert {name_of(site.urn) for edit in result.code_edits for site in edit.sites} == {"mine"}
    assert result.removals == ()
    assert "bump kit too, to a release that is made for widgets 2.0.0" in render(report)


def test_a_component_package_is_a_subject_whose_arguments_are_checked():
    def schema(*names):
        inputs = {name: {"type": "string"} for name in names}
        return PackageSchema({"resources": {SITE.type: {"inputProperties": inputs}}})

    state = State((KIT, DEFAULT, SITE, child(widget("a"))))
    sources = echo_sources(state, lambda r: schema("color" if r.version == "1.0.0" else "tint"))
    stack = forecasted(sources, "kit", "2.0.0", Options())
    assert [(one.urn, one.verdict) for one in stack.forecast.resources] == [(SITE.urn, "person")]
    assert [(e.kind, e.path) for e in stack.forecast.code_edits] == [("removed-input", "color")]
    assert (stack.complete, stack.verdict().exit_code) == (True, 3)
    assert forecasted(sources, "kit", "1.0.0", Options()).findings == ()


def test_without_its_plugin_a_component_packages_forecast_is_incomplete(widgets):
    report = forecast(AWSX_VPC, "awsx@3.0.0")
    assert (verdicts(report), report.exit_code()) == ({"core": "person"}, 1)
    assert "pulumi plugin install resource awsx 3.0.0" in render(report)


@pytest.mark.parametrize("token", ["widgets:helm:Chart", "mine:index:Wrapper"])
def test_a_providers_own_component_and_the_users_own_are_no_component_package(token):
    state = State((DEFAULT, replace(SITE, type=token), child(widget("a"))))
    assert Components.of(state).owners == {}


@needs_corpus
@pytest.mark.parametrize(
    ("name", "components", "own"),
    [
        ("eks--extra-sg--3.0.0.stack", {"eks": 3}, 9),
        ("awsx--ts-lb-attach-ec2--1.0.6.stack", {"awsx": 3}, 2),
    ],
)
def test_the_owners_in_real_states(name, components, own):
    state = read_state(CORPUS / "states" / f"pulumi-{name}.json")
    found = Components.of(state)
    assert {package: len(entries) for package, entries in found.by_package.items()} == components
    aws = [e for e in state.resources if e.is_managed and package_of(e.type) == "aws"]
    programs = [entry for entry in aws if entry.urn not in found.owners]
    assert len(programs) == own
    # The program and the package use different releases, which confirms the split.
    assert not {e.provider for e in programs} & {e.provider for e in aws if e not in programs}
