"""The command on a real folder, with no engine: no stack is read, and schemas are given."""

import json

import pytest
from typer.testing import CliRunner

from assistant.cli.app import app
from assistant.codemod import planning, stacks
from assistant.model.schema import PackageSchema
from tests.codemod.folders import put
from tests.codemod.support import TS

PROGRAM = (
    f'{TS}import * as gcp from "@pulumi/gcp";\n'
    'new cloudflare.%s("r", { type: "A", %s: ip, ttl: 1 });\n'
    'new gcp.bigtable.TableIamMember("m", { %s: a });\n'
)
BEFORE = PROGRAM % ("Record", "value", "instance")
AFTER = PROGRAM % ("DnsRecord", "content", "instanceName")


@pytest.fixture
def codemod(tmp_path, monkeypatch):
    monkeypatch.setenv("ASSISTANT_BACKUP_DIR", str(tmp_path / "backups"))
    monkeypatch.setattr(stacks, "_all_stacks", lambda project: [])
    monkeypatch.setattr(planning, "schemas_of", lambda *_: ([PackageSchema({})] * 2, []))

    def run(program, *flags, runtime="nodejs"):
        folder = tmp_path / "site"
        put(folder, {"Pulumi.yaml": f"name: site\nruntime: {runtime}\n", "index.ts": program})
        releases = ["cloudflare@6.17.0", "gcp@9.5.0"]
        olds = ["--from", "cloudflare@5.49.1", "--from", "gcp@8.41.1"]
        arguments = ["codemod", *releases, *olds, "-C", str(folder), "--format", "json", *flags]
        ran = CliRunner().invoke(app, arguments, catch_exceptions=False)
        return ran.exit_code, json.loads(ran.stdout)["codemods"], (folder / "index.ts").read_text()

    return run


@pytest.mark.parametrize("runtime", ["nodejs", "bun"])
def test_one_file_gets_the_edits_of_both_packages(codemod, runtime):
    code, results, text = codemod(BEFORE, "--yes", runtime=runtime)
    assert (code, text) == (0, AFTER)
    assert [(one["provider"], one["written"]) for one in results] == [
        ("cloudflare", True),
        ("gcp", True),
    ]


def test_a_dry_run_shows_both_and_writes_nothing(codemod):
    code, results, text = codemod(BEFORE, "--dry-run")
    assert (code, text) == (3, BEFORE)
    assert [one["files"] for one in results] == [["index.ts"]] * 2


def test_a_site_left_for_the_first_package_decides_the_exit_code(codemod):
    site = 'new cloudflare.Argo("a", { zoneId });\n'
    code, results, text = codemod(BEFORE + site, "--yes")
    assert (code, text) == (3, AFTER + site)
    assert [len(one["left"]) for one in results] == [1, 0]
