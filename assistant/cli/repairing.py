"""Shows a repair, asks for consent and writes it. `repair` and the wizard share this."""

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from assistant.cli.fleet import Fleet
from assistant.cli.terminal import Terminal
from assistant.fleet.render import pages_of
from assistant.model.errors import DeclinedError
from assistant.model.plan import Plan
from assistant.model.report import Report, StackReport
from assistant.reports.outline import count
from assistant.upgrade import transaction
from assistant.upgrade.options import Options
from assistant.upgrade.recipe_draft import RecipeDraft
from assistant.upgrade.repair import planned
from assistant.upgrade.session import Session


@dataclass
class Repairer:
    """Runs `assistant repair` on each chosen stack. Each is backed up and verified separately."""

    terminal: Terminal
    fleet: Fleet
    options: Options
    yes: bool
    writing: bool
    saved: Plan | None = None
    plans: list[Plan] = field(default_factory=list)

    def run(self, backup_dir: Path | None) -> Report:
        if self.fleet.many and self.writing and not self.terminal.interactive:
            # Refuse now, and not after every stack is planned.
            consent(self.terminal, self.yes, "")
        asking = self.writing and not self.yes
        return self.fleet.run(self.terminal, self._repair, backup_dir, asking=asking)

    def save_recipe(self, path: Path, backup_dir: Path | None) -> Report:
        """Save the repairs as a recipe file, and report what `--recipes-only` makes of it."""
        draft = RecipeDraft(self.options)
        report = self.fleet.run(self.terminal, draft.learn, backup_dir)
        if self.fleet.interrupted or not draft.save(path):
            self.terminal.say(f"No recipe was written to {path}.")
            return report
        if draft.drafts:
            self.terminal.say(
                f"{path} holds {count(len(draft.drafts), 'draft')}, guessed from the two schemas. "
                "None is applied until you check it and remove its `draft: true`.",
                "yellow",
            )
        if not draft.has_repairs:
            return report
        self.terminal.say(f"Wrote {path}. Testing a repair with that file alone.")
        return self.fleet.run(self.terminal, partial(draft.prove, path), backup_dir)

    def _repair(self, session: Session) -> StackReport:
        if self.writing:
            with self.fleet.writing():
                if finished := finish_interrupted(self.terminal, session, self.yes):
                    return finished.stacks[0]
        plan = self.saved or planned(session, self.options)
        self.plans.append(plan)
        with self.fleet.writing():
            report = write_after_consent(
                self.terminal, session, plan, self.yes, writing=self.writing
            )
        return report.stacks[0]


def write_after_consent(
    terminal: Terminal, session: Session, plan: Plan, yes: bool, *, writing: bool = True
) -> Report:
    """Show the plan, ask, and write it. Without `writing`, only return the plan's report."""
    if not writing:
        transaction.require_own_plan(session, plan)
        return plan.as_report()
    return transaction.apply(session, plan, partial(_show_and_ask, terminal, yes)).report


def _show_and_ask(terminal: Terminal, yes: bool, plan: Plan) -> bool:
    pages = pages_of(plan.as_report())
    if yes:  # Nobody has to decide, so the only verdict to print is the one after the write.
        pages = [replace(page, closing=()) for page in pages]
    terminal.show(pages, aside=terminal.format != "text")
    terminal.say()
    return consent(terminal, yes, write_question(plan))


def write_question(plan: Plan) -> str:
    resources = count(len(plan.repairs), "resource")
    return f"Back up {plan.identity.stack}, then write this repair of {resources} to its state?"


def consent(terminal: Terminal, yes: bool, question: str) -> bool:
    """Ask the question, unless `--yes` answered it. Raises DeclinedError if nobody can be asked."""
    if not yes and not terminal.interactive:
        raise DeclinedError(
            "There is no terminal to ask for confirmation", "Pass --yes to give it."
        )
    return yes or terminal.confirm(question)


def finish_interrupted(terminal: Terminal, session: Session, yes: bool) -> Report | None:
    """Offer to finish or undo a repair that was written and never verified."""
    backup = transaction.unverified(session)
    if backup is None:
        return None
    if not yes and not terminal.interactive:
        transaction.require_settled(session)
    terminal.say(f"The repair {backup.id} was written, but is unverified.", "yellow")
    choices = ["finish", "undo", "leave"]
    choice = "finish" if yes else terminal.choose("Verify it now, or undo it?", choices, "finish")
    if choice == "finish":
        return transaction.finish(session).report
    if choice == "leave":
        transaction.require_settled(session)
    transaction.roll_back(session, backup.id, lambda _: True)
    raise DeclinedError("The unverified repair was undone, as you chose", state_changed=True)
