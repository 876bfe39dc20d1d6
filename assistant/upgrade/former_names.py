"""Recognises plans, backups and drift records that name a Pulumi Cloud stack in an older way.

They may have the address of the service's console, or none, and the stack's name as it was typed.
All other code uses `Location.identity` alone.
"""

from contextlib import suppress
from urllib.parse import urlsplit

from assistant.engine.identity import Location, api_origin
from assistant.model.errors import InputError
from assistant.model.plan import StackIdentity
from assistant.model.report import stack_label
from assistant.upgrade.backups import BackupStore, file_name, first_record


def migrated_identity(stored: StackIdentity, location: Location) -> StackIdentity:
    """This stack's identity if `stored` is another name for it, and else `stored` itself."""
    own = location.identity
    if not location.on_service or stored.project != own.project:
        return stored
    if stored.backend and api_origin(stored.backend) != api_origin(own.backend):
        return stored
    if stored.stack == location.name:
        # A console's address ends in the user's name, and a stack name without an organization
        # meant that user's stack.
        in_own_account = urlsplit(stored.backend).path == f"/{location.organization}"
        return own if not stored.backend or in_own_account or location.owns_bare_name else stored
    return own if stored.stack == own.stack else stored


def migrate_backups(store: BackupStore, location: Location) -> None:
    """Moves this stack's backups from the folders of its other names into its own."""
    if not location.on_service:
        return
    for folder in set(store.folder.parent.glob(f"*{file_name(location.name)}-*")) - {store.folder}:
        with suppress(InputError):  # A damaged record there is likely another stack's.
            record = first_record(folder)
            if record and migrated_identity(record.identity, location) == location.identity:
                store.take_over(folder)


def former_labels(location: Location) -> tuple[str, ...]:
    """The other keys that a drift record may have for this stack."""
    names = [location.full_name, f"{location.organization}/{location.name}"]
    names += [location.name] if location.owns_bare_name else []
    labels = (stack_label(location.project, name) for name in names)
    return tuple(label for label in labels if label != location.label)
