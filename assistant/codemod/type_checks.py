"""Runs the project's own type checker, to find what a bump broke and the codemod did not name."""

import os
import re
import shutil
import subprocess
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Final

from assistant.codemod.result import Codemod, CodeNote
from assistant.files.folders import in_repository, upwards
from assistant.program.project import Project

_ERROR: Final = re.compile(r"^ *(.+?)[(:](\d+)(?:[,:]\d+)?\)?(?::| -) error:? ([^\r\n]*)", re.M)
"""As tsc, pyright and mypy print one."""
_SECONDS: Final = 600


def type_errors(project: Project) -> list[CodeNote] | None:
    """Runs the project's tsc, pyright or mypy. None if it has none; a failed run is an error."""
    if (command := _checker(project)) is None:
        return None
    folder, name = project.program_folder, Path(command[0]).stem
    with suppress(OSError, subprocess.TimeoutExpired):
        run = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
            timeout=_SECONDS,
        )
        errors = [
            CodeNote(
                file=Path(os.path.relpath(folder / file, project.folder)).as_posix(),
                line=int(line),
                reason=f"{name} has a new error: {text}",
            )
            for file, line, text in _ERROR.findall(run.stdout.decode(errors="replace"))
        ]
        if errors or run.returncode == 0:
            return errors
    reason = f"{name} failed or ran for over {_SECONDS // 60} minutes, so the types are unchecked"
    return [CodeNote(reason=reason, advice=f"Run {name} yourself.")]


def new_errors(
    before: Sequence[CodeNote], after: Sequence[CodeNote], written: Sequence[Codemod]
) -> list[CodeNote]:
    """The new errors outside the sites that are left. Edits move lines, so texts are compared."""
    named = {
        (site.file, site.line + offset)
        for plan in written
        for site, length in zip(plan.left, plan._lengths, strict=False)
        for offset in range(length + 1)
        if site.line
    }
    known, found = Counter((note.file, note.reason) for note in before), []
    for note in after:
        known[note.file, note.reason] -= 1
        found += [note] if known[note.file, note.reason] < 0 else []
    return [note for note in found if (note.file, note.line) not in named]


def _checker(project: Project) -> list[str] | None:
    folder = project.program_folder
    if project.language == "nodejs" and (folder / "tsconfig.json").is_file():
        places = os.pathsep.join(str(one / "node_modules" / ".bin") for one in upwards(folder))
        tsc = shutil.which("tsc", path=places)
        return [tsc, "--noEmit", "--pretty", "false"] if tsc else None
    if project.language != "python":
        return None
    named = str(project.runtime_options.get("virtualenv") or ".venv")
    # In a uv workspace the environment is at the workspace's root.
    found = (above / named for above in in_repository(project.folder))
    environment = next(filter(Path.is_dir, found), project.folder / named)
    places = os.pathsep.join(str(environment / name) for name in ("bin", "Scripts"))
    python, pyright, mypy = (shutil.which(n, path=places) for n in ("python", "pyright", "mypy"))
    if pyright and python:
        return [pyright, "--pythonpath", python]
    if mypy:
        skipped = f"--exclude=(^|/){re.escape(environment.name)}/"
        return [mypy, f"--cache-dir={os.devnull}", "--no-pretty", "--no-color-output", skipped, "."]
    return None
