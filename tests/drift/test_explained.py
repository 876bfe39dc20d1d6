"""What a cloud's spelling or a stack's own resources explain, with near misses beside each."""

import json
from dataclasses import replace

import pytest

from assistant.model.schema import PackageSchema
from assistant.model.values import Secret
from tests.support.drifting import causes, drift, findings, gone, read, stored


def record(name, zone="z1", kept=None):
    return stored("Record", name, {"name": name, "zoneId": zone}, kept and {"name": kept})


def test_a_name_that_the_cloud_completes_is_no_drift():
    assert not drift(
        read(record("www"), name="www.example.com"),
        read(record("a.b"), name="a.b.example.com"),
        read(record("@"), name="example.com"),
        read(record("mail.example.com")),
        read(record("shop", zone="z2"), name="shop.eu.example.com"),
    )


@pytest.mark.parametrize(
    ("renamed", "peer"),
    [
        (read(record("www"), ["name"], name="web.example.com"), "api"),
        (read(record("www"), name="www.old.example.com"), "api"),
        (read(record("@"), name="old.example.com"), "api"),
        (read(record("@"), name="old.example.com"), "api.example.com"),
        (read(record("@", kept="example.com"), name="old.example.com"), None),
        (replace(read(record("www"), name="www.example.com"), noticed=frozenset()), None),
        (replace(read(record("www"), name="www.example.com"), live_diff=None), None),
    ],
    ids=["plainly", "longer", "apex", "apex by a full name", "after a refresh", "blind", "mute"],
)
def test_a_rename_shows_even_if_the_provider_would_leave_it(renamed, peer):
    peers = [read(record(peer), name="api.example.com")] if peer else []
    assert [list(paths) for paths in drift(renamed, *peers).values()] == [["name"]]


@pytest.mark.parametrize(
    ("modified", "peers", "expected"),
    [
        ("2030-01-02T00:00:00Z", [], {"www": {"name": "unexplained"}}),
        ("2030-01-01T00:00:00Z", [], {}),
        ("2030-01-02T00:00:00Z", [read(record("api"), name="api.old.example.com")], {}),
        ("2030-01-02T00:00:00Z", [read(record("api.old.example.com"))], {}),
    ],
    ids=["modified", "not modified", "a peer gained the same", "a peer ends in the same"],
)
def test_a_lone_name_that_grew_is_unexplained_if_the_object_was_modified(modified, peers, expected):
    www = stored("Record", "www", record("www").inputs, {"modifiedOn": "2030-01-01T00:00:00Z"})
    schema = PackageSchema({"resources": {www.type: {"inputProperties": {"name": {}}}}})
    seen = read(www, (), schema.resource(www.type), name="www.old.example.com", modifiedOn=modified)
    assert causes(seen, *peers) == expected


@pytest.mark.parametrize(("live", "is_drift"), [('{"b":2,"a":1}', False), ('{"a":1}', True)])
def test_json_text_counts_by_its_content(live, is_drift):
    topic = stored("Topic", "one", {"policy": "{}"}, {"policy": '{"a": 1, "b": 2}'})
    assert bool(drift(read(topic, policy=live))) is is_drift


def rule_item(port=443, blocks=("10.0.0.0/8",), **more):
    item = {"fromPort": port, "toPort": port, "protocol": "tcp", "cidrBlocks": list(blocks)}
    return item | {"description": "", "self": False, "securityGroups": []} | more


def rule(name="https", group="id-web", port=443, **more):
    inputs = {"groupId": group, "type": "ingress", "fromPort": port, "toPort": port}
    return stored(
        "GroupRule", name, inputs | {"protocol": "tcp", "cidrBlocks": ["10.0.0.0/8"]} | more
    )


def group(ingress=(), stored_ingress=(), egress=(), inputs=None, shows=()):
    outputs = {"ingress": list(stored_ingress), "egress": []}
    entry = stored("Group", "web", inputs or {}, outputs)
    return read(entry, shows, ingress=list(ingress), egress=list(egress))


def gained(*observations):
    found = findings(*observations)
    assert list(found) == ["web"]
    (item,) = found["web"].properties
    assert (item.before, item.items_only) == (None, True)
    return item.path, [(i["fromPort"], i.get("cidrBlocks")) for i in json.loads(item.after)]


