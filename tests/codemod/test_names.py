"""Names are resolved through imports and scopes, and objects are followed to their uses."""

import pytest

from tests.codemod.support import PY, TS, on_file, python, reasons, record, run, typescript

ARGS = '"r", { type: "A", ttl: 1 }'
FROM = ' from "@pulumi/cloudflare";\n'

NOT_THE_PROVIDERS = {
    "a comment and a string": (
        "a.ts",
        f'{TS}// new cloudflare.Record({ARGS})\nf("cloudflare.Record");',
    ),
    "the built-in type": ("a.ts", f"{TS}const a: Record<string, string> = {{ value: 'x' }};"),
    "a look-up by ID": ("a.ts", f'{TS}cloudflare.Zone.get("z", id, {{ paused }});'),
    "an own class": ("a.ts", f"{TS}class Record {{}}\nnew Record({ARGS});"),
    "another package": (
        "a.ts",
        f'import * as cloudflare from "other";\nnew cloudflare.Record({ARGS});',
    ),
    "a parameter": ("a.ts", f"{TS}function f(cloudflare) {{ new cloudflare.Record({ARGS}); }}"),
    "a later local": ("a.ts", f"{TS}{{ f(() => new cloudflare.Record({ARGS})); let cloudflare; }}"),
    "a caught error": ("a.js", f"{TS}try {{}} catch (cloudflare) {{ cloudflare.Record({ARGS}); }}"),
    "a Python parameter": ("a.py", f"{PY}def f(cloudflare):\n  cloudflare.Record('r', value=1)"),
    "a Python local": ("a.py", f"{PY}def f():\n  with g() as cloudflare: cloudflare.Record('r')"),
    "a docstring": ("a.py", f"{PY}'''cloudflare.Record('r', value=1)'''"),
    "an own module": ("a.py", "from dns import Record\nRecord('r', value=1)"),
}


@pytest.mark.parametrize(("path", "text"), NOT_THE_PROVIDERS.values(), ids=NOT_THE_PROVIDERS)
def test_a_namesake_stays(path, text):
    result = run({path: text})
    assert (result.texts, result.left) == ({}, [])


IMPORTS = {
    "by name": (
        f"import {{ Record, Zone }}{FROM}let z: Zone, r: Record = new Record({ARGS});",
        f"import {{ DnsRecord, Zone }}{FROM}let z: Zone, r: DnsRecord = new DnsRecord({ARGS});",
    ),
    "under an alias": (
        f"import {{ Record as R }}{FROM}new R({ARGS});",
        f"import {{ DnsRecord as R }}{FROM}new R({ARGS});",
    ),
    "beside an own namesake": (
        f"import {{ Record }}{FROM}interface DnsRecord {{}}\nnew Record({ARGS});",
        f"import {{ DnsRecord as CloudflareDnsRecord }}{FROM}interface DnsRecord {{}}\n"
        f"new CloudflareDnsRecord({ARGS});",
    ),
    "with a site that is left": (
        f"import {{ Record }}{FROM}new Record({ARGS});new Record('s', f());",
        f"import {{ Record, DnsRecord }}{FROM}new DnsRecord({ARGS});new Record('s', f());",
    ),
    "already imported": (
        f"import {{ DnsRecord, Record }}{FROM}new Record({ARGS});new DnsRecord({ARGS});",
        f"import {{ DnsRecord }}{FROM}new DnsRecord({ARGS});new DnsRecord({ARGS});",
    ),
    "required": (
        f'const cf = require("@pulumi/cloudflare");\nnew cf.Record({ARGS});',
        f'const cf = require("@pulumi/cloudflare");\nnew cf.DnsRecord({ARGS});',
    ),
}


@pytest.mark.parametrize(("before", "after"), IMPORTS.values(), ids=IMPORTS)
def test_imports_follow_their_uses(before, after):
    assert on_file("a.ts", "", before)[0] == after


