"""Constructors and invokes: each edit, and the near misses that must stay."""

import pytest

from tests.codemod.support import deployed, python, reasons, record, run, typescript

A = 'zoneId, name: "www", type: "A"'
SRV = 'zoneId, type: "SRV", ttl: 1'


def new(kind, arguments, rest=""):
    return f'new cloudflare.{kind}("r", {{ {arguments} }}{rest});\n'


EDITED = {
    "a renamed input": ("Record", f"{A}, value: ip, ttl: 60", f"{A}, content: ip, ttl: 60"),
    "a shorthand": ("Record", f"{A}, ttl: 1, value", f"{A}, ttl: 1, content: value"),
    "a quoted key": ("Record", f"{A}, ttl: 1, 'value': v", f"{A}, ttl: 1, 'content': v"),
    "a default": ("Record", f"{A}, content", f"{A}, content, ttl: 1"),
    "an unset required input": ("Record", f"{A}, ttl: undefined", f"{A}, ttl: 1"),
    "one that is sometimes unset": (
        "Record",
        f"{A}, ttl: on ? 60 : undefined",
        f"{A}, ttl: (on ? 60 : undefined) ?? 1",
    ),
    "a dropped input, last": ("Record", f"{A}, ttl: 1, allowOverwrite: true", f"{A}, ttl: 1"),
    "a dropped input, first": ("Record", f"allowOverwrite: true, {A}", f"{A}, ttl: 1"),
    "SRV": (
        "Record",
        f'{SRV}, name: "_a._tcp", data: {{ priority: p, service: "_a", proto: "_tcp" }}',
        f'{SRV}, name: "_a._tcp", data: {{ priority: p }}, priority: p',
    ),
    "`service` of another kind stays": (
        "Record",
        'type: "NAPTR", ttl: 1, data: { service: "s", flags: "0" }',
        'type: "NAPTR", ttl: 1, data: { service: "s", flags: "0" }',
    ),
    "CAA": (
        "Record",
        'type: "CAA", ttl: 1, data: { flags: "128", value: "ca" }',
        'type: "CAA", ttl: 1, data: { flags: 128, value: "ca" }',
    ),
    "an empty object": ("Record", f"{A}, ttl: 1, data: {{}}", f"{A}, ttl: 1"),
    "an object of zeros stays": (
        "Record",
        f"{A}, data: {{ port: 0 }}",
        f"{A}, data: {{ port: 0 }}, ttl: 1",
    ),
    "a move into an object": (
        "Zone",
        'zone: "a.com", accountId, plan: "free"',
        'name: "a.com", account: { id: accountId }',
    ),
    "lists that become one": (
        "WorkerScript",
        'name, module: true, secretTextBindings: [{ name: "B", text }], '
        'd1DatabaseBindings: [{ name: "A", databaseId: db.id }]',
        'scriptName: name, mainModule: "worker.mjs", '
        'bindings: [{ name: "A", id: db.id, type: "d1" }, '
        '{ name: "B", text, type: "secret_text" }]',
    ),
    "a value that goes": ("WorkerScript", "name, module: false", "scriptName: name"),
    "a list that becomes a map": (
        "LoadBalancerMonitor",
        'headers: [{ header: "X-Id", values: [id] }]',
        'header: { "X-Id": [id] }',
    ),
    "items that become objects": (
        "WorkersCronTrigger",
        'schedules: ["5 * * * *", "0 * * * *"]',
        'schedules: [{ cron: "0 * * * *" }, { cron: "5 * * * *" }]',
    ),
    "rules that are spread": (
        "ZeroTrustAccessGroup",
        "includes: [{ emails: [a, b], everyone: true, "
        'oktas: [{ identityProviderId, names: ["x", "y"] }] }]',
        "includes: [{ email: { email: a } }, { email: { email: b } }, { everyone: {} }, "
        '{ okta: { identityProviderId, name: "x" } }, { okta: { identityProviderId, name: "y" } }]',
    ),
    "a duration": (
        "ZeroTrustTunnelCloudflaredConfig",
        'config: { ingressRules: [{ service, originRequest: { tlsTimeout: "1m30s" } }] }',
        "config: { ingresses: [{ service, originRequest: { tlsTimeout: 90 } }] }",
    ),
    "JSON": (
        "ApiToken",
        'policies: [{ permissionGroups: ["g"], resources: { "a.*": "*" } }]',
        'policies: [{ permissionGroups: [{ id: "g" }], '
        'resources: \'{"a.*":"*"}\', effect: "allow" }]',
    ),
    "a default that changed": ("PageRule", "target", 'target, status: "active"'),
    "a default that is set": ("PageRule", "target, status", "target, status"),
    "a condition of a recipe": (
        "Healthcheck",
        'type: "TCP", port',
        'type: "TCP", tcpConfig: { port }',
    ),
    "a provider": ("Provider", "apiToken, rps: 2", "apiToken"),
}
RENAMED = {"Record": "DnsRecord", "WorkerScript": "WorkersScript"}


