"""New type errors are named, unless they lie in a site that is left."""

import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from assistant.cli.wizard.editing import CodeStep, type_checked
from assistant.codemod import type_checks
from assistant.codemod.type_checks import new_errors, type_errors
from assistant.program.project import Project
from tests.codemod.folders import apply, plan, put
from tests.codemod.support import PY

MYPY = Path(sys.executable).with_name("mypy")


def test_a_project_with_no_checker_runs_none(folder):
    assert type_errors(Project.find(folder)) is None


@pytest.mark.skipif(not MYPY.exists(), reason="needs mypy")
def test_the_wizard_leaves_what_the_projects_own_mypy_newly_finds(folder):
    put(folder, {"a.py": "one: int = 'a'\n", ".venv/bin/unchecked.py": "two: int = 'b'"})
    (folder / ".venv" / "bin" / "mypy").symlink_to(MYPY)
    step = CodeStep(Mock(), plan(folder), Mock(), Project.find(folder))
    with type_checked([step]):
        put(folder, {"a.py": "\none: int = 'a'\nthree: str = 3\n"})
    (error,) = step.plan.left
    assert (error.file, error.line, "Incompatible types" in error.reason) == ("a.py", 3, True)


def test_a_checker_that_breaks_with_the_bump_is_not_taken_for_a_clean_run(folder):
    put(folder, {".venv/bin/mypy": "#!/bin/sh\nexit 2\n"})
    (folder / ".venv" / "bin" / "mypy").chmod(0o755)
    (error,) = new_errors([], type_errors(Project.find(folder)), [])
    assert "types are unchecked" in error.reason


@pytest.mark.parametrize(
    "line", ["a b.ts(3,7): error TS2322: No.", "  /a/b.py:3:7 - error: No.", "a.py:3: error: No."]
)
def test_each_checkers_errors_are_understood(line):
    ((_, number, text),) = type_checks._ERROR.findall(f"Found:\r\n{line}\r\n1 error")
    assert (number, text.endswith("No.")) == ("3", True)


def test_only_new_errors_outside_the_named_sites_count(folder):
    put(folder, {"a.py": f"{PY}cloudflare.Argo(\n    'a',\n)\nother()\n"})
    done = apply(plan(folder))
    (site,) = done.left

    def error(line, text):
        return site.model_copy(update={"line": line, "reason": text})

    after = [error(1, "old"), error(4, "in the site"), error(6, "new"), error(6, "old")]
    assert new_errors([error(2, "old")], after, [done]) == after[2:]
