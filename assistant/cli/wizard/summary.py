"""The wizard's last page: how each stack was left, and what to do next."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

from assistant.model.errors import AssistantError
from assistant.model.report import RepairSummary
from assistant.model.shell import command_line
from assistant.project.journal import Record
from assistant.reports.outline import Code, Entry, Line, Page, Section, listing


class Status(Enum):
    """How the wizard left a stack. Each value is what the summary prints."""

    REPAIRED = "repaired and verified"
    FINE = "nothing to repair"
    CURRENT = "nothing to repair or to deploy"
    FINISHED = "deployed and checked"
    DIFFERENT = "deployed, with the differences shown above"
    PARTIAL = "repaired in part, with an error"
    UNDECIDED = "has changes to decide on, shown above"
    FAILED = "not repaired, because of the error above"
    DECLINED = "not repaired, as you chose"
    UNCHECKED = "not checked, and not repaired"


@dataclass(frozen=True)
class StackOutcome:
    """How the wizard left one stack."""

    stack: str
    status: Status
    code: int
    repair: RepairSummary | None = None
    needs_edit: bool = False
    """Whether a change is left that no repair removes, but an edit to the program might."""


@dataclass(frozen=True)
class Resume:
    """The command that goes on with this upgrade."""

    releases: Sequence[str]
    flags: Sequence[str]

    def command(self, stacks: Sequence[str]) -> str:
        named = [word for name in stacks for word in ("-s", name)]
        return command_line(["assistant", "upgrade", *self.releases, *named, *self.flags])


def summary_page(
    outcomes: Sequence[StackOutcome],
    record: Record,
    resume: Resume,
    unlisted: AssistantError | None,
) -> Page:
    lines: list[Line] = [[Code(one.stack), f": {one.status.value}"] for one in outcomes]
    entries = list(_next_steps(outcomes, record, resume))
    if unlisted:
        entries.append(Entry([f"Other stacks may need this too. {unlisted.message}."]))
    if record.status == "finished":
        lines.append(["The upgrade is finished."])
    is_good = not any(one.code or one.status is Status.UNCHECKED for one in outcomes)
    sections = [Section("Next", entries, "good" if is_good else "warning")] if entries else []
    return Page(["== Summary =="], lines, sections)


def _next_steps(
    outcomes: Sequence[StackOutcome], record: Record, resume: Resume
) -> Iterator[Entry]:
    def having(*statuses: Status) -> list[str]:
        return [one.stack for one in outcomes if one.status in statuses]

    failed, undecided = having(Status.FAILED, Status.PARTIAL), having(Status.UNDECIDED)
    unready = having(
        Status.FAILED, Status.PARTIAL, Status.UNDECIDED, Status.DECLINED, Status.UNCHECKED
    )
    if unready:
        first: list[Line] = [["Fix the error above."]] * bool(failed)
        first += [
            ["Follow the advice under each change: edit the program, take its steps or accept it."]
        ] * bool(undecided)
        then: Line = ["Then run " if first else "To go on, run ", Code(resume.command(unready))]
        yield Entry(["Do not deploy the new code to ", *_all(unready), " yet."], [*first, then])
    if ready := having(Status.REPAIRED, Status.FINE):
        check: Line = ["Then run ", Code(resume.command(ready)), " to check outputs and drift."]
        yield Entry(["Run `pulumi up` on ", *_all(ready), "."], [check] * bool(record.stacks))
    if different := having(Status.DIFFERENT):
        how = "Fix what is shown above, or finish the upgrade as it is by answering at a terminal."
        yield Entry(["Look at ", *_all(different), "."], [[how]])
    if any(one.repair for one in outcomes):
        undo = "Until you deploy, `assistant upgrade --undo` undoes the upgrade."
        yield Entry([f"{undo} Deploying the old code undoes a repair too."])


def _all(stacks: Sequence[str]) -> Line:
    return listing(stacks, len(stacks))
