"""Decides which upgrade a run of the wizard is about: a new one, or one that is under way."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from assistant.cli.releases import moves_for
from assistant.cli.wizard.dialogue import Dialogue
from assistant.model.errors import AssistantError, InputError
from assistant.model.release import version_key
from assistant.model.report import Upgrade
from assistant.project.choosing import Request, parse_requests
from assistant.project.deployments import awaits_deployment, is_behind
from assistant.project.journal import Journal
from assistant.project.outdated import survey
from assistant.project.outdated_page import outdated_pages
from assistant.project.packages import Packages
from assistant.upgrade.options import Options
from assistant.upgrade.session import Session


@dataclass(frozen=True)
class Start:
    dialogue: Dialogue
    packages: Packages
    options: Options
    backup_dir: Path | None

    def journal(self, requests: Sequence[Request], sessions: Sequence[Session]) -> Journal:
        """Return the journal of the upgrade under way, or else of a new one.

        It names no release if there is only a check to run.
        """
        under_way = self._under_way()
        if under_way and all(_covers(under_way, request) for request in requests):
            record = under_way.record
            if requests:
                under_way.note_named()
                return under_way
            if not record.named:
                self._require_agreement()
            if record.stacks or under_way.was_cut_short:
                return under_way
        if not requests:
            self._require_agreement()
            if not self._has_bump(sessions):
                requests = self._asked_for()
        moves = (
            moves_for(self.dialogue.terminal, self.packages, requests, self.options)
            if requests
            else []
        )
        upgrades = [Upgrade(provider=move.name, old=move.old, new=move.new) for move in moves]
        return Journal.new(self.packages.project, self.backup_dir, upgrades)

    def _under_way(self) -> Journal | None:
        """The latest unfinished upgrade, unless the project has left its releases since."""
        for journal in Journal.unfinished(self.packages.project, self.backup_dir)[:1]:
            found = (
                (self.packages.dependency(name), new) for name, new in journal.versions.items()
            )
            # A package that the tool cannot find in the manifests has no version here.
            if journal.was_cut_short or any(
                {one.version, one.release.version or None} & {new}
                or not (one.ranges or one.version)
                for one, new in found
            ):
                return journal
        return None

    def _require_agreement(self) -> None:
        """Raise if an installed release is not the one that the manifests ask for.

        A repair for the installed release is wrong if a clean install gives another.
        """
        for one in self.packages.disagreements():
            listed = one.version or ", ".join(allowed.text for allowed in one.ranges)
            newer = max(one.release.version, one.version or one.ranges[0].lowest, key=version_key)
            raise InputError(
                f"{one.release} is installed, but the project asks for {listed}",
                f"Finish the bump with `assistant upgrade {one.name}@{newer}`.",
            )

    def _has_bump(self, sessions: Iterable[Session]) -> bool:
        """True if the program has a release that one of the stacks has not deployed."""
        versions = {name: one.version for name, one in self.packages.listed.items() if one.version}
        return bool(self.options.written_by) or any(
            is_behind(
                session.state, versions | {one.package: one.version for one in session.declared}
            )
            or awaits_deployment(session)
            for session in sessions
        )

    def _asked_for(self) -> list[Request]:
        """Show what is out of date, and ask what to upgrade. `--yes` never picks a release."""
        terminal = self.dialogue.terminal
        try:
            result = survey(self.packages, self.options, terminal.progress)
        except AssistantError as error:
            terminal.say(f"Newer releases could not be looked up. {error.message}.", "yellow")
            return []
        if result.packages or result.errors:
            self.dialogue.show(*outdated_pages(result, with_commands=not self.dialogue.asking))
        while result.groups and self.dialogue.asking:
            reply = terminal.ask("Upgrade which, or none?", " ".join(result.groups[0].releases))
            try:
                return (
                    []
                    if reply.strip() == "none"
                    else parse_requests(reply.replace(",", " ").split())
                )
            except InputError as error:
                terminal.say(f"{error.message}. {error.advice}", "yellow")
        return []


def _covers(journal: Journal, request: Request) -> bool:
    return request.name in journal.versions and request.is_met_by(journal.versions[request.name])