def test_python_imports_of_classes_that_merge_or_go():
    text, result = on_file(
        "a.py",
        "",
        """\
        from pulumi_cloudflare import (
            WorkerScript,
            WorkerScriptPlainTextBindingArgs,
            WorkerScriptSecretTextBindingArgs,  # Secret.
        )
        script: "list[WorkerScript]" = [WorkerScript(
            "s",
            plain_text_bindings=[WorkerScriptPlainTextBindingArgs(name="B", text=b)],
            secret_text_bindings=[WorkerScriptSecretTextBindingArgs(name="A", text=a)],
            name="s",
        )]
        """,
        schemas=True,
    )
    assert result.left == []
    assert text.splitlines() == [
        "from pulumi_cloudflare import (",
        "    WorkersScript,",
        "    WorkersScriptBindingArgs,",
        "    # Secret.",
        ")",
        'script: "list[WorkersScript]" = [WorkersScript(',
        '    "s",',
        '    bindings=[WorkersScriptBindingArgs(name="A", text=a, type="secret_text"), '
        'WorkersScriptBindingArgs(name="B", text=b, type="plain_text")],',
        '    script_name="s",',
        ")]",
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"{TS}class Mine extends cloudflare.Zone {{}}",
        f"{TS}const R = cloudflare.Record;\nnew R({ARGS});",
        f"{TS}if (x instanceof cloudflare.Record) f();",
        f'import {{ Record }} from "@pulumi/cloudflare/record";\nnew Record({ARGS});',
        f"export {{ Record }}{FROM}",
        f'{TS}cloudflare.Zone.get("z", id, {{ accountId }});',
    ],
)
def test_an_indirect_use_is_named(text):
    result = run({"a.ts": text})
    assert result.texts == {}
    assert result.left


def test_a_name_that_python_passes_on_stays_imported():
    text = "from pulumi_cloudflare import Record\n__all__ = ['Record']\nRecord('r', type='A')"
    assert "import Record, DnsRecord\n" in on_file("a.py", "", text)[0]


def test_a_file_that_does_not_parse_is_named_and_the_others_are_edited():
    files = {
        "a.ts": f"{TS}\nnew cloudflare.Record(,;",
        "b.ts": f"{TS}new cloudflare.Record({ARGS})",
    }
    result = run({**files, "unrelated.ts": "let let let"})
    assert list(result.texts) == ["b.ts"]
    assert [(note.file, note.line) for note in result.left] == [("a.ts", 3)]
    assert [note.file for note in result.warnings] == ["unrelated.ts"]


SITE = 'new cloudflare.Record("r", { ...shared, ttl: 1 });\n'
SHARED = 'const shared = { type: "A", value: "x" };\n'


def test_an_object_is_edited_where_it_is_written():
    text, _ = typescript(f"{SHARED}{SITE}{SITE}log(shared.type);")
    assert text.startswith('const shared = { type: "A", content: "x" };\n')
    assert text.count("DnsRecord") == 2


@pytest.mark.parametrize(
    "text",
    [
        f"{SHARED}{SITE}log(shared.value);",
        f"{SHARED}{SITE}log(shared);",
        f"{SHARED}{SITE}const {{ value }} = shared;",
        f"{SHARED}{SITE}shared.value = 'y';",
        f"{SHARED}{SITE}log(shared[key]);",
        f"export {SHARED}{SITE}",
        f"{SHARED}{SITE}new cloudflare.ZoneSetting('s', shared);",
        f"{SHARED}{SITE}new cloudflare.Record('s', {{ ...shared, allowOverwrite: f() }});",
        f"{SHARED}new cloudflare.Record('s', {{ ...shared, content }});",
        f"interface Mine {{ value: string }}\n{SHARED.replace(' =', ': Mine =')}{SITE}",
    ],
)
def test_an_object_that_something_else_could_notice_stays(text):
    after, result = typescript(text)
    assert after == text
    assert "`Record`" in reasons(result.left)


