"""An old output that only a look-up gives: the recipe's function is added, and called."""

import ast

import pytest

from assistant.model.python_parser import parse_module
from tests.codemod.support import PY, TS, reasons, run

RECORD = 'export const r = new cloudflare.DnsRecord("r", { name, ttl: 1 });\n'
TUNNEL = 'export const t = new cloudflare.ZeroTrustTunnelCloudflared("t", { name });\n'
FROM = 'import { r, t } from "./dns";\n'


def edited(text, path="index.ts"):
    result = run({"dns.ts": TS + RECORD + TUNNEL, path: text})
    return result.texts.get(path, text), result


def in_python(text):
    files = {"dns.py": f"{PY}r = cloudflare.DnsRecord('r', name=n, ttl=1)\n", "__main__.py": text}
    return run(files).texts.get("__main__.py", text)


def test_each_import_and_function_is_added_once():
    text, result = edited(f"{FROM}\nuse(r.hostname, [r][0].hostname, t.tunnelToken);\n")
    assert text.startswith(f'{FROM}import * as pulumi from "@pulumi/pulumi";\n{TS}\n/**')
    assert text.endswith("}\n\nuse(hostnameOf(r), hostnameOf([r][0]), tokenOf(t));\n")
    assert (text.count("import "), text.count("function "), result.left) == (3, 2, [])


def test_the_files_own_names_for_the_modules_are_used():
    head = "import * as p from '@pulumi/pulumi'\nimport * as cf from '@pulumi/cloudflare'\n"
    text, _ = edited(f"{head}{FROM}r.hostname")
    assert "(given: p.Input<cf.DnsRecord>)" in text
    assert text.count("import ") == 3


@pytest.mark.parametrize(
    "line", ["const cloudflare = 1;", 'import type * as cloudflare from "@pulumi/cloudflare";']
)
def test_a_name_that_is_taken_is_not_reused(line):
    assert "cloudflare_.getZoneOutput(" in edited(f"{FROM}{line}\nr.hostname")[0]


def test_a_later_read_calls_the_function_that_is_there():
    once, _ = edited(f"{FROM}r.hostname;\n")
    assert edited(f"{once}r.hostname;\n")[0] == f"{once}hostnameOf(r);\n"


def test_line_endings_stay():
    text, _ = edited(f"{FROM}r\n  // Ours.\n  .hostname;\n".replace("\n", "\r\n"))
    assert text.endswith("hostnameOf(r\r\n  // Ours.\r\n  );\r\n")
    assert text.count("\n") == text.count("\r\n")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("index.ts", f"{FROM}r?.hostname"),
        ("index.ts", f"{FROM}const all = {{ r }}; all?.r.hostname"),
        ("index.ts", f"{FROM}const {{ hostname }} = r"),
        ("index.ts", f"{FROM}function hostnameOf() {{}}\nr.hostname"),
        ("index.ts", f"{FROM.strip()} use(\nr.hostname)"),
        ("index.ts", 'const { r } = require("./dns");\nr.hostname'),
        ("index.js", f"{FROM}r.hostname"),
    ],
)
def test_a_read_with_no_room_for_a_call_is_left(path, text):
    after, result = edited(text, path)
    assert after == text
    assert "`hostname` is gone" in reasons(result.left)


def test_python_gets_it_after_the_docstring_and_the_imports():
    head = '"""Ours."""\nfrom __future__ import annotations\nfrom dns import r  # Ours.\n'
    text = in_python(f"{head}\nx = r.hostname\nimport pulumi\n")
    assert text.startswith(f"{head}import pulumi as pulumi_\nimport pulumi_cloudflare as ")
    assert text.endswith("apply(look_up)\n\n\nx = hostname_of(r)\nimport pulumi\n")


@pytest.mark.parametrize(
    ("name", "full"),
    [
        ("Www", "www.example.com"),
        ("www.example.com.", "www.example.com"),
        ("@", "example.com"),
        ("example.com", "example.com"),
        ("myexample.com", "myexample.com.example.com"),
    ],
)
def test_the_function_gives_the_full_name_from_any_form(name, full):
    nodes = ast.walk(parse_module(in_python("from dns import r\nr.hostname")))
    (join,) = (one for one in nodes if isinstance(one, ast.FunctionDef) and one.name == "join")
    defined = {}
    exec(ast.unparse(join), defined)
    assert defined["join"](name, "example.com") == full
