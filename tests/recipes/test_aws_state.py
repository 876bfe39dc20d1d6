"""The state recipes for pulumi-aws 7, on written state.

The plugin here is a few lines that act as the upgrade guide says, and proves nothing about the
real one. tests/recipes/test_aws_upgrade.py runs the Terraform provider inside it.
"""

import json
from dataclasses import replace

import pytest
from pydantic import ValidationError

from assistant.diagnosis.diagnose import diagnose
from assistant.model.evidence import Answer, Reading, Target
from assistant.model.recipe import Recipe
from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.model.state import Resource, State
from assistant.model.values import Secret, revealed
from assistant.program.required_edits import needs_of
from assistant.recipes.loading import load_recipes
from assistant.repairs.builder import RepairBuilder
from assistant.repairs.rebind import plan_rebind
from assistant.repairs.recipe_edits import problems_in
from assistant.repairs.rewrite import rewrite
from tests.support.building import FakePlugin, builder, evidence, part, preview, state, step, urn

OLD, NEW = Release("aws", "6.83.0"), Release("aws", "7.3.1")
RECIPES = load_recipes(["aws"])
TOPIC, ROLE = "aws:sns/topic:Topic", "aws:iam/role:Role"
BUCKET, BUCKET_V2 = "aws:s3/bucket:Bucket", "aws:s3/bucketV2:BucketV2"
INSTANCE = "aws:cloudformation/stackSetInstance:StackSetInstance"
ARN = "arn:aws:sns:eu-west-1:111111111111:alerts"
IRELAND = {"region": "eu-west-1"}
DEFAULT_TAGS = IRELAND | {"defaultTags": '{"tags":{"team":"shop"}}'}

TEXT = {"type": "string"}
TAGS = {key: {"type": "object", "additionalProperties": TEXT} for key in ("tags", "tagsAll")}
VERSIONING = {"$ref": "#/types/Versioning"}


def _type(outputs=(), **inputs):
    return {"inputProperties": inputs, "properties": inputs | dict.fromkeys(outputs, TEXT)}


SCHEMA = PackageSchema(
    {
        "resources": {
            TOPIC: _type(region=TEXT, arn=TEXT, **TAGS),
            ROLE: _type(["arn"], **TAGS),
            INSTANCE: _type(region=TEXT),
            BUCKET: _type(["bucketRegion"], region=TEXT, versioning=VERSIONING),
            BUCKET_V2: _type(
                ["bucketRegion"], region=TEXT, versionings={"type": "array", "items": VERSIONING}
            ),
        },
        "types": {"Versioning": {"type": "object", "properties": {"enabled": {"type": "boolean"}}}},
    }
)


class Seven:
    """It wants its own region on each type that has one, and no default tag in `tags`."""

    def __init__(self, region="eu-west-1"):
        self.region = region

    def ask(self, resource, inputs):
        outputs, wanted = revealed(resource.outputs), {"region": self.region, **revealed(inputs)}
        wanted["tags"] = {k: v for k, v in wanted.get("tags", {}).items() if v != "shop"}
        names = SCHEMA.resource(resource.type).inputs.properties.keys() - {"tagsAll", "arn"}
        changed = [n for n in names if (outputs.get(n) or None) != (wanted.get(n) or None)]
        return Answer({(n,): n == "region" and n in outputs for n in changed}, checked=inputs)

    diff = ask

    def read(self, resource):
        return Reading(resource.id, resource.outputs | {"region": self.region})


def run(stored, config, new_type=None, old=lambda *_: [], **options):
    builder = RepairBuilder(
        OLD, NEW, FakePlugin(old), Seven(), SCHEMA, RECIPES, config=config, **options
    )
    trial = builder.run(stored, new_type)
    return builder.with_live_read(stored, trial) if builder.live else trial


def topic(inputs=None, **outputs):
    return part("alerts", inputs, (inputs or {}) | outputs, TOPIC)


