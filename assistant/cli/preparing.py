"""The wizard's first half: the baseline, the forecast and the bump.

It keeps no notes. A later run reads from the project and from state how far this one got.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from os.path import relpath

from assistant.cli.repairing import consent
from assistant.cli.terminal import Terminal
from assistant.model.errors import DeclinedError
from assistant.model.forecast import Forecast
from assistant.model.release import Release
from assistant.model.report import Report
from assistant.program.manifests import Bump
from assistant.reports.outline import Code, Line, Page, count
from assistant.workflows import transaction
from assistant.workflows.bumping import bump_for, make_bump
from assistant.workflows.check import report_of
from assistant.workflows.forecast.report import forecasted
from assistant.workflows.forecast.sources import sources_of
from assistant.workflows.options import Options
from assistant.workflows.previewed import preview_stack
from assistant.workflows.rehearsal import prove
from assistant.workflows.session import Session


def chapter(terminal: Terminal, title: str, *lines: Line) -> None:
    terminal.say()
    terminal.show([Page([f"== {title} =="], lines)])


@dataclass(frozen=True)
class Preparation:
    terminal: Terminal
    session: Session
    options: Options
    yes: bool
    package: str
    version: str

    @property
    def _resume(self) -> str:
        return f"Run `assistant upgrade {self.package}@{self.version}` again to go on from here."

    def is_done(self) -> bool:
        """Whether the program already has the release."""
        self.session.progress("Reading the program's provider versions")
        declared = {r.version for r in self.session.declared if r.package == self.package}
        return declared == {self.version}

    def run(self) -> int | None:
        """The exit code, where the user has work to do before the check."""
        transaction.require_settled(self.session)
        with sources_of(self.session) as sources:
            targets = sources.targets(self.package, self.version, self.options)
            if self._baseline_has_the_release():
                return None
            chapter(self.terminal, "Forecast")
            stack = forecasted(sources, self.package, self.version, self.options)
        self.terminal.result(Report(stacks=(stack,)))
        assert stack.forecast
        if not stack.complete:
            self._ask_to_go_on("The forecast is incomplete")
        return self._bump(next(iter(targets.values())).new, stack.forecast)

    def _baseline_has_the_release(self) -> bool:
        """Some languages name a generated package's version only in a preview."""
        baseline = prove(preview_stack(self.session, self.options))
        used = {target.new for target in baseline.evidence.mapping.targets.values()}
        if {r.version for r in used if r.package == self.package} == {self.version}:
            return True
        chapter(self.terminal, "Baseline")
        stack = report_of(baseline)
        self.terminal.result(Report(stacks=(stack,)))
        if not stack.complete:
            self._ask_to_go_on("The preview fails before the bump")
        elif stack.findings and self.terminal.interactive and not self.yes:
            changes = count(len(stack.findings), "resource")
            question = f"{changes} would change even without this bump. Go on?"
            if not self.terminal.confirm(question, default=True):
                raise DeclinedError("You stopped before the bump", "Deploy those changes first.")
        return False

    def _ask_to_go_on(self, problem: str) -> None:
        """`--yes` consents to changes. It does not wave on a step that failed."""
        asking = self.terminal.interactive and not self.yes
        if not (asking and self.terminal.confirm(f"{problem}. Go on all the same?")):
            raise DeclinedError(f"{problem}, so no bump was made", f"Mend that. {self._resume}")

    def _bump(self, release: Release, forecast: Forecast) -> int | None:
        bump = bump_for(self.session, release)
        steps = [f"To move the program to {release}:"], *self._steps(bump)
        chapter(self.terminal, "Bump", *steps)
        if not (bump.command or bump.rewrites):
            return self._leave("Make the bump.")
        if not consent(self.terminal, self.yes, "Make this bump now?"):
            raise DeclinedError("The bump was not made", f"Make it yourself. {self._resume}")
        make_bump(self.session, bump)
        self.terminal.say("The bump is made. If you stop here, this command resumes.", "green")
        edits = [edit for edit in forecast.code_edits if edit.certain]
        if edits:
            return self._leave(f"Make the {count(len(edits), 'code edit')} from the forecast.")
        return self._leave(*bump.notes) if bump.notes else None

    def _steps(self, bump: Bump) -> Iterator[Line]:
        root = self.session.cli.project.folder
        if bump.command:
            where: Line = [" in ", Code(relpath(bump.folder, root))] if bump.folder != root else []
            yield ["  run ", Code(bump.command_line), *where]
        for rewrite in bump.rewrites:
            for line in dict.fromkeys(rewrite.lines):
                yield ["  in ", Code(relpath(rewrite.file, root)), ", set ", Code(line)]
        yield from ([f"  {note}"] for note in bump.notes)

    def _leave(self, *work: str) -> int:
        self.terminal.say()
        self.terminal.show([Page(["Next"], [*([line] for line in work), [self._resume]])])
        return 3
