"""Tells whether a stack has deployed an upgrade, and checks the stack once it has."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final

from assistant.drift.check import drift_of
from assistant.files.settings import load_settings
from assistant.model.report import StackReport
from assistant.model.state import State, digest
from assistant.model.urn import STACK_TYPE
from assistant.model.values import Secret, walk
from assistant.project.journal import Journal, StackBefore
from assistant.upgrade.options import Options
from assistant.upgrade.session import Session

# Drift's names for values that the cloud has and state lacks.
_MISSING_FROM_STATE: Final = ("server-default", "never-stored")
_HARMED_BY_A_REFRESH: Final = "implicit-item"


@dataclass(frozen=True)
class DeploymentCheck:
    """What the check after `pulumi up` found: lost or changed outputs, and drift."""

    stack: str
    outputs: int
    secret_outputs: int
    """How many of the outputs are secret. Only their presence is compared."""
    lost_outputs: tuple[str, ...]
    changed_outputs: tuple[str, ...]
    drift: StackReport | None
    """None under `--no-live`."""

    @property
    def stale(self) -> list[str]:
        """The resources to refresh, because the cloud has values that their state lacks.

        Those with drift are left out, since a refresh would hide it. So are those that the next
        `up` would replace after a refresh.
        """
        if not (self.drift and self.drift.drift):
            return []
        noise = self.drift.drift.noise
        unsafe = {one.urn for one in noise if one.rule == _HARMED_BY_A_REFRESH}
        unsafe |= {finding.urn for finding in self.drift.findings}
        return sorted({one.urn for one in noise if one.rule in _MISSING_FROM_STATE} - unsafe)

    @property
    def exit_code(self) -> int:
        of_drift = self.drift.verdict().exit_code if self.drift else 0
        return of_drift or (3 if self.lost_outputs or self.changed_outputs else 0)


def is_behind(state: State, versions: Mapping[str, str]) -> bool:
    """True if a resource in this state is on another release than the one given for its package."""
    used = {entry.provider for entry in state.resources if entry.is_managed}
    releases = (provider.release for key, provider in state.providers.items() if key in used)
    return any(versions.get(one.package, one.version) != one.version for one in releases)


def awaits_deployment(session: Session) -> bool:
    """True if state is as a repair left it, and so names releases that were not deployed yet."""
    return any(
        backup.kind == "repair" and backup.after == session.export.digest
        for backup in session.backups.all()
    )


def remember(journal: Journal, session: Session) -> None:
    """Note the outputs and the last deployment of a stack that is about to be upgraded."""
    name = stack_key(session)
    if name not in journal.record.stacks:
        before = StackBefore(
            stack=session.cli.stack,
            outputs=_outputs(session.state),
            last_deployment=_last_deployment(session),
        )
        journal.note_stack(name, before)


def stack_key(session: Session) -> str:
    """Return a stack's key in the journal, which does not depend on how its name was typed."""
    return str(session.identity)


def has_deployed(journal: Journal, session: Session) -> bool:
    """True if `pulumi up` ran since the upgrade began, and left the stack on the new releases."""
    return not is_behind(session.state, journal.versions) and has_begun_to_deploy(journal, session)


def has_begun_to_deploy(journal: Journal, session: Session) -> bool:
    """True if `pulumi up` ran with a new release since the upgrade began, even if it failed."""
    before = journal.record.stacks.get(stack_key(session))
    return (
        before is not None
        and names_a_new_release(journal, session.state)
        and not awaits_deployment(session)
        and _last_deployment(session) != before.last_deployment
    )


def names_a_new_release(journal: Journal, state: State) -> bool:
    """True if state names a release of this upgrade, or the upgrade has no bump."""
    releases = (provider.release for provider in state.providers.values())
    versions = journal.versions
    return not versions or any(versions.get(one.package) == one.version for one in releases)


def check_deployment(journal: Journal, session: Session, options: Options) -> DeploymentCheck:
    """Compare a stack's outputs with those from before the upgrade, and look for drift."""
    before, now = journal.record.stacks[stack_key(session)].outputs, _outputs(session.state)
    settings = load_settings(session.cli.project.folder)
    reads = options.live is not False
    return DeploymentCheck(
        session.cli.stack,
        outputs=len(before),
        secret_outputs=sum(value is None for value in before.values()),
        lost_outputs=tuple(name for name in before if name not in now),
        changed_outputs=tuple(
            name for name in before if now.get(name, before[name]) != before[name]
        ),
        drift=drift_of(session, {}, settings.ignore, settings.guard) if reads else None,
    )


def _outputs(state: State) -> dict[str, str | None]:
    """Return a digest of each stack output, and None for a secret one."""
    roots = (entry for entry in state.resources if entry.type == STACK_TYPE)
    return {
        name: None if any(isinstance(part, Secret) for part in walk(value)) else digest(value)
        for root in roots
        for name, value in root.outputs.items()
    }


def _last_deployment(session: Session) -> str:
    """Identify the last `pulumi up` by its time and number, or return an empty string.

    A failed one counts, since it may have changed the cloud.
    """
    entries = session.cli.json(
        "read the history", "stack", "history", "--json", "--page-size", "100"
    )
    updates = [entry for entry in entries or () if entry.get("kind") == "update"]
    return f"{updates[0].get('startTime')} {updates[0].get('version')}" if updates else ""