@pytest.mark.parametrize(
    ("config", "stored", "inputs"),
    [
        (IRELAND, topic(arn=ARN), IRELAND),
        (IRELAND, topic(), IRELAND),
        pytest.param({}, topic(arn=ARN), {}, id="a profile's region is not stored"),
        pytest.param({"region": Secret("eu-west-1")}, topic(arn=ARN), {}, id="secret config"),
        pytest.param(IRELAND, topic(arn="arn:aws:s3:::logs"), IRELAND, id="an ARN with no region"),
    ],
)
def test_the_region_comes_from_the_provider_or_the_arn(config, stored, inputs):
    repair = run(stored, config).candidate
    assert (repair.resource.outputs["region"], repair.resource.inputs) == ("eu-west-1", inputs)
    assert repair.complete
    assert not any(edit.assumed for edit in repair.edits)


@pytest.mark.parametrize(
    ("config", "stored", "why"),
    [
        ({"region": "us-east-1"}, topic(arn=ARN), "do not agree on `region`"),
        ({}, topic(), "no value in the provider's `region` or its `arn`"),
        pytest.param({}, topic({"arn": ARN}), "no value in", id="another object's ARN"),
        ({}, topic(arn=Secret(ARN)), "only a secret gives `region`"),
    ],
)
def test_a_region_in_doubt_is_refused_unless_it_is_read(config, stored, why):
    trial = run(stored, config)
    assert trial.candidate is None
    assert why in trial.refusal
    assert run(stored, config, live=True).candidate.resource.outputs["region"] == "eu-west-1"


@pytest.mark.parametrize("token", [ROLE, INSTANCE])
def test_a_type_with_no_region_of_its_own_gets_none(token):
    assert "region" not in run(part("a", {}, {"arn": ARN}, token), IRELAND).carried.outputs


@pytest.mark.parametrize(
    ("tags", "kept"),
    [
        ({"team": "shop", "use": "alerts"}, {"use": "alerts"}),
        ({"team": "shop"}, {}),
        pytest.param({"team": "other"}, {"team": "other"}, id="its own value for a default"),
    ],
)
def test_default_tags_leave_tags_and_stay_in_tags_all(tags, kept):
    repaired = run(topic({"tags": tags}, tagsAll=tags), DEFAULT_TAGS).candidate.resource
    assert (repaired.outputs["tags"], repaired.outputs["tagsAll"]) == (kept, tags)
    assert repaired.inputs.get("tags") == (kept or None)


def test_a_tag_that_only_tags_records_is_not_dropped():
    trial = run(topic({"tags": {"team": "shop"}}), DEFAULT_TAGS)
    assert trial.carried.outputs["tags"] == {"team": "shop"}


def test_refreshed_drift_in_tags_is_not_repaired_away():
    stored = topic({}, tags={"team": "shop"}, tagsAll={"team": "shop"})
    trial = run(stored, DEFAULT_TAGS, old=lambda *_: ["tags"])
    assert (trial.candidate, "hide a difference" in trial.refusal) == (None, True)


def test_the_program_needs_none_of_these_edits():
    stored = topic({"tags": {"team": "shop"}}, tagsAll={"team": "shop"})
    trial = run(stored, DEFAULT_TAGS)
    assert {edit.side for edit in trial.carrying} == {"inputs", "outputs"}
    assert needs_of(stored, TOPIC, trial.recipes, SCHEMA, SCHEMA, trial) == []


@pytest.mark.parametrize(
    ("new_type", "shape"),
    [
        (BUCKET, {"versioning": {"enabled": True}}),
        (BUCKET_V2, {"versionings": [{"enabled": True}]}),
    ],
)
def test_a_bucket_v2_takes_the_shape_of_the_type_that_the_program_gives_it(new_type, shape):
    inputs = {"versionings": [{"enabled": True}]}
    stored = part("logs", inputs, inputs | IRELAND, BUCKET_V2)
    trial = run(stored, IRELAND, new_type)
    after = trial.candidate.resource if trial.candidate else trial.carried
    assert after.inputs == shape | IRELAND
    assert after.outputs == shape | IRELAND | {"bucketRegion": "eu-west-1"}


def provider(version, **config):
    token, inputs = "pulumi:providers:aws", {"version": version, **config}
    return Resource(urn("main", token), token, inputs, inputs, {"custom": True, "id": "p"})


