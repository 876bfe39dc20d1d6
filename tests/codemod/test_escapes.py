"""Where a resource escapes the analysis, what may depend on its old shape is left and named."""

import pytest

from tests.codemod.support import python, reasons, record, typescript

TS_SITE = 'const r = new cloudflare.Record("r", { name: "a", type: "A", ttl: 1 });\n'
PY_SITE = "r = cloudflare.Record('r', name='a', type='A', ttl=1)\n"


@pytest.mark.parametrize(
    "code",
    [
        'new Map([["a", r]]).get("a").value',
        "for (const one of new Set([r])) use(one.value)",
        "[r].reduce((all, one) => all + one.value, '')",
        "Object.fromEntries([['a', r]]).a.value",
        "[r].concat(others)[0].value",
        "Object.entries({ r }).sort(([, a], [, b]) => a.value - b.value)",
        "r[key]",
        'Reflect.get(r, "hostname")',
    ],
)
def test_a_typescript_read_is_named(code):
    assert {note.line for note in typescript(TS_SITE + code)[1].left} == {3}


@pytest.mark.parametrize(
    "code",
    [
        "getattr(r, 'hostname')",
        "getattr(r, key)",
        "list(map(operator.attrgetter('value'), [r]))",
        "functools.reduce(lambda all, one: all + [one.value], [r], [])",
        "[one.value for one in [r] + others]",
        "SimpleNamespace(record=r).record.value",
        "sorted([r], key=lambda one: one.value)",
        "[one.value for _, one in zip(names, [r])]",
    ],
)
def test_a_python_read_is_named(code):
    assert [note.line for note in python(PY_SITE + code)[1].left] == [4]


def test_a_read_by_a_written_name_is_edited():
    assert python(PY_SITE + "getattr(r, 'value')")[0].endswith("getattr(r, 'content')")


@pytest.mark.parametrize(
    "code",
    [
        "load(text).value",
        'new other.Thing("t", { id: r.id }, { dependsOn: [r] }).value; load(text).value',
        "console.log(r); if (r) load(text).value",
        "const all = [r]; all.map((one) => one.id); load(text).value",
    ],
)
def test_a_read_is_passed_over_while_no_resource_escapes(code):
    assert typescript(TS_SITE + code)[1].left == []


def test_a_read_of_a_librarys_resource_is_named():
    text = "from library import alias\nalias('www').hostname\n"
    assert python(text)[1].left == []
    assert "a library declares one" in reasons(python(text, [record("www", "www")])[1].left)


@pytest.mark.parametrize(
    "code",
    [
        'new Site("s", {}, { transformations: [(a) => a.type.endsWith(":Record") && f()] })',
        'if (type.includes("index/record")) f()',
        "if (/:Record$/.test(type)) f()",
        'pulumi.runtime.registerStackTransformation((a) => a.type.split(":")[2] === "Record")',
        "const t = (a) => ({ ...a.props, value: 1 }); new Site('s', {}, { transforms: [t] })",
    ],
)
def test_a_test_for_an_old_name_is_named(code):
    text, result = typescript(TS_SITE + code)
    assert [note.line for note in result.left] == [3]
    assert [note.line for note in typescript(text, schemas=True)[1].left] == [3]


@pytest.mark.parametrize(
    "code",
    [
        'if (type.startsWith("cloudflare:index/")) f()',
        'new Site("s", {}, { aliases: [\n{ type: "cloudflare:index/record:Record" }] })',
        'new Site("s", {}, { transforms: [(a) => ({ ...a.props, tags })] }); log("Record")',
    ],
)
def test_text_that_still_matches_is_not(code):
    assert typescript(TS_SITE + code)[1].left == []
