"""The wizard's first half: a preview as things are, the forecast, the code edits and the bump."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from os.path import relpath
from pathlib import Path

from assistant.cli.wizard.dialogue import Dialogue
from assistant.cli.wizard.editing import CodeStep
from assistant.cli.wizard.pages import baseline_page, forecasts_page
from assistant.cli.wizard.sessions import Sessions
from assistant.cli.wizard.stacks import Stacks
from assistant.codemod.planning import Evidence
from assistant.fleet.render import pages_of
from assistant.forecast.forecasting import forecasted, unaffected
from assistant.model.errors import DeclinedError
from assistant.model.release import Release
from assistant.model.report import Report, StackReport, Upgrade
from assistant.project.bumping import make_bump
from assistant.project.journal import Journal
from assistant.project.managers.base import Bump
from assistant.project.packages import Packages
from assistant.project.snapshots import restore, snapshot
from assistant.reports.outline import Code, Line, Page, count
from assistant.upgrade import transaction
from assistant.upgrade.check import report_of
from assistant.upgrade.deployed import sources_of
from assistant.upgrade.options import Options
from assistant.upgrade.previewed import preview_stack
from assistant.upgrade.rehearsal import prove
from assistant.upgrade.session import Session


@dataclass
class Preparation:
    dialogue: Dialogue
    stacks: Stacks
    options: Options
    backup_dir: Path | None
    package: str
    version: str
    sessions: Sessions
    packages: Packages
    evidence: Evidence = field(default_factory=Evidence)
    baselines: dict[str, StackReport] = field(default_factory=dict)
    """By stack. Empty where the program had the release already."""
    code: CodeStep | None = None
    bumped: bool = False

    def run(self) -> bool:
        """Whether the program is ready for the check. If not, the user has been told why."""
        with self.sessions.take(self.stacks.chosen[0]) as session:
            session.progress("Reading the program's provider versions")
            declared = [r for r in session.declared if r.package == self.package]
            is_installed = {r.version for r in declared} == {self.version}
            ahead = None if is_installed else self._look_ahead(session)
        if ahead:
            return self._bump(*ahead)
        release = next(iter(declared), Release(self.package, "")).at(self.version)
        # The next clean install would undo a bump that the manifests do not have.
        if not self.packages.is_pinned(release):
            self.dialogue.terminal.say(f"{release} is installed, but not pinned.", "yellow")
            return self._bump(release, ())
        self.bumped = True
        self.dialogue.terminal.say(f"The program already has {self.package} {self.version}.")
        # Sites that are left do not stop a second run: the check shows whether they matter.
        self.code = CodeStep.planned(
            self.dialogue, self.stacks, self.package, self.version, self.options, self.evidence
        )
        if self.code.plan.files and self.dialogue.agrees("Write these edits?"):
            with self._journal().changing(self._code_files(self.code)):
                self.code.write(self.backup_dir)
        return True

    def _journal(self) -> Journal:
        project = self.stacks.project
        for journal in Journal.unfinished(project, self.backup_dir)[:1]:
            if journal.versions == {self.package: self.version}:
                return journal
        old = self.packages.dependency(self.package).version or ""
        upgrade = Upgrade(provider=self.package, old=old, new=self.version)
        return Journal.new(project, self.backup_dir, [upgrade])

    def _code_files(self, code: CodeStep) -> list[Path]:
        return [(self.stacks.project.folder / name).resolve() for name in code.plan.files]

    @property
    def _resume(self) -> str:
        return f"Run `assistant upgrade {self.package}@{self.version}` again to go on from here."

    def _sessions(self, first: Session) -> Iterator[Session]:
        yield first
        for stack in self.stacks.chosen[1:]:
            with self.sessions.take(stack) as session:
                yield session

    def _look_ahead(self, first: Session) -> tuple[Release, Sequence[StackReport]] | None:
        """The new release and the forecasts. None where a preview shows that release in use."""
        forecasts: list[StackReport] = []
        release = None
        for session in self._sessions(first):
            transaction.require_settled(session)
            with sources_of(session) as sources:
                is_last = len(forecasts) == len(self.stacks.chosen) - 1
                forecast = unaffected(sources, self.package, self.version)
                # Where no stack uses the provider, this raises.
                if forecast is None or (is_last and release is None):
                    targets = sources.targets(self.package, self.version, self.options)
                    release = next(iter(targets.values())).new
                if not self._take_baseline(session):
                    return None
                self.evidence.add(sources, self.package, self.version, self.options)
                forecasts.append(
                    forecast or forecasted(sources, self.package, self.version, self.options)
                )
        assert release
        self._show_baselines()
        self.dialogue.brief(forecasts_page(forecasts), pages_of(Report(stacks=tuple(forecasts))))
        if not all(forecast.complete for forecast in forecasts):
            self._ask_to_go_on("The forecast is incomplete")
        if any(stack.forecast and stack.forecast.removals for stack in forecasts):
            self._ask_to_go_on("State still holds types that the release lacks")
        return release, forecasts

    def _take_baseline(self, session: Session) -> bool:
        """Some languages name a generated package's version only in a preview."""
        baseline = prove(preview_stack(session, self.options))
        used = {target.new for target in baseline.evidence.mapping.targets.values()}
        if {r.version for r in used if r.package == self.package} == {self.version}:
            self.baselines.clear()
            return False
        self.baselines[session.cli.stack] = report_of(baseline)
        return True

    def _show_baselines(self) -> None:
        reports = tuple(self.baselines.values())
        self.dialogue.brief(baseline_page(reports), pages_of(Report(stacks=reports)))
        changes = sum(len(report.findings) for report in reports)
        if not all(report.complete for report in reports):
            self._ask_to_go_on("The preview fails before the bump")
        elif changes and self.dialogue.asking:
            question = f"{count(changes, 'resource')} would change even without this bump. Go on?"
            if not self.dialogue.agrees(question, default=True):
                raise DeclinedError("You stopped before the bump", "Deploy those changes first.")

    def _ask_to_go_on(self, problem: str) -> None:
        """`--yes` consents to changes. It does not wave on a step that failed."""
        if not (self.dialogue.asking and self.dialogue.agrees(f"{problem}. Go on all the same?")):
            raise DeclinedError(f"{problem}, so no bump was made", f"Mend that. {self._resume}")

    def _bump(self, release: Release, forecasts: Sequence[StackReport]) -> bool:
        self.code = code = CodeStep.planned(
            self.dialogue,
            self.stacks,
            self.package,
            self.version,
            self.options,
            self.evidence,
            forecasts,
        )
        bump = self.packages.bump([release])
        self.dialogue.chapter("Bump", [f"To move the program to {release}:"], *self._steps(bump))
        if not (bump.commands or bump.rewrites):
            return self._leave(*bump.by_hand)
        edits = "Write these edits, and make" if code.plan.files else "Make"
        if not self.dialogue.agrees(f"{edits} this bump now?"):
            raise DeclinedError("The bump was not made", f"Make it yourself. {self._resume}")
        journal, places = self._journal(), [*self.packages.files(), *self._code_files(code)]
        with journal.changing(places):
            before = snapshot(places)
            try:
                code.write(self.backup_dir)
                # In a YAML program, the edits and the pins share a file.
                packages = self.packages.reread()
                make_bump(packages, packages.bump([release]), self.dialogue.terminal.progress)
            except BaseException:
                restore(places, before)
                raise
        self.bumped = True
        self.dialogue.terminal.say(
            "The bump is made. If you stop here, this command resumes.", "green"
        )
        left = [f"Edit the {count(len(code.plan.left), 'site')} left for you."] * bool(
            code.plan.left
        )
        return self._leave(*left, *bump.by_hand) if left or bump.by_hand else True

    def _steps(self, bump: Bump) -> Iterator[Line]:
        root = self.stacks.project.folder
        for rewrite in bump.rewrites:
            for line in dict.fromkeys(rewrite.lines):
                yield ["  in ", Code(relpath(rewrite.file, root)), ", set ", Code(line)]
        for command in bump.commands:
            folder = relpath(command.folder, root)
            where: Line = [" in ", Code(folder)] if folder != "." else []
            yield ["  run ", Code(str(command)), *where]
        yield from ([f"  {note}"] for note in (*bump.notes, *bump.by_hand))

    def _leave(self, *work: str) -> bool:
        self.dialogue.show(Page(["Your turn"], [*([line] for line in work), [self._resume]]))
        return False