@pytest.mark.parametrize(
    "observations",
    [
        [group([rule_item()]), read(rule())],
        [
            group([rule_item(blocks=["10.0.0.0/8", "11.0.0.0/8"], self=True)]),
            read(rule()),
            read(rule("other", cidrBlocks=["11.0.0.0/8"])),
            read(rule("own", cidrBlocks=None, self=True)),
        ],
        [group([rule_item()]), read(rule(cidrBlocks=None, cidrIpv4="10.0.0.0/8"))],
    ],
    ids=["one", "merged by the cloud", "under other names"],
)
def test_a_rule_of_the_stack_is_no_drift_in_its_group(observations):
    assert drift(*observations) == {}


@pytest.mark.parametrize(
    ("live", "expected"),
    [
        (group([rule_item(), rule_item(22)]), ("ingress", [(22, ["10.0.0.0/8"])])),
        (group([rule_item(22), rule_item()], [rule_item()]), ("ingress", [(22, ["10.0.0.0/8"])])),
        (group([rule_item(blocks=["10.0.0.0/8", "::/0"])]), ("ingress", [(443, ["::/0"])])),
        (
            group([rule_item(blocks=["10.0.0.0/8", "::/0"])], [rule_item()]),
            ("ingress", [(443, ["::/0"])]),
        ),
        (group([rule_item(), rule_item(fromPort=0)]), ("ingress", [(0, ["10.0.0.0/8"])])),
        (group([rule_item(self=True)]), ("ingress", [(443, None)])),
        (group([rule_item()], egress=[rule_item()]), ("egress", [(443, ["10.0.0.0/8"])])),
    ],
    ids=["port", "refreshed", "source", "source, refreshed", "range", "flag", "direction"],
)
def test_a_rule_added_by_hand_shows_alone(live, expected):
    assert gained(live, read(rule())) == expected


@pytest.mark.parametrize(
    "other",
    [rule(group="id-db"), rule().with_fields(provider="europe"), rule(group="x", name="id-web")],
    ids=["group", "provider", "name"],
)
def test_the_rule_of_another_owner_explains_nothing(other):
    assert gained(group([rule_item()]), read(other))[0] == "ingress"


def test_a_rule_explains_nothing_in_the_group_that_it_lets_in():
    item = rule_item(blocks=[], securityGroups=["id-db"])
    into_db = rule(group="id-db", cidrBlocks=None, sourceGroupId="id-web")
    assert gained(group([item]), read(into_db))[0] == "ingress"
    assert not drift(group([item]), read(rule(cidrBlocks=None, sourceGroupId="id-db")))


@pytest.mark.parametrize(("key", "is_drift"), [("role", False), ("roles", False), ("user", True)])
def test_a_user_of_the_same_name_explains_nothing_in_a_role(key, is_drift):
    role = stored("Role", "web", {"name": "web"}, {"arns": []})
    link = stored("Attachment", "a", {key: "web", "policyArn": "arn:admin"})
    assert bool(drift(read(role, arns=["arn:admin"]), read(link))) is is_drift


def test_an_output_that_echoes_an_edit_does_not_explain_it():
    cluster = stored("Cluster", "db", {"groups": ["a"]})
    member = stored("Member", "one", {"cluster": "id-db"}, {"groups": ["a"]})
    for groups in (["a", "open"], []):
        found = drift(read(cluster, ["groups"], groups=groups), read(member, groups=groups))
        assert list(found["db"]) == ["groups"]


@pytest.mark.parametrize(("key", "is_drift"), [("ruleNumber", False), ("weight", True)])
def test_a_number_counts_only_under_a_like_key(key, is_drift):
    acl = read(stored("Acl", "main", {}, {"rules": []}), rules=[{"ruleNo": 10, "action": "deny"}])
    entry = stored("AclRule", "one", {"aclId": "id-main", key: 10, "ruleAction": "deny"})
    assert bool(drift(acl, read(entry))) is is_drift


def test_a_state_without_the_list_hides_no_item():
    assert "ingress" in drift(read(stored("Group", "web", {}), ingress=[rule_item()]))["web"]


def test_a_declared_item_that_is_gone_shows():
    declared = group([], [rule_item()], inputs={"ingress": [rule_item()]}, shows=["ingress"])
    assert list(drift(declared)["web"]) == ["ingress"]


