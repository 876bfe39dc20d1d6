"""A write that is interrupted leaves all files or none edited, and keeps what a file is."""

import os
import signal

import pytest

from assistant.codemod import writing
from assistant.codemod.journal import JOURNAL_FILE
from tests.codemod.folders import EDITED, OLD, apply, plan, put
from tests.codemod.support import reasons

NAMES = ["a.py", "b.py", "c.py"]


def texts(folder):
    return {file.name: file.read_text() for file in folder.iterdir() if file.name != "Pulumi.yaml"}


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_during_the_write_changes_no_file(folder, monkeypatch, name):
    put(folder, dict.fromkeys(NAMES, OLD))
    planned, overwrite, number = plan(folder), writing._overwrite, getattr(signal, name)

    def interrupted(folder, new):
        problem = overwrite(folder, new)
        if EDITED.encode() in new.values():
            signal.raise_signal(number)
        return problem

    monkeypatch.setattr(writing, "_overwrite", interrupted)
    earlier = signal.signal(number, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            apply(planned)
    finally:
        signal.signal(number, earlier)
    assert texts(folder) == dict.fromkeys(NAMES, OLD)


def killed(folder, monkeypatch):
    """As after SIGKILL: one file is written, one is half written, and one is not."""
    put(folder, dict.fromkeys(NAMES, OLD))
    cut = len(EDITED) - 20

    def dying(folder, new):
        if new:
            put(folder, {"a.py": EDITED, "b.py": EDITED[:cut] + OLD[cut:]})
            raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(writing, "_overwrite", dying)
        with pytest.raises(SystemExit):
            apply(plan(folder))
    assert (folder / JOURNAL_FILE).stat().st_mode & 0o077 == 0


def test_a_rerun_finishes_a_write_that_was_killed(folder, monkeypatch):
    killed(folder, monkeypatch)
    planned = plan(folder)
    assert (planned.exit_code(), "was killed" in reasons(planned.warnings)) == (3, True)
    assert apply(planned).exit_code() == 0
    assert texts(folder) == dict.fromkeys(NAMES, EDITED)


def test_a_rerun_keeps_what_someone_wrote_since(folder, monkeypatch):
    killed(folder, monkeypatch)
    put(folder, {"a.py": f"{EDITED}# Mine.\n"})
    apply(plan(folder))
    assert texts(folder) == dict.fromkeys(NAMES, EDITED) | {"a.py": f"{EDITED}# Mine.\n"}


def test_a_file_keeps_its_hard_links_and_its_owner(folder):
    file, link = folder / "a.py", folder.parent / "link"
    link.hardlink_to(file)
    if os.geteuid() == 0:
        os.chown(file, 1234, 1234)
    owner = file.stat().st_uid
    apply(plan(folder))
    assert (link.read_text(), file.stat().st_uid) == (EDITED, owner)
