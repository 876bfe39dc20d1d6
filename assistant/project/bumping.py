"""Makes the bump in the user's project, once they have agreed to it."""

import shutil
import subprocess
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from assistant.files.text import encoded_like, read_text
from assistant.model.errors import InputError
from assistant.model.release import Release
from assistant.plugins.releases import terraform_address
from assistant.project.manifests import Bump, Rewrite, plan_bump
from assistant.system.children import end_process_tree, start_apart
from assistant.system.signals import uninterrupted
from assistant.upgrade.session import Session

_SHOWN_LINES = 6


def bump_for(session: Session, release: Release) -> Bump:
    return plan_bump(session.cli.project, release, session.cli.env, terraform_address(release))


def make_bump(session: Session, bump: Bump) -> None:
    """A command that fails or is interrupted leaves the files as they were."""
    for rewrite in bump.rewrites:
        if read_text(rewrite.file) != rewrite.before:
            raise InputError(f"{rewrite.file} changed while you were asked", "Run this again.")
    early = bump.rewrites if bump.rewrites_first else ()
    _write(early)
    try:
        if bump.command:
            session.progress(f"Running {bump.command_line}")
            _run(session, bump)
    except BaseException:
        _write([Rewrite(r.file, r.after, r.before) for r in early if read_text(r.file) == r.after])
        raise
    _write(() if early else bump.rewrites)


def _write(rewrites: Sequence[Rewrite]) -> None:
    with uninterrupted():
        for rewrite in rewrites:
            if read_text(rewrite.file) != rewrite.before:
                raise InputError(f"The command changed {rewrite.file}", "Run this again.")
            try:
                rewrite.file.write_bytes(encoded_like(rewrite.file.read_bytes(), rewrite.after))
            except OSError as error:
                raise InputError(f"{rewrite.file} cannot be written: {error.strerror}") from None


def _run(session: Session, bump: Bump) -> None:
    env = session.cli.env
    name, *arguments = bump.command
    advice = "Make the bump yourself, then run `assistant upgrade` again."
    # `which` also finds the .cmd launchers of Windows.
    program = shutil.which(
        name if Path(name).name == name else bump.folder / name, path=env.get("PATH")
    )
    if program is None:
        raise InputError(f"The command {name} was not found", advice)
    try:
        process = start_apart(
            [str(program), *arguments],
            cwd=bump.folder,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise InputError(f"{name} cannot be run: {error.strerror}", advice) from None
    session.reaper.watch(process.pid)
    with process:
        try:
            last = deque(filter(None, map(str.strip, process.stdout or ())), _SHOWN_LINES)
            process.wait()
        except BaseException:
            end_process_tree(process.pid)
            raise
        finally:
            session.reaper.forget(process.pid)
    if process.returncode:
        said = session.redactor.text(" | ".join(last))
        raise InputError(
            f"`{bump.command_line}` failed with exit {process.returncode}: {said}", advice
        )