@pytest.mark.parametrize("schemas", [False, True], ids=["recipes", "schemas"])
@pytest.mark.parametrize(("kind", "before", "after"), EDITED.values(), ids=EDITED)
def test_an_edit(kind, before, after, schemas):
    needed = {"WorkerScript": "accountId, ", "ApiToken": "name, "}.get(kind, "")
    text, result = typescript(new(kind, needed + before), schemas=schemas)
    assert (text, result.left) == (new(RENAMED.get(kind, kind), needed + after), [])


LEFT = {
    "both names": ("Record", f"{A}, value, content", "`content` is already set"),
    "an unknown spread": ("Record", f"{A}, ...load()", "is computed"),
    "a computed key": ("Record", f"{A}, [key]: 1", "is computed"),
    "a dropped call": ("Record", f"{A}, allowOverwrite: ask()", "other effects"),
    "SRV with a short name": (
        "Record",
        f'{SRV}, name: "@", data: {{ service: "_a", proto: "_tcp" }}',
        "may lack the form",
    ),
    "flags that are computed": ("Record", 'type: "CAA", data: { flags }', "is computed"),
    "flags that would lose a digit": ("Record", 'type: "CAA", data: { flags: "007" }', "loss"),
    "an unknown kind": ("Record", 'type, data: { flags: "0" }', "not known"),
    "a computed list": ("WorkerScript", "name, plainTextBindings: all()", "is computed"),
    "a list with a spread": ("WorkerScript", "name, queueBindings: [...more]", "is computed"),
    "a computed switch": ("WorkerScript", "name, module: isModule", "is computed"),
    "a comment in the way": ("WorkerScript", "placements: [/* fast */ { mode }]", "a comment"),
    "several for one": ("WorkerScript", "placements: [{ mode }, { mode }]", "several items"),
    "a computed map key": ("LoadBalancerMonitor", "headers: [{ header, values }]", "written out"),
    "items of unknown shape": ("WorkersCronTrigger", "schedules: [when]", "is computed"),
    "a type with steps": ("ZoneSettingsOverride", "zoneId", "one resource for each setting"),
    "steps under a condition": ("AccessPolicy", "applicationId: app.id", "belongs to an app"),
    "an input with no successor": ("Provider", "apiHostname", "`apiHostname` is gone"),
}


@pytest.mark.parametrize(("kind", "arguments", "reason"), LEFT.values(), ids=LEFT)
def test_a_site_is_left_whole_and_named(kind, arguments, reason):
    text, result = typescript(new(kind, arguments))
    assert text == new(kind, arguments)
    (note,) = result.left
    assert (note.file, note.line) == ("index.ts", 2)
    assert reason in note.reason
    assert note.advice


def test_only_the_schema_shows_an_input_that_is_gone():
    site = new("ZoneHold", "zoneId, hold: false")
    assert typescript(site)[1].left == []
    assert "no input `hold`" in reasons(typescript(site, schemas=True)[1].left)


def test_a_sliced_string_is_not_taken_for_a_list():
    site = new("R2Bucket", "accountId, name: label.slice(0, 9)")
    text, result = typescript(site, schemas=True)
    assert (text, result.left) == (site, [])


def test_a_required_input_gets_the_value_in_state():
    assert "ttl: 120" in typescript(new("Record", A), [record("r", "www", stored_ttl=120)])[0]
    assert "ttl: 1 " in typescript(new("Record", A), [record("other", "www", stored_ttl=120)])[0]


def test_stacks_that_disagree_leave_the_site():
    state = [record("r", "www", stored_ttl=120), record("r", "www", stack="prod")]
    text, result = typescript(new("Record", A), state)
    assert text == new("Record", A)
    assert "different values" in reasons(result.left)


def test_a_secret_in_state_is_never_written():
    state = [record("r", "www", stored_ttl=4321)]
    text, result = typescript(new("Record", A), state, is_public=lambda value: False)
    assert "4321" not in text + repr(result)
    assert "secret" in reasons(result.left)


