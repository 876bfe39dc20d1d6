"""The wizard's order of steps: one bump for the project, then each stack in turn."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from assistant.cli.repairing import finish_interrupted
from assistant.cli.wizard.checking import Checker
from assistant.cli.wizard.dialogue import Dialogue
from assistant.cli.wizard.pages import Outcome, closing_page
from assistant.cli.wizard.preparing import Preparation
from assistant.cli.wizard.sessions import Sessions
from assistant.cli.wizard.stacks import Stacks
from assistant.engine import state as engine_state
from assistant.engine.cli import Cli, StackHandle
from assistant.model.errors import AssistantError, InputError
from assistant.model.release import version_key
from assistant.project.packages import Packages
from assistant.upgrade.options import Options


@dataclass(frozen=True)
class Wizard:
    dialogue: Dialogue
    stacks: Stacks
    options: Options
    backup_dir: Path | None = None
    release: tuple[str, str] | None = None
    """The provider and version to move to. None looks for a bump that was already made."""

    def run(self) -> int:
        with closing(Sessions(self.dialogue.terminal.progress, self.backup_dir)) as sessions:
            return self._run(sessions)

    def _run(self, sessions: Sessions) -> int:
        outcomes = dict(self._finish_interrupted(sessions))
        packages = Packages(self.stacks.project, Cli.of(self.stacks.chosen[0]).env)
        if not self.release:
            _require_agreement(packages)
        preparation = self.release and Preparation(
            self.dialogue,
            self.stacks,
            self.options,
            self.backup_dir,
            *self.release,
            sessions,
            packages,
        )
        checker = Checker(self.dialogue, self.options, preparation)
        waiting = [stack for stack in self.stacks.chosen if stack.name not in outcomes]
        try:
            if waiting and preparation and not preparation.run():
                return 3
            # What a session has learnt is stale after the bump, or after another stack's prompts.
            sessions.close()
            for stack in waiting:
                with sessions.take(stack) as opened:
                    outcomes[stack.name] = checker.run(opened)
                # The stacks that matter more wait until this one is understood.
                if outcomes[stack.name].status == "failed":
                    break
        finally:
            bumped = (
                dict([self.release]) if self.release and preparation and preparation.bumped else {}
            )
            if outcomes or bumped:
                self._close(outcomes, checker.upgrades | bumped)
        codes = {outcome.code for outcome in outcomes.values()}
        return 1 if 1 in codes else max(codes)

    def _finish_interrupted(self, sessions: Sessions) -> Iterator[tuple[str, Outcome]]:
        terminal = self.dialogue.terminal
        for stack in self.stacks.chosen:
            if report := finish_interrupted(terminal, sessions.keep(stack), self.dialogue.yes):
                sessions.discard(stack)
                terminal.result(report)
                code = report.exit_code()
                status = "undecided" if code else "repaired"
                yield stack.name, Outcome(stack.name, status, code, report.stacks[0].repair)

    def _close(self, outcomes: Mapping[str, Outcome], upgrades: Mapping[str, str]) -> None:
        rest = (s for s in (*self.stacks.chosen, *self.stacks.others) if s.name not in outcomes)
        unchecked = [Outcome(s.name, "unchecked", 0) for s in rest if _may_be_behind(s, upgrades)]
        release = "@".join(self.release) if self.release else None
        page = closing_page(
            [*outcomes.values(), *unchecked], release, bool(upgrades), self.stacks.unlisted
        )
        self.dialogue.show(page)


def _require_agreement(packages: Packages) -> None:
    """A repair for the installed release is wrong if a clean install gives another."""
    for one in packages.disagreements():
        listed = one.version or ", ".join(allowed.text for allowed in one.ranges)
        newer = max(one.release.version, one.version or one.ranges[0].lowest, key=version_key)
        raise InputError(
            f"{one.release} is installed, but the project asks for {listed}",
            f"Finish the bump with `assistant upgrade {one.name}@{newer}`.",
        )


def _may_be_behind(stack: StackHandle, upgrades: Mapping[str, str]) -> bool:
    if not upgrades:
        return False
    try:
        providers = engine_state.export(Cli.of(stack)).state.providers.values()
    except AssistantError:
        return True
    releases = (provider.release for provider in providers)
    return any(upgrades.get(r.package, r.version) != r.version for r in releases)
