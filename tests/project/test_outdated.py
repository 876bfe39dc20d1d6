"""`assistant outdated` with real pip and npm, on registries on loopback."""

import json
import subprocess

import pytest

from assistant.model.errors import InputError
from assistant.model.release import Release
from assistant.project.bumping import make_bump
from tests.project.registries import node_project, python_project
from tests.support.running import ASSISTANT

pytestmark = pytest.mark.slow


def outdated(folder, env, *flags):
    command = [*ASSISTANT, "outdated", *flags]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False)


def test_every_project_under_a_folder(index, tmp_path):
    python_project(tmp_path / "api", index, cloud="6.1.0", kit="2.1.0")
    node_project(tmp_path / "web", index, cloud="^6.1.0", kit="2.1.0", cluster="~3.1.0")
    ran = outdated(tmp_path, index, "--format", "json")
    result = json.loads(ran.stdout)
    assert (ran.returncode, result["format_version"], result["errors"]) == (0, 1, [])
    rows = {(row["project"], row["name"]): row for row in result["packages"]}
    # The registries also have the withdrawn 7.3.0, and a pre-release of 8.
    assert {key: (r["current"], r["latest"], r["recommended"]) for key, r in rows.items()} == {
        ("api", "cloud"): ("6.1.0", "7.2.0", "7.2.0"),
        ("api", "kit"): ("2.1.0", "3.2.0", "3.2.0"),
        ("web", "cloud"): ("6.2.0", "7.2.0", "7.2.0"),
        ("web", "kit"): ("2.1.0", "3.2.0", "3.2.0"),
        ("web", "cluster"): ("3.1.0", "4.1.0", "4.1.0"),
    }
    assert rows["api", "cloud"]["moves_with"] == ["kit@3.2.0"]
    assert rows["web", "kit"]["moves_with"] == ["cloud@7.2.0", "cluster@4.1.0"]
    assert [(g["name"], g["folder"], len(g["releases"])) for g in result["groups"]] == [
        ("api/cloud", "api", 2),
        ("web/cloud", "web", 3),
    ]


def test_a_private_index_and_a_first_release_that_lacks_a_type(index, tmp_path):
    python_project(tmp_path, index)
    (tmp_path / "requirements.txt").write_text(
        "--index-url ${PRIVATE}\npulumi\npulumi_alone==1.1.0\n"
    )
    (tmp_path / "__main__.py").write_text("import pulumi_alone as alone\nalone.Queue('q')\n")
    env = index | {"PRIVATE": index["PIP_INDEX_URL"], "PIP_INDEX_URL": tmp_path.as_uri()}
    shown = outdated(tmp_path, env).stdout
    assert "alone    1.1.0    2.0.0   1.2.0" in shown
    assert "not 2.0.0: it lacks alone:index/queue:Queue" in shown
    assert "assistant upgrade alone@1.2.0" in shown


def test_a_bump_counts_only_if_the_whole_list_resolves(index, tmp_path):
    packages = python_project(tmp_path, index, cloud="6.1.0", kit="2.1.0")
    before = (tmp_path / "requirements.txt").read_text()
    with pytest.raises(InputError, match="failed with exit 1"):
        make_bump(packages, packages.bump([Release("cloud", "7.2.0")]), print)
    assert (tmp_path / "requirements.txt").read_text() == before

    make_bump(packages, packages.bump([Release("cloud", "7.2.0"), Release("kit", "3.2.0")]), print)
    after = packages.reread().listed.values()
    assert [(one.version, one.release.version) for one in after] == [("7.2.0",) * 2, ("3.2.0",) * 2]