def test_keywords_are_followed_through_a_wrapper():
    wrapper = "def make(label, value=None, **rest):\n    cloudflare.{}(label, type='A', **rest{})\n"
    calls = "make('a', 1, name='a', allow_overwrite=True)\nmake('b', value=2, name='b', opts=o)\n"
    text, _ = python(wrapper.format("Record", "") + calls, schemas=True)
    assert text == wrapper.format("DnsRecord", ", ttl=1") + calls.replace(
        ", allow_overwrite=True", ""
    )
    escaping = wrapper.format("Record", "") + calls + "register(make)\n"
    assert python(escaping)[0] == escaping


def test_each_object_of_a_loop_gets_its_own_edits():
    text, _ = python("""\
        RECORDS = {
            "a": dict(type="A", value="x"),
            "s": dict(type="SRV", name="_a._b", data={"priority": 3, "proto": "_b"}, ttl=9),
        }
        for label, arguments in RECORDS.items():
            cloudflare.Record(label, **arguments)
        """)
    assert '"a": dict(type="A", content="x", ttl=1),' in text
    assert 'name="_a._b", data={"priority": 3}, ttl=9, priority=3),' in text


def test_objects_that_a_callback_returns():
    site = "new cloudflare.ZeroTrustTunnelCloudflaredConfig('c', {{ config: {{ {}: rules }} }});"
    rules = "const rules = hosts.map((h) => ({{ h, originRequest: {{ tlsTimeout: {} }} }}));\n"
    text, _ = typescript(rules.format("'9s'") + site.format("ingressRules"))
    assert text == rules.format(9) + site.format("ingresses")


def test_the_default_of_a_data_class_is_not_taken_for_its_value():
    text = """\
        @dataclass
        class Settings:
            kind: str = "A"
        cloudflare.Record("r", type=Settings(kind="CAA").kind, data={"flags": "0"})
        """
    assert "not known" in reasons(python(text)[1].left)


YAML = """\
name: site
runtime: yaml
resources:
  a:
    type: {kind}
    properties:{properties}
"""


@pytest.mark.parametrize(
    ("kind", "before", "after"),
    [
        ("Zone", "\n      accountId: ${id} # Ours.\n", "\n      account: {id: '${id}'} # Ours.\n"),
        (
            "LoadBalancerMonitor",
            "\n      headers:\n        - header: Host\n          values:\n            - a.com\n",
            "\n      header: {Host: [a.com]}\n",
        ),
        ("Queue", ' {"name": é}', ' {"queueName": é}'),
    ],
)
def test_yaml(kind, before, after):
    texts = [YAML.format(kind=f"cloudflare:{kind}", properties=p) for p in (before, after)]
    assert on_file("Pulumi.yaml", "", texts[0])[0] == texts[1]
    other = YAML.format(kind=f"aws:{kind}", properties=before)
    assert on_file("Pulumi.yaml", "", other)[0] == other


@pytest.mark.parametrize(
    "properties",
    [
        " &both {name: q}\n  b: {type: other:Thing, properties: *both}",
        "\n      <<: &both {name: q}\n  b: {type: other:Thing, properties: *both}",
        " ${computed}",
    ],
)
def test_yaml_that_is_shared_or_computed_stays(properties):
    text = YAML.format(kind="cloudflare:Queue", properties=properties)
    result = run({"Pulumi.yaml": text})
    assert result.texts == {}
    assert [note.line for note in result.left] == [5]


def test_a_yaml_components_resources_are_found_under_its_instances():
    before = """\
components:
  Website:
    inputs: {zone: {type: string}}
    resources:
      www:
        type: cloudflare:Record
        properties: {zoneId: "${zone}", name: www.example.com, type: A, value: 192.0.2.1}
    outputs: {host: "${www.hostname}"}
outputs: {other: "${www.hostname}"}
"""
    after = before.replace(":Record", ":DnsRecord").replace("www.hostname", "www.name", 1)
    after = after.replace("value: 192.0.2.1", "content: 192.0.2.1, ttl: 60")
    state = [record("site-www", "www.example.com", stored_ttl=60)]
    assert run({"Pulumi.yaml": before}, state).texts == {"Pulumi.yaml": after}
