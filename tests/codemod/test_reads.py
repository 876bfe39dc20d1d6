"""Reads of outputs. An edited read gives the old value, before and after a refresh."""

import ast

import pytest

from assistant.model.python_parser import parse_module
from tests.codemod.support import PY, TS, deployed, python, reasons, record, run, typescript

SITE = 'const r = new cloudflare.DnsRecord("r", { name, zoneId: "z1", ttl: 1 });\n'
FULL = [record("r", "www.example.com")]


def read(expression, state=FULL, site=SITE, **options):
    text, result = typescript(site + expression, state, **options)
    return text.rpartition("\n")[2], result


@pytest.mark.parametrize(
    "expression",
    [
        "r.hostname",
        'r["hostname"]',
        "const all = [r]; all[0].hostname",
        "const all = []; all.push(r); all.map((one) => one.hostname)",
        "const by = {}; by[key] = r; Object.values(by).forEach((one) => one.hostname)",
        "function get() { return { r }; } get().r.hostname",
        "function host(one) { return one.hostname; } host(r)",
        "function host(one: cloudflare.DnsRecord) { return one.hostname; }",
        "class Site { constructor() { this.r = r; } } new Site().r.hostname",
        "const maybe = on ? r : undefined; maybe?.hostname",
        "const { hostname: host } = r",
    ],
)
def test_a_read_is_followed_to_its_resource(expression):
    assert read(expression)[0] == expression.replace("hostname", "name")


def test_a_shorthand_keeps_its_variable():
    assert read("const { hostname } = r")[0] == "const { name: hostname } = r"


@pytest.mark.parametrize(
    "expression",
    [
        "new URL(text).hostname",
        "const other = { hostname: 1, value: 2 }; other.hostname; other.value",
        "{ const r = new Thing(); r.hostname; }",
        "const both = { r, url: new URL(text) }; both.url.hostname",
        "r.name.apply((name) => name.value)",
    ],
)
def test_another_objects_member_stays(expression):
    text, result = read(expression)
    assert (text, result.left, result.warnings) == (expression, [], [])


@pytest.mark.parametrize(
    "expression",
    [
        "(on ? r : new URL(text)).hostname",
        "function host(one) { return one.hostname; } host(r); host(new URL(text))",
        "function host(one) { return one.hostname; } host(r); register(host)",
    ],
)
def test_a_read_that_may_be_anothers_is_left(expression):
    text, result = read(expression)
    assert text == expression
    assert "may be another object's" in reasons(result.left)


def test_a_read_that_cannot_be_traced_is_left():
    text, result = read("pick(r).hostname")
    assert text == "pick(r).hostname"
    assert "cannot be followed past index.ts:3" in reasons(result.left)


def test_reads_in_files_that_do_not_import_the_package():
    files = {
        "dns/records.ts": f"{TS}export {SITE}",
        "dns/index.ts": 'export * from "./records";',
        "index.ts": 'import * as dns from "./dns";\nimport { r as s } from "./dns/records.js";\n'
        "dns.r.hostname; s.hostname;",
    }
    assert run(files, FULL).texts["index.ts"].endswith("dns.r.name; s.name;")
    files = {
        "dns/__init__.py": "from .records import *",
        "dns/records.py": f"{PY}r = cloudflare.DnsRecord('r', ttl=1)",
        "__main__.py": "import dns.records\nfrom dns import r\nr.hostname, dns.records.r.hostname",
    }
    assert run(files, FULL).texts["__main__.py"].endswith("r.name, dns.records.r.name")


@pytest.mark.parametrize(
    "state",
    [
        [],
        [record("other", "www.example.com")],
        [record("r", "www"), record("r", "www", zone="example.org", stack="prod")],
        [deployed("Record", "r", {"name": "Www"}, {"hostname": "www.example.com"})],
        [deployed("Record", "r", {"name": "www.example.com."}, {"hostname": "www.example.com"})],
    ],
)
def test_a_full_name_that_state_does_not_settle_is_looked_up(state):
    text, result = read("r.hostname", state)
    assert (text, [note for note in result.left if note.file]) == ("hostnameOf(r)", [])
    assert "looks up" in reasons(result.warnings)


def test_a_full_name_that_does_not_follow_from_the_name_is_left():
    state = [deployed("Record", "r", {"name": "bücher"}, {"hostname": "xn--bcher-kva.example.com"})]
    text, result = read("r.hostname", state)
    assert text == "r.hostname"
    assert "one domain" in reasons(result.left)


def test_a_name_that_changed_since_it_was_deployed_is_looked_up():
    site = SITE.replace("{ name,", '{ name: "www",')
    assert read("r.hostname", site=site)[0] == "hostnameOf(r)"


def test_a_secret_domain_is_never_written():
    text, result = read("r.hostname", [record("r", "www")], is_public=lambda value: False)
    assert "example.com" not in text + repr(result)