def test_a_loop_means_the_resources_whose_names_fit():
    loop = 'for (const n of names) new cloudflare.Record(`a-${n}`, { name: n, type: "A" });'
    state = [record("a-1", "x", stored_ttl=60), record("b-1", "y", stored_ttl=90)]
    assert "ttl: 60" in typescript(loop, state)[0]
    assert typescript(loop, [*state, record("a-2", "z")])[0] == loop


def test_state_shows_that_a_computed_input_is_sometimes_unset():
    site = new("Record", f"{A}, ttl: settings.ttl")
    assert "settings.ttl ?? 1" in typescript(site, [record("r", "www")])[0]
    assert "??" not in typescript(site, [record("r", "www", ttl=60)])[0]
    text, _ = python('cloudflare.Record("r", type="A", ttl=c.get("ttl"))', [record("r", "www")])
    assert 'ttl=1 if c.get("ttl") is None else c.get("ttl")' in text


def test_state_vouches_for_a_spread_that_cannot_be_seen():
    site = new("Record", "...load()")
    text, result = typescript(site, [record("r", "www", ttl=60, content="x")])
    assert text == new("DnsRecord", "...load()")
    assert "A computed argument stays" in reasons(result.warnings)
    assert typescript(site, [record("r", "www", ttl=60, value="x")])[0] == site
    assert typescript(site, [record("r", "www", content="x")])[0] == site


def test_code_that_agrees_with_new_state_stays():
    site = new("DnsRecord", 'type: "CAA", ttl: 1, data: { flags: "0" }')

    def state(marker):
        meta = {"__meta": f'{{"schema_version": "{marker}"}}'}
        return [deployed("DnsRecord", "r", {"type": "CAA", "data": {"flags": "0"}}, meta)]

    assert typescript(site, state(500))[0] == site
    assert "flags: 0" in typescript(site, state(3))[0]


def test_a_name_in_upper_case_is_warned_of():
    assert "lower case" in reasons(typescript(new("Record", 'name: "Www", type: "A"'))[1].warnings)
    assert typescript(new("Record", A))[1].warnings == []


def test_an_alias_is_added_only_where_the_sdk_has_none():
    alias = 'aliases: [{ type: "cloudflare:index/workerRoute:WorkerRoute" }]'
    for schemas in (False, True):
        text, _ = typescript(new("WorkerRoute", "pattern", ", { parent }"), schemas=schemas)
        assert text == new("WorkersRoute", "pattern", f", {{ parent, {alias} }}")
        assert "alias" not in typescript(new("WorkerDomain", "service"), schemas=schemas)[0]
    assert "alias" in reasons(typescript(new("WorkerRoute", "pattern", ", options"))[1].left)
    assert "alias" in reasons(typescript(new("WorkerRoute", "pattern", ", undefined"))[1].left)
    assert "alias" in reasons(python('cloudflare.WorkerRoute("r", pattern=p, opts=None)')[1].left)
    text, _ = python('cloudflare.WorkerRoute("r", pattern=p)')
    assert text.endswith(
        "pattern=p, opts=pulumi.ResourceOptions("
        'aliases=[pulumi.Alias(type_="cloudflare:index/workerRoute:WorkerRoute")]))'
    )


def test_an_option_follows_the_property_that_it_names():
    text, _ = typescript(new("Record", A, ', { ignoreChanges: ["value", "proxied"] }'))
    assert 'ignoreChanges: ["content", "proxied"]' in text
    shared = 'const options = { ignoreChanges: ["value"] };\n' + new("Record", A, ", options")
    assert typescript(shared)[0] == shared
    unseen = [deployed("Record", "r", {"type": "A"}, ignoreChanges=["value"])]
    assert "somewhere else" in reasons(typescript(new("Record", A, ", opts"), unseen)[1].left)


def test_what_may_test_for_the_old_type_is_named():
    assert "transforms" in reasons(typescript(new("Record", A, ", { transforms: [t] }"))[1].left)
    test = 'if (type === "cloudflare:index/record:Record") f();'
    text, result = typescript(new("Record", A) + test)
    assert text.endswith(test)
    assert [note.line for note in result.left] == [3]


