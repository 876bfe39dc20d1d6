"""A codemod's result: what is edited, and what is left for a person."""

from collections.abc import Sequence

from assistant.codemod.result import Codemod, CodeNote, Handover, Rename
from assistant.model.urn import short_type
from assistant.reports.outline import Code, Entry, Line, Page, Section, count, listing, printable


def diff_lines(codemod: Codemod) -> list[str]:
    """Safe to print. Tabs stay, and other control characters are spelt out."""
    lines = codemod.diff.replace("\r\n", "\n").split("\n")[:-1]
    return ["\t".join(map(printable, line.split("\t"))) for line in lines]


def codemod_page(codemod: Codemod, *, with_diff: bool = True) -> Page:
    sections = [
        Section("Left for you", _entries(codemod.left, most=None), "danger"),
        Section("Before you deploy", list(map(_handover_entry, codemod.handovers)), "danger"),
        Section("Renamed properties", list(map(_rename_entry, codemod.renames))),
        Section("Warnings", _entries(codemod.warnings, most=6), "warning"),
    ]
    if with_diff and codemod.diff:
        lines = [[Code(line.expandtabs(4))] for line in diff_lines(codemod)]
        sections.append(Section("Diff", [Entry(lines[0], lines[1:])]))
    summary: list[Line] = [[headline(codemod)]]
    if codemod.stacks:
        summary.append(["The edits use the state of ", *listing(codemod.stacks), "."])
    return Page(
        ["Code edits for ", Code(f"{codemod.provider} {codemod.version}")],
        [*summary, *after_writing(codemod)],
        [section for section in sections if section.entries],
        "warning" if codemod.exit_code() else "good",
    )


def headline(codemod: Codemod) -> str:
    left = f"{count(len(codemod.left), 'site')} left for you." if codemod.left else ""
    if not codemod.files and codemod.handovers and not left:
        return "The code is edited. State still needs the steps below."
    if not codemod.files:
        return f"No edit can be made. {left}" if left else "Nothing is left to edit."
    edits = f"{count(len(codemod.edited), 'site')} in {count(len(codemod.files), 'file')}"
    return f"{edits} {'edited' if codemod.written else 'to edit'}. {left}".strip()


def places_left(codemod: Codemod) -> list[Line]:
    """Where the sites that are left are, now that the edits have moved their lines."""
    places = [f"{note.file}:{note.line}" for note in codemod.left if note.file]
    return [["What is left is now at ", *listing(places, len(places)), "."]] * bool(places)


def after_writing(codemod: Codemod) -> list[Line]:
    if not codemod.written:
        return []
    lines = places_left(codemod)
    if codemod.backup:
        lines.append(["The old text of uncommitted files is in ", Code(codemod.backup), "."])
    lines.append(
        ["Next: bump the package if you have not, then run `assistant repair` on each stack."]
    )
    if stacks := [handover.stack for handover in codemod.handovers]:
        until = ' until you have followed the steps under "Before you deploy".'
        lines.append(["Do not deploy ", *listing(stacks, len(stacks)), until])
    return lines


def _handover_entry(handover: Handover) -> Entry:
    steps: list[Line] = [[f"{number}. {step}"] for number, step in enumerate(handover.steps, 1)]
    return Entry([Code(handover.stack), f": {handover.reason}"], steps)


def _rename_entry(rename: Rename) -> Entry:
    verb = " is now " if rename.confirmed else " may now be "
    title: Line = [Code(short_type(rename.type)), ": ", Code(rename.path), verb, Code(rename.to)]
    title = [*title, f", {rename.how}"] if rename.how else title
    how = " To accept it, use --save-recipe FILE, remove its `draft`, and pass --recipes FILE."
    return Entry(title, [[f"Evidence: {rename.evidence}.{how * (not rename.confirmed)}"]])


def _entries(notes: Sequence[CodeNote], most: int | None) -> list[Entry]:
    """Groups notes that have the same reason, and lists their places."""
    places: dict[tuple[str, str], list[str]] = {}
    for note in notes:
        found = places.setdefault((note.reason, note.advice), [])
        found += [f"{note.file}:{note.line}"] if note.file else []
    entries = []
    for (reason, advice), found in places.items():
        details: list[Line] = [listing(found, most or len(found))] if found else []
        members = found if most and len(found) > most + 1 else ()
        entries.append(Entry([reason], [*details, *([[advice]] if advice else [])], members))
    return entries