def test_one_short_name_among_the_stacks_rules_out_the_plain_rename():
    assert ".name.apply(" in read("r.hostname", [*FULL, record("r", "www", stack="prod")])[0]


@pytest.mark.parametrize(
    ("name", "full"),
    [
        ("www", "www.example.com"),
        ("www.example.com", "www.example.com"),
        ("@", "example.com"),
        ("example.com", "example.com"),
        ("myexample.com", "myexample.com.example.com"),
    ],
)
def test_the_expression_gives_the_full_name_from_any_form(name, full):
    site = "cloudflare.DnsRecord('r', name=n, zone_id='z1', ttl=1).hostname"
    text, _ = python(site, [record("r", "www")])
    function = ast.unparse(parse_module(text).body[0].value.args[0])
    assert eval(function, {})(name) == full


def test_a_moved_output_is_left_where_state_shows_another_value():
    same = deployed("Record", "r", {"value": "x"}, {"content": "x"})
    assert read("r.value", [same])[0] == "r.content"
    stale = deployed("Record", "r", {"content": "x"}, {"value": "old"})
    assert "another value" in reasons(read("r.value", [stale])[1].left)


@pytest.mark.parametrize("schemas", [False, True])
@pytest.mark.parametrize(
    ("owner", "before", "after"),
    [
        ("new cloudflare.Zone('z', z)", "accountId", "account.id"),
        ("new cloudflare.Tunnel('t', t)", "cname", 'id.apply(id => id + ".cfargotunnel.com")'),
        ("(await cloudflare.getAccounts())", "accounts", "results"),
        ("new cloudflare.Zone('z', z)", "plan", None),
        ("new cloudflare.WorkerScript('s', s)", "placements", None),
        ("new cloudflare.Healthcheck('h', h)", "port", None),
        ("new cloudflare.ContentScanningExpression('e', e)", "payload", None),
    ],
)
def test_other_outputs(owner, before, after, schemas):
    site = f"const r = {owner};\n".replace("'", '"')
    text, result = read(f"r.{before}", [], site, schemas=schemas)
    assert text == f"r.{after or before}"
    assert any(note.line == 3 for note in result.left) == (after is None)


ZONES = {
    "a resource": ('const z = new cloudflare.Zone("z", { zone: %s });', "z.id"),
    "a look-up": ("const z = cloudflare.getZone({ name: %s });", "z.then((found) => found.id)"),
}


def undeployed(zone, domain='"example.com"', name='"www"'):
    declared, zone_id = ZONES[zone]
    site = f'const r = new cloudflare.Record("r", {{ zoneId: {zone_id}, name: {name} }});'
    return typescript(f"{declared % domain}\n{site}\nr.hostname")[0].rpartition("\n")[2]


@pytest.mark.parametrize("zone", ZONES)
def test_with_no_state_the_domain_is_the_one_that_the_program_writes(zone):
    whole = 'name.endsWith(".example.com") ? name : name + ".example.com"'
    assert undeployed(zone) == f"r.name.apply(name => {whole})"
    assert undeployed(zone, name='"www.example.com"') == "r.name"


@pytest.mark.parametrize(
    "given",
    [
        {"domain": "domain"},
        {"domain": 'on ? "example.com" : "example.org"'},
        {"domain": '"Example.com"'},
        {"name": "label"},
        {"name": '"Www"'},
        {"name": '"www.example.com."'},
    ],
)
def test_with_no_state_a_name_that_is_not_plainly_written_is_looked_up(given):
    assert undeployed("a resource", **given) == "hostnameOf(r)"


def test_another_resources_id_names_no_domain():
    other = 'const z = new cloudflare.R2Bucket("z", { name: "example.com" });'
    site = 'new cloudflare.Record("r", { zoneId: z.id, name: "www" }).hostname'
    assert "hostnameOf(new " in typescript(other + site, schemas=True)[0]


def test_a_zone_from_config_is_never_written_as_a_literal():
    state = [record("r", "www")]
    assert "example.com" in read("r.hostname", state)[0]
    site = SITE.replace('"z1"', 'config.require("zone")')
    assert read("r.hostname", state, site)[0] == "hostnameOf(r)"
    program = (
        "resources:\n  r: {type: 'cloudflare:DnsRecord', properties: {name: www, ttl: 1, "
        "zoneId: '${zone}'}}\noutputs: {host: '${r.hostname}'}\n"
    )
    result = run({"Pulumi.yaml": program}, state)
    assert (result.texts, "zone is computed" in reasons(result.left)) == ({}, True)


def test_a_computed_name_is_not_taken_for_the_full_one_while_a_stack_is_unread():
    assert read("r.hostname", unread_stacks=["prod"])[0] == "hostnameOf(r)"
