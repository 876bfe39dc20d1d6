"""`assistant upgrade`: baseline, forecast, bump, check and repair, as a conversation."""

from dataclasses import dataclass
from pathlib import Path

from assistant.cli.cohorts import left_out_by_user
from assistant.cli.preparing import Preparation, chapter
from assistant.cli.repairing import consent, exit_code, finish_interrupted, write_question
from assistant.cli.terminal import Terminal
from assistant.engine.cli import StackHandle, open_stack, open_workspace, stack_names
from assistant.model.errors import DeclinedError, InputError, StackNotFoundError
from assistant.model.plan import Plan
from assistant.model.report import DEFAULT_FAIL_ON, Report
from assistant.program.project import Project
from assistant.reports.outline import Page
from assistant.reports.repairs import plan_page
from assistant.workflows import transaction
from assistant.workflows.check import report_of
from assistant.workflows.options import Options
from assistant.workflows.previewed import blocker, preview_stack
from assistant.workflows.rehearsal import Proof, prove
from assistant.workflows.repair import make_plan
from assistant.workflows.session import Session, open_session


@dataclass(frozen=True)
class Wizard:
    terminal: Terminal
    options: Options
    yes: bool = False
    backup_dir: Path | None = None
    release: tuple[str, str] | None = None
    """The provider and version to move to. None looks for a bump that was already made."""

    @property
    def asking(self) -> bool:
        return self.terminal.interactive and not self.yes

    def run(self, folder: Path, stack: str | None) -> int:
        handle = self._choose_stack(folder, stack)
        with open_session(handle, self.terminal.progress, self.backup_dir) as session:
            if report := finish_interrupted(self.terminal, session, self.yes):
                self.terminal.result(report)
                return _code(report)
            if self.release is None:
                return _code(self._check_and_repair(session))
            preparation = Preparation(self.terminal, session, self.options, self.yes, *self.release)
            if preparation.is_done():
                self.terminal.say("The program already has {} {}.".format(*self.release))
                return _code(self._check_and_repair(session))
            if (code := preparation.run()) is not None:
                return code
        # What a session has learnt about the project is stale after the bump.
        with open_session(handle, self.terminal.progress, self.backup_dir) as session:
            return _code(self._check_and_repair(session))

    def _choose_stack(self, folder: Path, stack: str | None) -> StackHandle:
        if stack or not self.asking:
            return open_stack(folder, stack)
        workspace = open_workspace(Project.find(folder).folder)
        names, selected = stack_names(workspace)
        if not names:
            raise StackNotFoundError(
                "The project has no stack", "Create one with `pulumi stack init`."
            )
        if len(names) == 1:
            return StackHandle(names[0], workspace)
        default = selected if selected in names else None
        return StackHandle(self.terminal.choose("Which stack?", names, default), workspace)

    def _check_and_repair(self, session: Session) -> Report:
        chapter(self.terminal, "Check")
        proof = prove(preview_stack(session, self.options))
        diagnosis = Report(stacks=(report_of(proof),))
        self.terminal.result(diagnosis)
        self._require_the_release(proof)
        if blocker(proof.stack) or not proof.selection.repairs:
            self._end_without_repair(diagnosis)
            return diagnosis
        chapter(self.terminal, "Repair")
        plan = make_plan(proof)
        if self.asking and (left_out := left_out_by_user(self.terminal, plan)):
            plan = make_plan(prove(proof.stack, left_out))
            if not plan.repairs:
                self._show_plan(plan)
                raise DeclinedError("Nothing is left to repair")
        report = transaction.apply(session, plan, self._confirm).report
        self.terminal.say()
        self.terminal.result(report)
        return report

    def _require_the_release(self, proof: Proof) -> None:
        """A bump can land in another environment than the one that runs the program."""
        if self.release is None:
            return
        package, version = self.release
        targets = proof.evidence.mapping.targets.values()
        used = {target.new.version for target in targets if target.new.package == package}
        if used and version not in used:
            raise InputError(
                f"The program runs with {package} {', '.join(sorted(used))}, not {version}",
                "Install the bump where Pulumi runs the program, then run this again.",
            )

    def _show_plan(self, plan: Plan) -> None:
        self.terminal.say()
        self.terminal.show([plan_page(plan)])

    def _confirm(self, plan: Plan) -> bool:
        self._show_plan(plan)
        return consent(self.terminal, self.yes, write_question(plan))

    def _end_without_repair(self, diagnosis: Report) -> None:
        step = {
            0: "There is nothing to repair. Run `pulumi up` when you are ready.",
            1: "Mend the error above, then run `assistant upgrade` again.",
            3: "No repair is needed, or none is safe. Follow the advice above before `pulumi up`.",
        }[diagnosis.exit_code()]
        lines = [[step]]
        if not self.release and diagnosis.complete and not diagnosis.stacks[0].upgrades:
            lines.append(["No bump was found. Start one: `assistant upgrade PROVIDER@VERSION`."])
        self.terminal.say()
        self.terminal.show([Page(["Next"], lines)])


def _code(report: Report) -> int:
    return exit_code(report, DEFAULT_FAIL_ON, explicit=False)
