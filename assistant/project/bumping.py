"""Makes the bump in the user's project, once they have agreed to it."""

from assistant.files.text import encoded_like, read_text, write_through
from assistant.model.errors import InputError
from assistant.project.managers.base import Bump, Rewrite
from assistant.project.packages import Packages
from assistant.project.snapshots import restore, snapshot
from assistant.system.signals import uninterrupted
from assistant.upgrade.options import Progress

_ADVICE = "The manifests and lock files are as they were. Fix that, or make the bump yourself."


def make_bump(packages: Packages, bump: Bump, progress: Progress) -> None:
    """Edit the manifests, then run the package manager.

    If a command fails or is interrupted, the files are put back.
    """
    for rewrite in bump.rewrites:
        if read_text(rewrite.file) != rewrite.before:
            raise InputError(f"{rewrite.file} changed while you were asked", "Run this again.")
    places = packages.files()
    before = snapshot(places)
    try:
        with uninterrupted():
            for rewrite in bump.rewrites:
                _write(rewrite)
        for command in bump.commands:
            progress(f"Running {command}")
            command.run(packages.env, _ADVICE)
    except BaseException:
        restore(places, before)
        raise


def _write(rewrite: Rewrite) -> None:
    try:
        write_through(rewrite.file, encoded_like(rewrite.file.read_bytes(), rewrite.after))
    except OSError as error:
        raise InputError(f"{rewrite.file} cannot be written: {error.strerror}", _ADVICE) from None