@pytest.mark.parametrize(
    "observations",
    [
        [group([rule_item()], [rule_item(80)]), read(rule())],
        [group([], [rule_item()])],
        [read(stored("Table", "web", {}, {"ingress": [], "routes": ["a", "b"]}), routes=["a"])],
    ],
    ids=["beside a rule of the stack", "the only rule", "not guarded"],
)
def test_an_item_that_left_a_list_which_no_program_sets_is_unexplained(observations):
    assert [list(paths.values()) for paths in causes(*observations).values()] == [["unexplained"]]


def test_a_change_to_an_attachment_shows_on_it_alone():
    edited = read(rule(), ["description"], description="by hand")
    assert list(drift(group([rule_item(description="by hand")], [rule_item()]), edited)) == [
        "https"
    ]
    assert list(drift(group([], [rule_item()]), gone(rule()))) == ["https"]


def test_policies_and_their_secrets():
    role = stored("Role", "web", {}, {"inline": [], "arns": []})
    inline = stored("RolePolicy", "p", {"role": "id-web", "name": "p", "policy": '{"a": 1}'})
    attached = stored("RoleAttachment", "a", {"role": "id-web", "policyArn": "arn:list"})
    own, others = {"name": "p", "policy": '{"a":1}'}, [read(inline), read(attached)]
    assert drift(read(role, inline=[own], arns=["arn:list"]), *others) == {}
    by_hand = read(role, inline=[own, own | {"name": "q"}], arns=["arn:admin", "arn:list"])
    assert drift(by_hand, *others)["web"] == {
        "arns": '["arn:admin"]',
        "inline": '[{"name": "q", "policy": "{\\"a\\":1}"}]',
    }
    secret = read(role, inline=Secret([own, {"name": "canary", "policy": "{}"}]))
    assert "canary" not in findings(secret, *others)["web"].model_dump_json()


@pytest.mark.parametrize(
    ("kind", "own_id", "left"),
    [
        ("BucketVersioningV2", "id-logs", ["policy"]),
        ("BucketPolicy", "id-logs", ["versioning.enabled"]),
        ("BucketVersioningV2", "id-other", ["policy", "versioning.enabled"]),
        ("BucketNotification", "id-logs", ["policy", "versioning.enabled"]),
    ],
)
def test_a_resource_for_one_property_of_an_object_explains_that_property(kind, own_id, left):
    bucket = stored("Bucket", "logs", {}, {"policy": "", "versioning": {"enabled": False}})
    part = stored(kind, "part", {"bucket": "id-logs"}, id=own_id)
    live = read(bucket, policy="{}", versioning={"enabled": True})
    assert list(drift(live, read(part))["logs"]) == left


def test_a_part_of_a_bucket_is_not_the_owner_of_its_other_parts():
    policy = stored("BucketPolicy", "policy", {"bucket": "logs"}, {"arns": []}, id="logs")
    notice = stored("BucketNotice", "notice", {"bucket": "logs", "arn": "a"}, id="logs")
    bucket = stored("Bucket", "bucket", {}, {"arns": []}, id="logs")
    assert list(drift(read(policy, arns=["a"]), read(bucket, arns=["a"]), read(notice))) == [
        "policy"
    ]


@pytest.mark.parametrize(
    ("kind", "live", "is_drift"),
    [("VpcOptionsLink", "opt-1", False), ("VpcOptionsLink", "opt-2", True), ("Box", "opt-1", True)],
)
def test_an_association_explains_the_text_that_it_sets(kind, live, is_drift):
    network = stored("Vpc", "main", {}, {"optionsId": "default"})
    link = stored(kind, "link", {"vpcId": "id-main", "optionsId": "opt-1"})
    assert bool(drift(read(network, optionsId=live), read(link))) is is_drift


def test_a_tag_of_its_own_and_a_copy_of_the_tags():
    box = stored("Box", "one", {"tags": {"a": "1"}}, {"tagsAll": {"a": "1", "team": "x"}})
    tag = stored(
        "Tag", "tag", {"resourceId": "id-one", "key": "b", "value": "2"}, dependencies=[box.urn]
    )
    tags = {"a": "1", "b": "2", "c": "3"}
    live = read(box, ["tags"], tags=tags, tagsAll=tags | {"team": "y"})
    assert list(drift(live, read(tag))["one"]) == ["tags.c", "tagsAll.team"]
