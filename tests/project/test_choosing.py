"""Which releases a request stands for. The registry is a table here."""

import json

import pytest

from assistant.model.errors import InputError
from assistant.model.forecast import Forecast, ResourceForecast
from assistant.model.release import Release
from assistant.model.report import StackReport
from assistant.program.project import Project
from assistant.project import packages as packages_module
from assistant.project.choosing import Chooser, parse_requests
from assistant.project.forecasts import newest_safe, stepping_stone
from assistant.project.managers.base import Dependency, Manager
from assistant.project.outdated import survey
from assistant.project.packages import Packages
from assistant.project.ranges import Range
from assistant.upgrade.options import Options

REGISTRY = {
    "cloud": {"6.1.0": None, "6.2.0": None, "7.0.0": None, "7.1.0": None, "7.2.0": None},
    "kit": {"2.1.0": "^6.0.0", "2.2.0": "^6.2.0", "3.1.0": "^7.0.0", "3.2.0": "^7.2.0"},
    "cluster": {"3.1.0": "^6.0.0", "4.1.0": "^7.0.0"},
    "behind": {"1.1.0": "^6.0.0"},
    "alone": {"1.1.0": None, "1.2.0": None, "2.0.0": None},
}
TRIO = {"cloud": "6.1.0", "kit": "2.1.0", "cluster": "3.1.0"}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")  # No stack can be read.

    def make(pins, program="", *, copies=False, offline=()):
        class Table(Manager):
            installs_copies = copies

            def dependencies(self):
                return [Dependency(Release(n, v), n, (Range.exactly(v),)) for n, v in pins.items()]

            def versions(self, dependency):
                self._reach(dependency)
                return [*REGISTRY[dependency.name], "9.0.0-alpha.1"]

            def requirements(self, dependency, version):
                self._reach(dependency)
                needs = REGISTRY[dependency.name].get(version)
                return {"cloud": Range.npm(needs)} if needs else {}

            def types(self, dependency, version):
                names = ["Bucket"] if version.endswith(".0.0") else ["Bucket", "Queue"]
                return {f"{dependency.name}:sqs/{name.lower()}:{name}" for name in names}

            def _reach(self, dependency):
                if dependency.name in offline:
                    raise InputError("The registry cannot be reached")

        monkeypatch.setitem(packages_module._MANAGERS, "python", Table)
        (tmp_path / "Pulumi.yaml").write_text("name: p\nruntime: python\n")
        (tmp_path / "__main__.py").write_text(program)
        return Packages(Project.find(tmp_path), {})

    return make


def chosen(packages, text, recipes=()):
    return " ".join(map(str, Chooser(packages, recipes).moves(parse_requests(text.split()))))


@pytest.mark.parametrize(
    ("wanted", "moves"),
    [
        ("cloud", "cloud@7.2.0 cluster@4.1.0 kit@3.2.0"),
        ("cloud@latest", "cloud@7.2.0 cluster@4.1.0 kit@3.2.0"),
        ("cloud@v7", "cloud@7.2.0 cluster@4.1.0 kit@3.2.0"),
        ("cloud@7.1.0", "cloud@7.1.0 cluster@4.1.0 kit@3.1.0"),
        ("cloud@6", "cloud@6.2.0"),
        ("kit@2", "kit@2.2.0 cloud@6.2.0"),
        ("cluster@4", "cluster@4.1.0 cloud@7.2.0 kit@3.2.0"),
        ("kit@3 cloud@7.1.0", "kit@3.1.0 cloud@7.1.0 cluster@4.1.0"),
    ],
)
def test_packages_that_require_each_other_move_together(project, wanted, moves):
    assert chosen(project(TRIO), wanted) == moves


def test_a_bots_bump_of_one_package_gets_the_others(project):
    assert chosen(project(TRIO | {"cloud": "7.1.0"}), "cloud@7.1.0").endswith("4.1.0 kit@3.1.0")


def test_a_package_with_no_fitting_release_holds_the_others_back(project):
    packages = project(TRIO | {"behind": "1.1.0"})
    assert chosen(packages, "cloud") == "cloud@6.2.0"
    with pytest.raises(InputError, match=r"behind 1\.1\.0 requires cloud \^6"):
        chosen(packages, "cloud@7")
    rows = {row.name: row for row in survey(packages, Options(), print).packages}
    assert {name: row.recommended for name, row in rows.items()} == {
        "behind": "1.1.0",
        "cloud": "6.2.0",
        "cluster": "3.1.0",
        "kit": "2.2.0",
    }
    assert "behind 1.1.0 requires cloud ^6.0.0" in rows["cloud"].reasons


