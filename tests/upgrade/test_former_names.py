"""Plans and backups that know a stack in a service under another name."""

import json
from types import SimpleNamespace

import pytest

from assistant.model.plan import StackIdentity
from assistant.upgrade.backups import BackupStore
from assistant.upgrade.former_names import migrate_backups, migrated_identity

OWN = StackIdentity(backend="https://api.pulumi.com", project="shop", stack="acme/dev")


def location(owns_bare_name=False):
    names = {"organization": "acme", "name": "dev", "owns_bare_name": owns_bare_name}
    return SimpleNamespace(identity=OWN, on_service=True, **names)


def named(backend, stack, project="shop"):
    return StackIdentity(backend=backend, project=project, stack=stack)


@pytest.mark.parametrize(
    ("stored", "owns_bare_name", "is_own"),
    [
        (named("https://app.pulumi.com/ada", "acme/dev"), False, True),
        (named("https://app.pulumi.com/acme", "dev"), False, True),
        (named("https://app.pulumi.com/ada", "dev"), True, True),
        (named("", "dev"), False, True),
        (named("https://app.pulumi.com/ada", "dev"), False, False),
        (named("https://api.pulumi.com", "other/dev"), True, False),
        (named("https://api.example.com", "acme/dev"), True, False),
        (named("https://api.pulumi.com", "acme/dev", "other"), True, False),
    ],
)
def test_only_another_name_of_this_stack_is_migrated(stored, owns_bare_name, is_own):
    assert migrated_identity(stored, location(owns_bare_name)) == (OWN if is_own else stored)


def test_backups_under_another_name_move_and_those_of_another_stack_stay(tmp_path):
    former = BackupStore(tmp_path, named("https://app.pulumi.com/acme", "dev"))
    foreign = BackupStore(tmp_path, named("https://api.pulumi.com", "other/dev"))
    for store in (former, foreign):
        with store.lock():
            store.create(json.dumps({"version": 3, "of": str(store.folder)}), "repair", "", None)
    own = BackupStore(tmp_path, OWN)
    migrate_backups(own, location())
    (moved,) = own.all()
    assert json.loads(own.export_file(moved).read_text())["of"] == str(former.folder)
    assert (former.all(), len(foreign.all())) == ([], 1)
