"""Code outside the project's plain files is edited too, or else named as left."""

import json
import os
from dataclasses import replace

import pytest

from assistant.codemod.planning import StateEvidence
from tests.codemod.folders import EDITED, OLD, apply, commit, plan, put
from tests.codemod.support import PY, TS, reasons, record

PY_LIBRARY = f"{PY}def alias(name):\n    return cloudflare.Record(name, type='A', value=ip)\n"
TS_LIBRARY = TS + "export const alias = (n) => new cloudflare.Record(n, { type: 'A', value });\n"


def package(**fields):
    return json.dumps(fields)


PYTHON_LINKS = {
    "editable": {"{app}/requirements.txt": "-e ../lib  # Ours.\n"},
    "included": {"{app}/requirements.txt": "-r ../all.txt\n", "all.txt": "dns @ file:../lib\n"},
    "uv": {"{app}/pyproject.toml": '[tool.uv.sources]\ndns = {path = "../lib"}\n'},
    "poetry": {"{app}/pyproject.toml": '[tool.poetry.dependencies]\ndns = {path = "../lib"}\n'},
    "uv workspace": {
        "pyproject.toml": '[tool.uv.workspace]\nmembers = ["*"]\n',
        "lib/pyproject.toml": '[project]\nname = "Our.DNS"\n',
        "{app}/pyproject.toml": '[project]\ndependencies = ["our-dns"]\n',
    },
    "editable install": {
        "{app}/venv/pyvenv.cfg": "",
        "{app}/venv/lib/python3/site-packages/dns-1.dist-info/direct_url.json": package(
            url="file://ROOT/lib", dir_info={"editable": True}
        ),
    },
    "sys.path": {"{app}/paths.py": "import sys\nsys.path.append('../lib')\nimport dns\n"},
}
NODE_LINKS = {
    "file": {"{app}/package.json": package(dependencies={"@our/dns": "file:../lib"})},
    "workspaces": {
        "package.json": package(workspaces=["*"]),
        "lib/package.json": package(name="@our/dns"),
        "{app}/package.json": package(dependencies={"@our/dns": "*"}),
    },
    "pnpm": {
        "pnpm-workspace.yaml": "packages: ['*']\n",
        "lib/package.json": package(name="@our/dns"),
        "{app}/package.json": package(dependencies={"@our/dns": "workspace:*"}),
    },
    "tsconfig": {
        "{app}/tsconfig.json": '{ // Ours.\n"compilerOptions": {"paths": '
        '{"@our/dns": ["../lib/src/index.ts"],}}}'
    },
    "relative": {},
}


def monorepo(root, runtime, link):
    for app in ("one", "two"):
        links = (PYTHON_LINKS if runtime == "python" else NODE_LINKS)[link]
        put(
            root,
            {name.format(app=app): text.replace("ROOT", str(root)) for name, text in links.items()},
        )
        put(root, {f"{app}/Pulumi.yaml": f"name: {app}\nruntime: {runtime}\n"})
        if runtime == "python":
            main = f"from dns import alias\nalias('{app}').value\n"
            put(root, {"lib/dns.py": PY_LIBRARY, f"{app}/__main__.py": main})
        else:
            module = "../lib/src" if link == "relative" else "@our/dns"
            main = f"import {{ alias }} from '{module}';\nalias('{app}').value;\n"
            put(root, {"lib/src/index.ts": TS_LIBRARY, f"{app}/index.ts": main})
    put(root, {"other/Pulumi.yaml": "name: other\nruntime: python\n", "other/a.py": OLD})
    (root / ".git").mkdir()


@pytest.mark.parametrize(
    ("runtime", "link"),
    [*(("python", link) for link in PYTHON_LINKS), *(("nodejs", link) for link in NODE_LINKS)],
)
def test_a_shared_package_is_edited_once_with_the_projects_that_use_it(folder, runtime, link):
    root = folder.parent / "repository"
    monorepo(root, runtime, link)
    done = apply(plan(root / "one"))
    assert [path.removeprefix("../")[:3] for path in done.files] in (
        ["lib", "two", "__m"],
        ["lib", "two", "ind"],
    )
    assert done.left == ()
    assert all(".content" in (root / "one" / path).read_text() for path in done.files[1:])


def test_a_repositorys_root_stands_for_all_its_projects(folder):
    root = folder.parent / "repository"
    monorepo(root, "python", "editable")
    files = ("lib/dns.py", "one/__main__.py", "other/a.py", "two/__main__.py")
    assert plan(root).files == files


