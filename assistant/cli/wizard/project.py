"""The wizard's order of steps: one bump for the project, then each stack in turn."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from assistant.cli.repairing import finish_interrupted
from assistant.cli.wizard.checking import Checker
from assistant.cli.wizard.dialogue import Dialogue
from assistant.cli.wizard.editing import saved_answers
from assistant.cli.wizard.preparing import Preparation
from assistant.cli.wizard.sessions import Sessions
from assistant.cli.wizard.stacks import Stacks
from assistant.cli.wizard.starting import Start
from assistant.cli.wizard.summary import Resume, StackOutcome, Status, summary_page
from assistant.engine import exports
from assistant.engine.cli import Cli, StackHandle
from assistant.model.errors import AssistantError
from assistant.project.choosing import Request
from assistant.project.deployments import has_deployed, is_behind
from assistant.project.journal import Journal
from assistant.project.packages import Packages
from assistant.project.sharing import SharedPackages
from assistant.upgrade.options import Options


@dataclass
class _Run:
    """How far the wizard has come with one project."""

    sessions: Sessions
    journal: Journal
    resume: Resume
    outcomes: dict[str, StackOutcome]
    waiting: Sequence[StackHandle]
    preparation: Preparation | None = None
    is_left_to_user: bool = False


@dataclass(frozen=True)
class Wizard:
    """One run of `assistant upgrade`."""

    dialogue: Dialogue
    stacks: Stacks
    options: Options
    backup_dir: Path | None = None
    requests: Sequence[Request] = ()
    """The releases that the user named. With none, the wizard finds out what there is to do."""
    flags: Sequence[str] = ()
    """The user's flags that a later run needs too."""
    title: str = ""
    """Shown first, where one run takes several projects."""

    def run(self, followers: Sequence["Wizard"] = ()) -> int:
        """Run all the steps, and return the exit code.

        `followers` are for projects that share code with this one. All get one edit and one bump.
        """
        with ExitStack() as exits:
            own = self._begin(exits)
            versions = own.journal.versions.items() if own.journal.record.named else ()
            releases = [Request(name, version) for name, version in versions]
            others = [replace(one, requests=releases)._begin(exits) for one in followers]
            if own.preparation:
                own.preparation.followers = [one.preparation for one in others if one.preparation]
            codes = [self._finish(own)]
            for wizard, run in zip(followers, others, strict=True):
                # The projects after one that failed wait, as its other stacks do.
                if own.is_left_to_user or 1 in codes:
                    again = run.resume.command([stack.name for stack in wizard.stacks.chosen])
                    text = (
                        f"{wizard.title} is not checked. Do not deploy it before `{again}` says so."
                    )
                    self.dialogue.terminal.say(text, "yellow")
                else:
                    codes.append(wizard._finish(run))
        return worst(codes)

    def _begin(self, exits: ExitStack) -> _Run:
        """Open the stacks, finish any interrupted write, and settle which upgrade this is."""
        sessions = Sessions(self.dialogue.terminal.progress, self.backup_dir)
        exits.callback(sessions.close)
        outcomes = dict(self._finish_interrupted(sessions))
        waiting = [stack for stack in self.stacks.chosen if stack.name not in outcomes]
        opened = [sessions.keep(stack) for stack in self.stacks.chosen]
        packages = Packages(self.stacks.project, opened[0].cli.env)
        start = Start(self.dialogue, packages, self.options, self.backup_dir)
        journal = start.journal(self.requests, opened)
        releases = [f"{name}@{version}" for name, version in journal.versions.items()]
        resume = Resume(releases if journal.record.named else [], self.flags)
        run = _Run(sessions, journal, resume, outcomes, waiting)
        if (
            waiting
            and journal.record.named
            and not all(has_deployed(journal, one) for one in opened)
        ):
            run.preparation = Preparation(
                self.dialogue,
                self.stacks,
                self.options,
                self.backup_dir,
                sessions,
                SharedPackages(packages.project, packages.env, journal.versions),
                journal,
                resume.command([stack.name for stack in self.stacks.chosen]),
            )
        return run

    def _finish(self, run: _Run) -> int:
        """Make the bump, unless it is made, and check each stack."""
        preparation, outcomes = run.preparation, run.outcomes
        if self.title:
            self.dialogue.chapter(self.title)
        try:
            run.is_left_to_user = bool(preparation and not preparation.run())
            if run.is_left_to_user:
                return 3
            # The repair follows the renames that were settled for the code.
            recipes = (*self.options.recipes, *saved_answers(run.journal))
            options = replace(self.options, recipes=recipes)
            checker = Checker(self.dialogue, options, run.journal, preparation)
            # What a session has learnt is stale after the bump, or after another stack's prompts.
            run.sessions.close()
            for stack in run.waiting:
                for outcome in self._checks(checker, run.sessions, stack):
                    outcomes[stack.name] = outcome
                # The stacks that matter more wait until this one is understood.
                if outcomes[stack.name].status is Status.FAILED:
                    break
        finally:
            if outcomes or (preparation and preparation.bumped and not run.is_left_to_user):
                self._sum_up(outcomes, run.journal, run.resume)
        return worst(outcome.code for outcome in outcomes.values())

    def _checks(
        self, checker: Checker, sessions: Sessions, stack: StackHandle
    ) -> Iterator[StackOutcome]:
        """Check the stack, and again each time that the user has edited the program."""
        question = f"You can edit the program now. Check {stack.name} again?"
        repair = None
        while True:
            with sessions.take(stack) as session:
                outcome = checker.run(session)
            repair = outcome.repair or repair
            status = Status.REPAIRED if repair and outcome.status is Status.FINE else outcome.status
            yield replace(outcome, status=status, repair=repair)
            if not (outcome.needs_edit and self.dialogue.asking and self.dialogue.agrees(question)):
                return

    def _finish_interrupted(self, sessions: Sessions) -> Iterator[tuple[str, StackOutcome]]:
        terminal = self.dialogue.terminal
        for stack in self.stacks.chosen:
            if report := finish_interrupted(terminal, sessions.keep(stack), self.dialogue.yes):
                sessions.discard(stack)
                terminal.result(report)
                code = report.exit_code()
                status = Status.UNDECIDED if code else Status.REPAIRED
                yield stack.name, StackOutcome(stack.name, status, code, report.stacks[0].repair)

    def _sum_up(
        self, outcomes: Mapping[str, StackOutcome], journal: Journal, resume: Resume
    ) -> None:
        """Show the summary, and close the journal if every stack is deployed and checked."""
        rest = (s for s in (*self.stacks.chosen, *self.stacks.others) if s.name not in outcomes)
        behind = (stack for stack in rest if _may_be_behind(stack, journal.versions))
        unchecked = [StackOutcome(stack.name, Status.UNCHECKED, 0) for stack in behind]
        # A stack that was removed during the upgrade does not keep it open.
        names = {s.name.rpartition("/")[2] for s in (*self.stacks.chosen, *self.stacks.others)}
        stacks = [
            one
            for one in journal.record.stacks.values()
            if self.stacks.unlisted or one.stack.rpartition("/")[2] in names
        ]
        if stacks and all(stack.checked for stack in stacks) and not unchecked:
            journal.finish()
        page = summary_page(
            [*outcomes.values(), *unchecked], journal.record, resume, self.stacks.unlisted
        )
        self.dialogue.show(page)


def worst(codes: Iterable[int]) -> int:
    """Of some exit codes, 1 is worse than 3, and 3 is worse than 0."""
    return max(codes, key=lambda code: (code == 1, code))


def _may_be_behind(stack: StackHandle, versions: Mapping[str, str]) -> bool:
    """True unless the stack's state shows that it is on these releases."""
    try:
        return bool(versions) and is_behind(exports.export(Cli.of(stack)).state, versions)
    except AssistantError:
        return True