def test_npm_gives_such_a_package_a_copy_of_its_own(project):
    chooser = Chooser(project({"cloud": "6.1.0", "behind": "1.1.0"}, copies=True))
    assert list(map(str, chooser.moves(parse_requests("cloud@7")))) == ["cloud@7.2.0"]
    assert "a copy of its own" in chooser.warnings[0]


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ("cloud@7.1", "names no release"),
        ("7.1.0", "names no release"),
        ("cloud@", "names no release"),
        ("--cloud", "names no release"),
        ("cloud@6 cloud@7", "named twice"),
        ("cloud@5", "no release of cloud@5"),
        ("cloud@9", "no release of cloud@9"),
        ("clod", "does not list the package clod"),
        ("kit@3.2.0 cloud@6.2.0", "cannot be installed"),
    ],
)
def test_bad_requests(project, wanted, message):
    with pytest.raises(InputError, match=message):
        chosen(project(TRIO), wanted)


def test_only_an_exact_release_can_do_without_the_registry(project):
    chooser = Chooser(project(TRIO, offline=TRIO))
    assert list(map(str, chooser.moves(parse_requests("cloud@7.1.0")))) == ["cloud@7.1.0"]
    assert "may have to move too" in chooser.warnings[0]
    with pytest.raises(InputError, match="cannot be reached"):
        chooser.moves(parse_requests("cloud@7"))


def test_one_unreachable_package_does_not_hide_the_others(project):
    result = survey(project(TRIO | {"alone": "1.1.0"}, offline=["alone"]), Options(), print)
    assert (len(result.packages), result.exit_code()) == (3, 1)
    assert result.errors[0].message.startswith("p, alone: ")


@pytest.mark.parametrize(
    ("program", "release"), [("alone.sqs.Queue('q')", "1.2.0"), ("alone.sqs.Bucket('b')", "2.0.0")]
)
def test_a_first_release_that_lacks_a_type_in_use_is_not_recommended(project, program, release):
    packages = project({"alone": "1.1.0"}, program)
    assert chosen(packages, "alone") == f"alone@{release}"
    assert chosen(packages, "alone@latest") == chosen(packages, "alone@2") == "alone@2.0.0"


@pytest.mark.parametrize(
    ("issue", "program", "moves"),
    [
        ({}, "cloud.sqs.Queue('q')", "cloud@7.1.0 kit@3.1.0 cluster@4.1.0"),
        ({}, "cloud.sqs.Bucket('b')", "cloud@7.2.0 kit@3.2.0 cluster@4.1.0"),
        ({"symptom": "churn"}, "cloud.sqs.Queue('q')", "cloud@7.2.0 kit@3.2.0 cluster@4.1.0"),
        ({"versions": ">=6"}, "cloud.sqs.Queue('q')", "cloud@7.2.0 kit@3.2.0 cluster@4.1.0"),
        ({"versions": ">=7"}, "cloud.sqs.Queue('q')", "cloud@6.2.0 kit@2.2.0"),
    ],
)
def test_a_known_issue_counts_for_the_types_in_use(project, tmp_path, issue, program, moves):
    known = {"id": "i", "provider": "cloud", "types": ["cloud:sqs/queue:Queue"], "link": "l"}
    known |= {"versions": ">=7.2.0", "symptom": "failure", "summary": "queues fail", **issue}
    file = tmp_path / "issues.json"
    file.write_text(json.dumps({"format_version": 1, "known_issues": [known]}))
    result = survey(project(TRIO, program), Options(recipes=(file,)), print)
    assert {*moves.split()} == {release for group in result.groups for release in group.releases}
    assert ("queues fail" in str(result.packages[0].reasons)) == ("7.2.0" not in moves)


@pytest.mark.parametrize(("first_unsafe", "found"), [(9, "8"), (5, "4"), (1, "0")])
def test_stepping_back_finds_the_newest_safe_release(first_unsafe, found):
    assert newest_safe("0123456789", lambda version: int(version) < first_unsafe) == found


@pytest.mark.parametrize(
    ("failing", "stone"),
    [
        ({"6.1.0"}, "5.2.0"),
        ({"6.1.0", "5.2.0"}, "4.9.0"),
        ({"6.1.0", "5.2.0", "4.9.0"}, None),
        ((), None),
    ],
)
def test_a_jump_over_majors_names_the_release_to_deploy_first(failing, stone):
    def forecast(version):
        resources = [ResourceForecast(urn="u", type="t", verdict="person", op="error")]
        ahead = Forecast(provider="p", version=version, resources=resources * (version in failing))
        return [StackReport(stack="dev", complete=True, forecast=ahead)]

    versions = ["3.0.1", "4.1.0", "4.9.0", "5.2.0", "6.1.0"]
    assert stepping_stone("3.0.1", "6.1.0", lambda: versions, forecast) == stone
