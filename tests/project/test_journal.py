"""The copies that the wizard makes of a project's files before it changes them."""

import pytest

from assistant.model.errors import BackupError
from assistant.program.project import Project
from assistant.project.journal import Journal
from assistant.project.snapshots import restore, snapshot


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "repository" / "infra"
    (folder / "sdks" / "old").mkdir(parents=True)
    (folder / "Pulumi.yaml").write_text("name: p\nruntime: yaml\n")
    (folder / "sdks" / "old" / "1.yaml").write_bytes(b"\xff old\r\n")
    (folder.parent / "package.json").write_text("{}")
    return Project.find(folder)


def upgraded(project, backups):
    folder, journal = project.folder, Journal.new(project, backups, [])
    places = [project.file, folder / "sdks", folder.parent / "package.json", folder / "new.lock"]
    with journal.changing(places):
        project.file.write_text("name: p\nruntime: yaml\n# bumped\n")
        (folder / "sdks" / "old" / "1.yaml").unlink()
        (folder / "sdks" / "new").mkdir()
        (folder / "sdks" / "new" / "2.yaml").write_text("new")
        (folder / "new.lock").write_text("new")
        (folder.parent / "package.json").write_text("{ }")
    with journal.changing([project.file]):
        project.file.write_text("name: p\nruntime: yaml\n# bumped and edited\n")
    (reread,) = Journal.unfinished(project, backups)
    return reread


def test_every_file_is_copied_before_its_first_change(project, tmp_path):
    before = snapshot([project.folder.parent])
    journal = upgraded(project, tmp_path / "backups")
    assert (len(journal.changed()), journal.edited_since()) == (5, [])
    restore(journal.places, journal.originals())
    assert snapshot([project.folder.parent]) == before
    assert not (project.folder / "sdks" / "new").exists()


def test_the_users_later_edit_is_told_from_the_wizards(project, tmp_path):
    journal = upgraded(project, tmp_path / "backups")
    project.file.write_text("name: p\nruntime: yaml\n# mine\n")
    with journal.changing([project.file]):
        project.file.write_text("name: p\nruntime: yaml\n# mine, edited again\n")
    assert journal.edited_since() == [project.file]


def test_a_damaged_copy_is_refused(project, tmp_path):
    journal = upgraded(project, tmp_path / "backups")
    (journal.folder / "before" / "Pulumi.yaml").write_text("")
    with pytest.raises(BackupError, match="missing or damaged"):
        journal.originals()


def test_nothing_changes_if_no_copy_can_be_made(project, tmp_path):
    (tmp_path / "backups").write_text("a file")
    before = snapshot([project.folder.parent])
    with pytest.raises(BackupError, match="--backup-dir"):
        upgraded(project, tmp_path / "backups")
    assert snapshot([project.folder.parent]) == before
