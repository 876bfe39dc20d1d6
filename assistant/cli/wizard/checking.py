"""The wizard's second half, for one stack: the check, the repair, and the check after `up`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from os.path import relpath
from pathlib import Path

from assistant.cli.repairing import write_question
from assistant.cli.wizard.accepting import offer_to_accept
from assistant.cli.wizard.dialogue import Dialogue
from assistant.cli.wizard.groups import left_out_by_user
from assistant.cli.wizard.pages import (
    brief_plan_page,
    check_page,
    deployment_page,
    side_effects_page,
    without_repeats,
)
from assistant.cli.wizard.preparing import Preparation
from assistant.cli.wizard.summary import StackOutcome, Status
from assistant.codemod.diffs import place_after
from assistant.codemod.result import Codemod
from assistant.files.settings import FILE_NAME as SETTINGS_FILE
from assistant.fleet.render import pages_of
from assistant.model.deploy_verdict import HARMFUL_DELETE
from assistant.model.errors import InputError
from assistant.model.plan import Plan
from assistant.model.report import Finding, Report, StackReport, stored_urn
from assistant.model.urn import PROVIDER_PREFIX, name_of
from assistant.program.source import source_of
from assistant.project.deployments import (
    awaits_deployment,
    check_deployment,
    has_deployed,
    remember,
    stack_key,
)
from assistant.project.journal import Journal
from assistant.reports.causes import is_doubtful
from assistant.reports.findings import stack_page
from assistant.reports.outline import Page
from assistant.reports.repairs import plan_page
from assistant.upgrade import transaction
from assistant.upgrade.check import report_of
from assistant.upgrade.options import Options
from assistant.upgrade.previewed import blocker, preview_stack
from assistant.upgrade.rehearsal import Proof, prove
from assistant.upgrade.repair import make_plan
from assistant.upgrade.session import Session


@dataclass
class Checker:
    """Checks and repairs one stack at a time, or checks it after its deployment."""

    dialogue: Dialogue
    options: Options
    journal: Journal
    preparation: Preparation | None
    _cautions: set[str] = field(default_factory=set)

    def run(self, session: Session) -> StackOutcome:
        is_deployed = has_deployed(self.journal, session)
        proof = prove(preview_stack(session, self.options))
        report = report_of(proof)
        repairs = bool(proof.selection.repairs) and not blocker(proof.stack)
        if repairs:
            self.dialogue.brief(check_page(report), [stack_page(report)])
        else:
            self.dialogue.show(stack_page(report))
        self._require_the_releases(proof)
        is_upgrading = bool(report.upgrades or repairs) or awaits_deployment(session)
        if is_upgrading and not is_deployed:
            self.journal.note_upgrades(report.upgrades)
            remember(self.journal, session)
            self.journal.update()
        if repairs:
            return self._repaired(proof, check_page(report))
        report = self._with_accepted(session, report)
        fine = Status.FINE if is_upgrading or report.findings else Status.CURRENT
        outcome = self._outcome(proof, report, fine, Status.FAILED)
        return self._after_deployment(session) if is_deployed and not outcome.code else outcome

    def _repaired(self, proof: Proof, shown: Page) -> StackOutcome:
        session, plan = proof.stack.session, self._agreed(proof)
        if plan is None:
            return StackOutcome(session.cli.stack, Status.DECLINED, 1)
        (report,) = transaction.apply(session, plan, lambda _: True).report.stacks
        self.dialogue.show(without_repeats(check_page(report), shown))
        return self._outcome(
            proof, self._with_accepted(session, report), Status.REPAIRED, Status.PARTIAL
        )

    def _with_accepted(self, session: Session, report: StackReport) -> StackReport:
        folder = session.cli.project.folder
        if not (self.dialogue.asking and self.journal.record.stacks and report.verdict().blocking):
            return offer_to_accept(self.dialogue, folder, report)
        with self.journal.changing([folder / SETTINGS_FILE]):
            return offer_to_accept(self.dialogue, folder, report)

    def _after_deployment(self, session: Session) -> StackOutcome:
        check = check_deployment(self.journal, session, self.options)
        self.dialogue.show(deployment_page(check))
        if check.drift and (check.drift.findings or check.drift.errors):
            self.dialogue.show(*pages_of(Report(stacks=(check.drift,))))
        question = f"Finish the upgrade of {check.stack} all the same?"
        if check.exit_code and not (self.dialogue.asking and self.dialogue.agrees(question)):
            return StackOutcome(check.stack, Status.DIFFERENT, check.exit_code)
        self.journal.note_checked(stack_key(session))
        return StackOutcome(check.stack, Status.FINISHED, 0)

    def _agreed(self, proof: Proof) -> Plan | None:
        """Show the plan and ask for consent. Returns the plan that the user chose, or None."""
        plan = make_plan(proof)
        while plan.repairs:
            self.dialogue.brief(brief_plan_page(plan, self._cautions), [plan_page(plan)])
            groups = {repair.cohort for repair in plan.repairs}
            choice = {"c": "choose which"} if len(groups) > 1 else {}
            reply = self.dialogue.answer(write_question(plan), **choice)
            if reply != "c":
                return plan if reply == "y" else None
            kept = {repair.urn for repair in plan.repairs}
            kept -= {*left_out_by_user(self.dialogue.terminal, plan)}
            left_out = [repair.urn for repair in proof.selection.repairs if repair.urn not in kept]
            plan = make_plan(prove(proof.stack, left_out))
        self.dialogue.show(plan_page(plan))
        return None

    def _outcome(
        self, proof: Proof, report: StackReport, safe: Status, failed: Status
    ) -> StackOutcome:
        """Sum up a stack's report. `safe` is its status for exit 0, and `failed` for exit 1."""
        code = report.verdict().exit_code
        if caused := list(self._side_effects(proof, report)):
            self.dialogue.show(side_effects_page(caused))
            code = code or 3
        status = {0: safe, 1: failed, 3: Status.UNDECIDED}[code]
        needs_edit = code == 3 and bool(caused or any(map(_is_real, report.verdict().blocking)))
        return StackOutcome(proof.stack.session.cli.stack, status, code, report.repair, needs_edit)

    def _side_effects(
        self, proof: Proof, report: StackReport
    ) -> Iterator[tuple[Finding, str | None]]:
        """Yield the changes that this run's code edits may have caused, with their lines."""
        steps = self.preparation.code if self.preparation else []
        written = [step.plan for step in steps if step.plan.written]
        if not (self.preparation and written):
            return
        session = proof.stack.session
        before_repair = {after: urn for urn, after in proof.evidence.repaired.items()}
        before = self.preparation.previews_before.get(session.cli.stack)
        earlier = {stored_urn(finding) for finding in before.findings} if before else set()
        for finding in report.findings:
            suspect = "program" in finding.causes or "output-changed" in finding.hazards
            # A provider loses the config that the new release lacks, and has a hazard of its own.
            is_provider = finding.type.startswith(PROVIDER_PREFIX)
            urn = before_repair.get(stored_urn(finding), stored_urn(finding))
            is_expected = is_provider or finding.accepted or _takes_a_place(finding, report)
            if suspect and not is_expected and urn not in earlier:
                entry = session.state.by_urn.get(urn)
                source = source_of(entry) if entry and entry.is_managed else None
                for plan in written:
                    source = source and _moved(plan, session.cli.project.folder, source)
                yield finding, source

    def _require_the_releases(self, proof: Proof) -> None:
        """Raise if the program does not run with the releases that were just installed.

        A bump can land in another environment than the one that Pulumi uses.
        """
        targets = proof.evidence.mapping.targets.values()
        for package, version in self.journal.versions.items() if self.preparation else ():
            used = {target.new.version for target in targets if target.new.package == package}
            if used and version not in used:
                raise InputError(
                    f"The program runs with {package} {', '.join(sorted(used))}, not {version}",
                    "Install the bump where Pulumi runs the program, then run this again.",
                )


def _takes_a_place(finding: Finding, report: StackReport) -> bool:
    """True for the create of one of the resources that a deleted one was split into."""
    split = (name_of(one.urn) for one in report.findings if HARMFUL_DELETE in one.hazards)
    return finding.op == "create" and name_of(finding.urn).startswith(tuple(split))


def _moved(plan: Codemod, project: Path, source: str) -> str:
    """Where the edits moved a `file:line` of this project. The plan may be another project's."""
    file, _, line = source.rpartition(":")
    in_plan = Path(relpath(project / file, plan.folder)).as_posix()
    return f"{file}:{place_after(plan, f'{in_plan}:{line}').rpartition(':')[2]}"


def _is_real(finding: Finding) -> bool:
    """True if a finding would still stop a deployment once its false changes are repaired."""
    return is_doubtful(finding) or "output-changed" in finding.hazards