def test_invokes():
    assert typescript("cloudflare.getZone({ zoneId, accountId });")[1].left
    text, _ = typescript("cloudflare.getZoneOutput({ name, accountId }, { provider });")
    assert "({ filter: { name, account: { id: accountId } } }, { provider })" in text
    text, _ = python("cloudflare.get_zone(name=domain)")
    assert text == 'cloudflare.get_zone(filter={"name": domain, "match": "all"})'
    assert python("cloudflare.get_zone(zone_id=z)")[1].texts == {}
    assert "is computed" in reasons(python("cloudflare.get_zone(None, 'a.com')")[1].left)
    assert "no such function" in reasons(typescript("cloudflare.getRecord({ a });")[1].left)


def test_python_classes():
    before = 'cloudflare.Record("r", cloudflare.RecordArgs(type="CAA", data={}(flags="0")))'
    after = (
        'cloudflare.DnsRecord("r", cloudflare.DnsRecordArgs(type="CAA", data={}(flags=0), ttl=1))'
    )
    text, _ = python(before.format("cloudflare.RecordDataArgs"), schemas=True)
    assert text == after.format("cloudflare.DnsRecordDataArgs")
    assert "as keywords" in python(before.format("cloudflare.RecordDataArgs"))[1].left[0].advice


def test_a_users_recipe_of_format_1_edits_code_too(tmp_path):
    recipe = tmp_path / "mine.yaml"
    recipe.write_text("""
        format_version: 1
        recipes:
          - id: mine
            types: [cloudflare:index/shelf:Shelf]
            to: ">=6.0.0"
            reason: it is a rack now
            successor: cloudflare:index/rack:Rack
            edits:
              - {op: move, path: title, to: name}
              - {op: key-by, path: labels, value: key}
              - {op: move, path: "labels.*.text", to: "labels.*"}
    """)
    site = new("Shelf", 'title, labels: [{ key: "zoneId", text }]')
    text, _ = typescript(f"const s = {site}s.title;", own=(recipe,))
    assert 'new cloudflare.Rack("r", { name: title, labels: { zoneId: text } }, { aliases' in text
    assert text.endswith("s.name;")


def test_config_keys():
    before = "config:\n  cloudflare:rps: 2 # slow\n  cloudflare:accountId: a\n  site:rps: 3\n"
    result = run({}, settings={"Pulumi.dev.yaml": before})
    assert result.texts == {"Pulumi.dev.yaml": before.replace("cloudflare:rps: 2 ", "")}
    assert [(note.line, "accountId" in note.advice) for note in result.left] == [(3, True)]


ROUTE_ALIAS = 'aliases: [{type: "cloudflare:index/workerRoute:WorkerRoute"}]'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "\n    type: %s # Ours.\n    properties:\n      pattern: p\n",
            f"\n    type: %s # Ours.\n    options: {{{ROUTE_ALIAS}}}\n"
            "    properties:\n      pattern: p\n",
        ),
        (
            "\n    type: %s\n    options:\n      dependsOn:\n        - ${a}\n",
            "\n    type: %s\n    options:\n      dependsOn:\n        - ${a}\n"
            f"      {ROUTE_ALIAS}\n",
        ),
        (
            ' {type: "%s", options: {protect: true}}\n',
            f' {{type: "%s", options: {{protect: true, {ROUTE_ALIAS}}}}}\n',
        ),
        ("\n    type: %s\n    options: {aliases: [old]}\n", None),
        ("\n    type: %s\n    options:\n", None),
    ],
)
def test_a_yaml_resource_gets_its_alias(before, after):
    head, old = "resources:\n  r:", before % "cloudflare:WorkerRoute"
    result = run({"Pulumi.yaml": head + old})
    expected = after and head + after % "cloudflare:WorkersRoute"
    assert result.texts.get("Pulumi.yaml") == expected
    assert ("alias" in reasons(result.left), "YAML 1.28" in reasons(result.warnings)) == (
        not after,
        bool(after),
    )


def test_a_spread_may_carry_a_key_that_neither_release_takes():
    body = 'const own = { label: "a", type: "A" };\n' + new("Record", "...own, name, ttl")
    text, result = typescript(body, schemas=True)
    assert (text, result.left) == (body.replace(".Record", ".DnsRecord"), [])
    assert "`label`" in reasons(typescript(new("Record", "label, ttl"), schemas=True)[1].left)


def test_a_slice_may_be_text():
    body = 'cloudflare.Record("r", zone_id=z, name=label[:5], type="A", ttl=1)'
    text, result = python(body, schemas=True)
    assert (text, result.left) == (body.replace(".Record", ".DnsRecord"), [])
