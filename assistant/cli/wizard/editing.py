"""The wizard's step that edits the program, once for all the stacks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import Final

from assistant.cli.commands.codemod import show_codemod
from assistant.cli.wizard.dialogue import Dialogue
from assistant.cli.wizard.stacks import Stacks
from assistant.codemod.page import codemod_page, places_left
from assistant.codemod.planning import StateEvidence, planned
from assistant.codemod.renames import save_recipes
from assistant.codemod.result import Codemod, CodeNote, Rename
from assistant.codemod.type_checks import new_errors, type_errors
from assistant.codemod.writing import apply_codemod
from assistant.model.errors import AssistantError, PlanError
from assistant.model.report import StackReport
from assistant.model.urn import short_type
from assistant.program.project import Project
from assistant.program.source import file_and_line
from assistant.project.journal import Journal
from assistant.reports.outline import Page
from assistant.upgrade.deployed import open_sources
from assistant.upgrade.options import Options

_LONGEST_DIFF_SHOWN: Final = 30


@dataclass
class CodeStep:
    """The code edits for one package: planned and shown first, and written with the bump."""

    dialogue: Dialogue
    plan: Codemod
    replan: Callable[[], Codemod]
    project: Project
    accepted: Sequence[Rename] = ()
    """Renames that the user agreed to, and that no read of the cloud confirmed."""
    written: Codemod | None = None
    """The result of `write`, whose sites have their lines in the new text."""

    @classmethod
    def planned(
        cls,
        dialogue: Dialogue,
        stacks: Stacks,
        package: str,
        version: str,
        options: Options,
        evidence: StateEvidence,
        forecasts: Sequence[StackReport] = (),
    ) -> "CodeStep":
        """Plans the edits, asks about each suggested rename, and shows the result."""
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
        accepted: list[Rename] = []
        replan = partial(
            planned,
            stacks.project,
            readable,
            package,
            version,
            options,
            progress,
            evidence,
            accepted,
        )
        try:
            plan = replan()
            accepted += _accepted(dialogue, plan.renames)
            plan = replan() if accepted else plan
            by_hand = _forecast_edits(forecasts, plan, only="pin")
        except AssistantError as error:
            plan = Codemod(provider=package, version=version)
            by_hand = _forecast_edits(forecasts, plan)
            warnings.append(CodeNote(reason=f"The program cannot be edited: {error.message}"))
        left = tuple(dict.fromkeys([*plan.left, *by_hand]))
        plan = plan.model_copy(update={"left": left, "warnings": (*warnings, *plan.warnings)})
        if plan.diff.count("\n") > _LONGEST_DIFF_SHOWN:
            dialogue.show(codemod_page(plan, with_diff=False))
            dialogue.on_request(partial(show_codemod, dialogue.terminal, plan))
        elif plan.files or plan.left or plan.handovers or (forecasts and plan.warnings):
            dialogue.terminal.say()
            show_codemod(dialogue.terminal, plan)
        return cls(dialogue, plan, replan, stacks.project, accepted)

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
        self.written, self.plan = done, done.model_copy(update={"left": self.plan.left})
        for line in places_left(done):
            self.dialogue.show(Page(line))
        # A repair confirms a plain rename by itself. It needs a recipe for any other.
        if self.accepted or any(one.confirmed and one.conversion for one in done.renames):
            self._save_answers(done)

    def _save_answers(self, done: Codemod) -> None:
        stem = f"{done.provider}-{done.version}-renames"
        names = (f"{stem}{f'-{number}' * (number > 1)}.yaml" for number in count(1))
        file = next(one for name in names if not (one := self.project.folder / name).exists())
        save_recipes(done, file)
        self.dialogue.terminal.say(
            f"The renames are saved in {file.name}. "
            "Pass it as --recipes for other stacks and projects."
        )


def saved_answers(journal: Journal) -> list[Path]:
    """The recipe files that the wizard wrote for this upgrade, in this run or an earlier one."""
    folders = [journal.project.folder, *journal.together]
    patterns = [f"{name}-{version}-renames*.yaml" for name, version in journal.versions.items()]
    return [file for one in folders for pattern in patterns for file in sorted(one.glob(pattern))]


@contextmanager
def type_checked(steps: Sequence[CodeStep]) -> Iterator[None]:
    """Around the edits and the bump: runs the project's own type checker before and after.

    Each new error at a site that was not named is shown, and added to what is left.
    """
    last = steps[-1] if steps else None
    before = type_errors(last.project) if last else None
    yield
    if last is None or before is None:
        return
    last.dialogue.terminal.progress("Running the type checker")
    written = [step.written or step.plan for step in steps]
    if found := tuple(new_errors(before, type_errors(last.project) or (), written)):
        errors = Codemod(provider=last.plan.provider, version=last.plan.version, left=found)
        last.dialogue.show(codemod_page(errors))
        last.plan = last.plan.model_copy(update={"left": (*last.plan.left, *found)})


def _accepted(dialogue: Dialogue, renames: Sequence[Rename]) -> Iterator[Rename]:
    """Ask about each unconfirmed rename, and yield those accepted. `--yes` accepts none."""
    for rename in (one for one in renames if dialogue.asking and not one.confirmed):
        kind = short_type(rename.type)
        dialogue.terminal.say(
            f"{kind} has no `{rename.path}` any more. Evidence: {rename.evidence}."
        )
        how = rename.how or "with the same value"
        if dialogue.agrees(f"Write `{rename.to}` for `{rename.path}`, {how}?"):
            yield rename.model_copy(update={"confirmed": True})


def _edits(plan: Codemod) -> list[tuple[str | None, str]]:
    return [(note.file, note.reason) for note in plan.edited]


def _forecast_edits(
    forecasts: Sequence[StackReport], plan: Codemod, only: str = ""
) -> Iterator[CodeNote]:
    """The edits that the forecast found and the plan does not make, once for each site.

    A `pin` keeps a default that changed. Some of those show only in the new plugin's diff.
    """
    values: dict[tuple[str | None, str], dict[str, None]] = {}
    edits = (edit for stack in forecasts if stack.forecast for edit in stack.forecast.code_edits)
    for edit in edits:
        for site in edit.sites if edit.certain and only in ("", edit.kind) else ():
            if (site.urn, edit.path) not in plan._supplied:
                found = values.setdefault((site.source, edit.summary), {})
                found.update(dict.fromkeys([site.value] if site.value else []))
    for (source, summary), found in values.items():
        file, line = file_and_line(source)
        advice = f"State has {' or '.join(found)}." if found else ""
        yield CodeNote(file=file, line=line, reason=summary, advice=advice)