def test_shared_code_must_suit_the_state_of_every_project(folder):
    root = folder.parent / "repository"
    monorepo(root, "python", "editable")
    one, two = record("one", "a", stored_ttl=60), record("two", "b", stored_ttl=90)
    assert "ttl=60" in plan(root / "one", StateEvidence(deployed=[one])).diff
    both = StateEvidence(deployed=[one, replace(two, project="../two")])
    assert "different values" in reasons(plan(root / "one", both).left)


def test_a_submodule_is_read(folder):
    put(folder, {"vendor/dns/b.py": OLD})
    commit(folder / "vendor" / "dns")
    commit(folder)
    assert plan(folder).files == ("a.py", "vendor/dns/b.py")


def test_an_ignored_file_is_read_if_the_program_imports_it(folder):
    put(folder, {"a.py": "import local\n", "local.py": OLD, "old.py": OLD, ".gitignore": "l*\no*"})
    commit(folder)
    assert plan(folder).files == ("local.py",)


def test_python_in_a_declared_encoding_stays_in_it(folder):
    head = "# -*- coding: latin-1 -*-\n# é\n"
    put(folder, {"a.py": (head + OLD).encode("latin-1")})
    apply(plan(folder))
    assert (folder / "a.py").read_bytes() == (head + EDITED).encode("latin-1")


@pytest.mark.parametrize("head", [b"# \xe9\n", b"#" * 2**21 + b"\n"], ids=["Latin-1", "large"])
def test_a_file_that_cannot_be_edited_is_left_if_it_matters(folder, head):
    files = {"site.py": OLD.encode(), "read.py": b"r.hostname", "data.py": b"x = 1"}
    put(folder, {name: head + data for name, data in files.items()})
    done = apply(plan(folder))
    assert ([note.file for note in done.left], done.exit_code()) == (["read.py", "site.py"], 3)


def test_a_folder_that_cannot_be_listed_is_named(folder, monkeypatch):
    put(folder, {"closed/b.py": OLD})
    scandir = os.scandir

    def refusing(path):
        if str(path).endswith("closed"):
            raise PermissionError(13, "Permission denied", str(path))
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    planned = plan(folder)
    assert (planned.files, [note.file for note in planned.left]) == (("a.py",), ["closed"])


def test_a_deployed_resource_with_no_code_is_left(folder):
    done = apply(plan(folder, StateEvidence(deployed=[record("r", "a"), record("elsewhere", "b")])))
    assert ("elsewhere" in reasons(done.left), done.exit_code()) == (True, 3)


def test_a_yaml_program_in_json_is_left(folder):
    (folder / "Pulumi.yaml").unlink()
    resources = {"r": {"type": "cloudflare:Record"}}
    put(folder, {"Pulumi.json": package(name="site", runtime="yaml", resources=resources)})
    assert [note.file for note in plan(folder).left] == ["Pulumi.json"]


def test_go_imports_move_and_its_sites_are_listed(folder):
    sdk = "github.com/pulumi/pulumi-cloudflare/sdk"
    main = (
        f'package main\nimport (\n\tcf "{sdk}/v5/go/cloudflare"\n)\n'
        'r, _ := cf.NewRecord(ctx, "r", args)\nuse(r.Hostname)\n'
    )
    module = f"module a\n\nrequire (\n\t{sdk}/v5 v5.49.1\n\t{sdk}/v4 v4.1.0 // indirect\n)\n"
    put(folder, {"Pulumi.yaml": "name: site\nruntime: go\n", "main.go": main, "go.mod": module})
    done = apply(plan(folder))
    assert (folder / "main.go").read_text() == main.replace("/v5/", "/v6/")
    assert (folder / "go.mod").read_text() == module.replace("v5 v5.49.1", "v6 v6.17.0")
    assert [(note.file, note.line) for note in done.left] == [("main.go", 5), ("main.go", 6)]


def test_dotnet_sites_are_listed(folder):
    program = 'using Pulumi.Cloudflare;\nvar r = new Record("r", new RecordArgs());\n'
    put(folder, {"Pulumi.yaml": "name: site\nruntime: dotnet\n", "Program.cs": program})
    (note,) = plan(folder).left
    assert (note.file, note.line, "`DnsRecord`" in note.reason) == ("Program.cs", 2, True)
