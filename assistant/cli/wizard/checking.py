"""The wizard's second half, for one stack: the check and the repair."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from assistant.cli.repairing import write_question
from assistant.cli.wizard.accepting import offer_to_accept
from assistant.cli.wizard.cohorts import left_out_by_user
from assistant.cli.wizard.dialogue import Dialogue
from assistant.cli.wizard.pages import Outcome, brief_plan_page, check_page, side_effects_page
from assistant.cli.wizard.preparing import Preparation
from assistant.codemod.diffs import place_after
from assistant.model.errors import InputError
from assistant.model.plan import Plan
from assistant.model.report import Finding, StackReport, stored_urn
from assistant.model.urn import PROVIDER_PREFIX
from assistant.program.source import source_of
from assistant.reports.findings import stack_page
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
    dialogue: Dialogue
    options: Options
    preparation: Preparation | None
    upgrades: dict[str, str] = field(default_factory=dict)
    """The new version of each provider that a check found bumped."""
    _cautions: set[str] = field(default_factory=set)

    def run(self, session: Session) -> Outcome:
        proof = prove(preview_stack(session, self.options))
        report = report_of(proof)
        self.upgrades |= {upgrade.provider: upgrade.new for upgrade in report.upgrades}
        repairs = bool(proof.selection.repairs) and not blocker(proof.stack)
        if repairs:
            self.dialogue.brief(check_page(report), [stack_page(report)])
        else:
            self.dialogue.show(stack_page(report))
        self._require_the_release(proof)
        if not repairs:
            report = offer_to_accept(self.dialogue, session.cli.project.folder, report)
            status = {0: "fine", 1: "failed", 3: "undecided"}[report.verdict().exit_code]
            return self._outcome(proof, report, status)
        plan = self._agreed(proof)
        if plan is None:
            return Outcome(session.cli.stack, "declined", 1)
        (report,) = transaction.apply(session, plan, lambda _: True).report.stacks
        self.dialogue.show(check_page(report))
        report = offer_to_accept(self.dialogue, session.cli.project.folder, report)
        status = {0: "repaired", 1: "partial", 3: "undecided"}[report.verdict().exit_code]
        return self._outcome(proof, report, status)

    def _agreed(self, proof: Proof) -> Plan | None:
        plan = make_plan(proof)
        while plan.repairs:
            self.dialogue.brief(brief_plan_page(plan, self._cautions), [plan_page(plan)])
            cohorts = {repair.cohort for repair in plan.repairs}
            choice = {"c": "choose which"} if len(cohorts) > 1 else {}
            reply = self.dialogue.answer(write_question(plan), **choice)
            if reply != "c":
                return plan if reply == "y" else None
            kept = {repair.urn for repair in plan.repairs}
            kept -= {*left_out_by_user(self.dialogue.terminal, plan)}
            left_out = [repair.urn for repair in proof.selection.repairs if repair.urn not in kept]
            plan = make_plan(prove(proof.stack, left_out))
        self.dialogue.show(plan_page(plan))
        return None

    def _outcome(self, proof: Proof, report: StackReport, status: str) -> Outcome:
        session = proof.stack.session
        if caused := list(self._side_effects(proof, report)):
            self.dialogue.show(side_effects_page(caused))
            status = status if status == "failed" else "undecided"
        code = report.verdict().exit_code or (3 if caused else 0)
        return Outcome(session.cli.stack, status, code, report.repair)

    def _side_effects(
        self, proof: Proof, report: StackReport
    ) -> Iterator[tuple[Finding, str | None]]:
        """What this run's code edits may have changed, each with its place in the program."""
        code = self.preparation and self.preparation.code
        if not (self.preparation and code and code.plan.written):
            return
        session = proof.stack.session
        before_repair = {after: urn for urn, after in proof.evidence.repaired.items()}
        baseline = self.preparation.baselines.get(session.cli.stack)
        earlier = {stored_urn(finding) for finding in baseline.findings} if baseline else set()
        for finding in report.findings:
            suspect = "program" in finding.causes or "output-changed" in finding.hazards
            # A provider loses the config that the new release lacks, and has a hazard of its own.
            is_provider = finding.type.startswith(PROVIDER_PREFIX)
            urn = before_repair.get(stored_urn(finding), stored_urn(finding))
            if suspect and not is_provider and urn not in earlier:
                entry = session.state.by_urn.get(urn)
                source = source_of(entry) if entry and entry.is_managed else None
                yield finding, source and place_after(code.plan, source)

    def _require_the_release(self, proof: Proof) -> None:
        """A bump can land in another environment than the one that runs the program."""
        if self.preparation is None:
            return
        package, version = self.preparation.package, self.preparation.version
        targets = proof.evidence.mapping.targets.values()
        used = {target.new.version for target in targets if target.new.package == package}
        if used and version not in used:
            raise InputError(
                f"The program runs with {package} {', '.join(sorted(used))}, not {version}",
                "Install the bump where Pulumi runs the program, then run this again.",
            )