ROLE_TEXT = '{"roleArn":"arn:aws:iam::1:role/deploy"}'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (ROLE_TEXT, f"[{ROLE_TEXT}]"),
        (Secret(ROLE_TEXT), Secret(f"[{ROLE_TEXT}]")),
        (json.loads(ROLE_TEXT), [json.loads(ROLE_TEXT)]),
    ],
)
def test_a_rebound_provider_has_its_role_under_the_new_key(before, after):
    untouched = {"defaultTags": '{ "tags": {} }'}
    entry = provider("6.83.0", assumeRole=before, **untouched)
    state = State((entry,))
    change = plan_rebind(state, Target(entry, OLD, NEW, entry.urn), [], RECIPES)
    assert "role/deploy" not in change.model_dump_json()
    assert rewrite(state, [], [change]).resources == (
        provider("7.3.1", assumeRoles=after, **untouched),
    )


@pytest.mark.parametrize(("s3", "moved"), [("http://a", ()), ("http://b", ("endpoints",))])
def test_dropping_a_retired_endpoint_moves_no_target_and_changing_another_does(s3, moved):
    entry = provider("6.83.0", endpoints=json.dumps([{"s3": "http://a", "sdb": "http://a"}]))
    stored = topic().with_fields(provider=entry.reference)
    config = {"version": "7.3.1", "endpoints": json.dumps([{"s3": s3}])}
    shown = preview(
        step("update", entry, config, changed=["endpoints"], version=None),
        step("update", stored, changed=["region"], provided_by=entry),
    )
    found = evidence(State((entry, stored)), shown, recipes=RECIPES.recipes)
    assert found.mapping.targets[stored.urn].moved == moved


def test_a_recipe_that_needs_a_schema_does_not_apply_without_one():
    stored = topic()
    assert RECIPES.matching(stored, OLD, NEW) == ()
    assert RECIPES.matching(stored, OLD, NEW, SCHEMA.resource(TOPIC))
    assert not RECIPES.matching(replace(stored, type="awsx:a:B"), OLD, NEW, SCHEMA.resource(TOPIC))


FROM = {"from": [{"provider": "region"}]}


@pytest.mark.parametrize(
    ("keys", "edit", "said"),
    [
        ({"successor": "a:b:C"}, {"op": "wrap"}, "not for a pattern"),
        ({"state_only": False}, {"op": "fill", **FROM}, "needs `state_only`"),
        ({}, {"op": "fill", "from": [{}]}, "either `provider`, `output` or"),
        ({}, {"op": "fill", "from": [{"output": "arn", "field": 4}]}, "go together"),
        ({}, {"op": "fill", "value": "x", **FROM}, "or else `from`"),
        ({}, {"op": "wrap", **FROM}, "goes with `fill` and `drop`"),
        ({}, {"op": "fill", "value": "x", "optional": True}, "`optional` goes with"),
    ],
)
def test_a_mistake_in_the_new_keys_is_named(keys, edit, said):
    written = {"id": "r", "types": ["a:*"], "to": ">=2", "reason": "why", "state_only": True}
    try:
        found = problems_in(
            Recipe.model_validate(written | keys | {"edits": [{"path": "x", **edit}]})
        )
    except ValidationError as error:
        found = [str(error)]
    assert said in " ".join(found)


@pytest.mark.parametrize("inputs", [{}, {"etag": "1"}])
def test_the_program_is_told_to_remove_only_an_input_that_it_sets(inputs):
    edits = [{"op": "drop", "path": "etag", "reason": "it is gone"}]
    recipe = Recipe.model_validate(
        {"id": "r", "types": ["*"], "to": ">=2", "reason": "r", "edits": edits, "code": ["Remove."]}
    )
    stored = part("a", inputs, {"etag": "1"})
    found = builder(lambda outputs, *_: [*outputs], recipes=[recipe]).run(stored)
    shown = preview(step("update", stored, changed=["etag"]))
    (finding,) = diagnose(evidence(state(stored), shown, {"a": found}))
    assert ("edit-code" in [remedy.kind for remedy in finding.remedies]) == bool(inputs)
