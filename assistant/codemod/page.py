"""A codemod's result: what is edited, and what is left for a person."""

from collections.abc import Sequence

from assistant.codemod.result import Codemod, CodeNote
from assistant.reports.outline import Code, Entry, Line, Page, Section, count, listing, printable


def diff_lines(codemod: Codemod) -> list[str]:
    """Safe to print. Tabs stay, and other control characters are spelt out."""
    lines = codemod.diff.replace("\r\n", "\n").split("\n")[:-1]
    return ["\t".join(map(printable, line.split("\t"))) for line in lines]


def codemod_page(codemod: Codemod, *, with_diff: bool = True) -> Page:
    sections = [
        Section("Left for you", _entries(codemod.left, most=None), "danger"),
        Section("Warnings", _entries(codemod.warnings, most=6), "warning"),
    ]
    if with_diff and codemod.diff:
        lines = [[Code(line.expandtabs(4))] for line in diff_lines(codemod)]
        sections.append(Section("Diff", [Entry(lines[0], lines[1:])]))
    summary: list[Line] = [[headline(codemod)]]
    if codemod.stacks:
        summary.append(["It rests on the state of ", *listing(codemod.stacks), "."])
    return Page(
        ["Code edits for ", Code(f"{codemod.provider} {codemod.version}")],
        [*summary, *after_writing(codemod)],
        [section for section in sections if section.entries],
        "warning" if codemod.exit_code() else "good",
    )


def headline(codemod: Codemod) -> str:
    left = f"{count(len(codemod.left), 'site')} left for you." if codemod.left else ""
    if not codemod.files:
        return f"No edit can be made. {left}" if left else "Nothing is left to edit."
    edits = f"{count(len(codemod.edited), 'site')} in {count(len(codemod.files), 'file')}"
    return f"{edits} {'edited' if codemod.written else 'to edit'}. {left}".strip()


def places_left(codemod: Codemod) -> list[Line]:
    """For after the writing, which moves lines."""
    places = [f"{note.file}:{note.line}" for note in codemod.left if note.file]
    return [["What is left is now at ", *listing(places, len(places)), "."]] * bool(places)


def after_writing(codemod: Codemod) -> list[Line]:
    if not codemod.written:
        return []
    lines = places_left(codemod)
    if codemod.backup:
        lines.append(["The old text of uncommitted files is in ", Code(codemod.backup), "."])
    return [
        *lines,
        ["Next: bump the package if you have not, then run `assistant repair` on each stack."],
    ]


def _entries(notes: Sequence[CodeNote], most: int | None) -> list[Entry]:
    """One for each reason, with its places."""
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
