"""The wizard's one list of code edits, for all the stacks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Final

from assistant.cli.commands.codemod import show_codemod
from assistant.cli.wizard.dialogue import Dialogue
from assistant.cli.wizard.stacks import Stacks
from assistant.codemod.page import codemod_page, places_left
from assistant.codemod.planning import Evidence, planned
from assistant.codemod.result import Codemod, CodeNote
from assistant.codemod.writing import apply_codemod
from assistant.model.errors import AssistantError, PlanError
from assistant.model.report import StackReport
from assistant.program.source import file_and_line
from assistant.reports.outline import Page
from assistant.upgrade.deployed import open_sources
from assistant.upgrade.options import Options

_LONGEST_DIFF_SHOWN: Final = 30


@dataclass
class CodeStep:
    dialogue: Dialogue
    plan: Codemod
    replan: Callable[[], Codemod]

    @classmethod
    def planned(
        cls,
        dialogue: Dialogue,
        stacks: Stacks,
        package: str,
        version: str,
        options: Options,
        evidence: Evidence,
        forecasts: Sequence[StackReport] = (),
    ) -> "CodeStep":
        """Shows the edits, if there is anything to say."""
        readable, warnings = list(stacks.chosen), []
        for stack in stacks.others:
            try:
                with open_sources(stack) as sources:
                    evidence.add(sources, package, version, options)
            except AssistantError as error:
                reason = f"No edit rests on the state of {stack.name}: {error.message}"
                warnings.append(CodeNote(reason=reason))
            else:
                readable.append(stack)
        progress = dialogue.terminal.progress
        replan = partial(
            planned, stacks.project, readable, package, version, options, progress, evidence
        )
        try:
            plan, by_hand = replan(), _forecast_edits(forecasts, only="pin")
        except AssistantError as error:
            plan, by_hand = Codemod(provider=package, version=version), _forecast_edits(forecasts)
            warnings.append(CodeNote(reason=f"The program cannot be edited: {error.message}"))
        left = tuple(dict.fromkeys([*plan.left, *by_hand]))
        plan = plan.model_copy(update={"left": left, "warnings": (*warnings, *plan.warnings)})
        if plan.diff.count("\n") > _LONGEST_DIFF_SHOWN:
            dialogue.show(codemod_page(plan, with_diff=False))
            dialogue.on_request(partial(show_codemod, dialogue.terminal, plan))
        elif plan.files or plan.left or (forecasts and plan.warnings):
            dialogue.terminal.say()
            show_codemod(dialogue.terminal, plan)
        return cls(dialogue, plan, replan)

    def write(self, backup_dir: Path | None) -> None:
        apply = partial(apply_codemod, confirm=lambda _: True, backup_dir=backup_dir)
        try:
            done = apply(self.plan)
        except PlanError:
            # The bump of a YAML program rewrites the file that the edits are for.
            again = self.replan()
            if _edits(again) != _edits(self.plan):
                raise
            done = apply(again)
        self.plan = done.model_copy(update={"left": self.plan.left})
        for line in places_left(done):
            self.dialogue.show(Page(line))
        if done.backup:
            self.dialogue.terminal.say(f"The old text of uncommitted files is in {done.backup}.")


def _edits(plan: Codemod) -> list[tuple[str | None, str]]:
    return [(note.file, note.reason) for note in plan.edited]


def _forecast_edits(forecasts: Sequence[StackReport], only: str = "") -> Iterator[CodeNote]:
    """A pin keeps a default that changed. Only the plugins show those, so no codemod has them."""
    edits = (edit for stack in forecasts if stack.forecast for edit in stack.forecast.code_edits)
    for edit in edits:
        for site in edit.sites if edit.certain and only in ("", edit.kind) else ():
            file, line = file_and_line(site.source)
            yield CodeNote(
                file=file,
                line=line,
                reason=edit.summary,
                advice=f"State has {site.value}." if site.value else "",
            )
