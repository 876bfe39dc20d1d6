"""A bump to a release with the very same schema reports nothing, on every real state at hand.

The schemas are those of the real SDKs. The plugins are echoes, so this tests how the tool reads
schemas and state, and nothing about a provider's Diff.
"""

import re
from functools import cache

import pytest

from assistant.forecast.evidence import look_ahead
from assistant.forecast.forecasting import forecast, forecasted, report_of
from assistant.model.release import Release
from assistant.model.urn import package_of
from assistant.plugins.schema_cache import CACHE_VARIABLE
from assistant.saved.reading import read_state
from assistant.upgrade.options import Options
from assistant.upgrade.sdks import sdk_schema
from tests.forecast.echo import echo_sources
from tests.support.places import CORPUS, SDK_CACHE, needs_corpus

pytestmark = [needs_corpus, pytest.mark.slow]

SDKS = {
    "aws": ("6.45.0", "7.20.0"),
    "azure": ("5.89.0",),
    "cloudflare": ("5.49.1", "6.17.0"),
    "gcp": ("6.67.0", "7.17.0"),
    "kubernetes": ("4.15.0",),
    "random": ("4.16.0",),
}
"""By major release. The first also serves aws 5 and kubernetes 3, which have no wheel."""
STATES = sorted((CORPUS / "states").glob("pulumi-[a-z]*.json"))


@pytest.fixture(autouse=True)
def cached_wheels(monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, str(SDK_CACHE))


@cache
def schema_of(package, major):
    version = next((v for v in SDKS[package] if v.startswith(f"{major}.")), SDKS[package][0])
    schema = sdk_schema(Release(package, version), SDK_CACHE)
    if schema is None:
        pytest.skip(f"the wheel of pulumi-{package} {version} cannot be downloaded")
    return schema


def real_schema(release):
    return schema_of(release.package, release.version.partition(".")[0])


def writer(file, provider):
    """The release that wrote a state. Where state names none, the file's name does."""
    package = provider.release.package
    named = re.search(rf"^pulumi-{package}--.*(?:--|_v)(\d+)[._]", file.name)
    return provider.release.version or (f"{named[1]}.0.0" if named else SDKS[package][0])


@pytest.mark.parametrize("file", STATES, ids=lambda file: file.stem)
def test_a_release_with_the_same_schema_changes_nothing(file):
    state = read_state(file)
    sources, seen = echo_sources(state, real_schema), 0
    for reference, provider in state.providers.items():
        package = package_of(provider.type)
        urns = {e.urn for e in state.resources if e.is_managed and e.provider == reference}
        if package not in SDKS or not urns:
            continue
        old = writer(file, provider)
        # Another version number, since a forecast to the deployed one compares nothing.
        new = f"{old.partition('+')[0]}+rebuilt"
        stack = report_of(look_ahead(sources, package, new, Options({package: old}), urns))
        assert [(finding.urn, finding.reason) for finding in stack.findings] == []
        assert [edit.summary for edit in stack.forecast.code_edits if edit.kind != "recipe"] == []
        assert (stack.complete, stack.forecast.removals, stack.quiet) == (True, (), len(urns))
        seen += len(urns)
    assert seen


def test_without_plugins_the_code_edits_come_from_the_sdks(tmp_path, monkeypatch):
    monkeypatch.setenv("PULUMI_HOME", str(tmp_path))
    monkeypatch.setenv("PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION", "true")
    for major in ("5", "6"):
        schema_of("cloudflare", major)
    state = CORPUS / "states" / "pulumi-cloudflare--ruleset_headers_v5--5.49.0.stack.json"
    (stack,) = forecast(state, "cloudflare@6.17.0", from_version="5.49.1").stacks
    assert (stack.complete, stack.forecast.basis) == (False, "schemas")
    reshaped = [edit.path for edit in stack.forecast.code_edits if edit.kind == "reshaped-input"]
    assert "rules[*].actionParameters.headers" in reshaped


@pytest.mark.parametrize(
    "file", [f for f in STATES if re.match("pulumi-(eks|awsx)", f.name)], ids=lambda file: file.stem
)
def test_aws_7_asks_for_no_edit_to_what_it_leaves_alone(file):
    state = read_state(file)
    stack = forecasted(echo_sources(state, real_schema), "aws", "7.20.0", Options())
    assert (stack.findings, stack.forecast.removals) == ((), ())
    # The one advice is real: aws 7 moves an instance's CPU settings.
    assert {edit.type for edit in stack.forecast.code_edits} <= {"aws:ec2/instance:Instance"}
    left = sum(len(group.urns) for group in stack.forecast.components)
    aws = [e for e in state.resources if e.is_managed and package_of(e.type) == "aws"]
    assert stack.quiet + left == len(aws)
