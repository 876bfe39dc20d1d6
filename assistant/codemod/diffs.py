"""A file's edits as a unified diff that shows no secret."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher

from assistant.codemod.result import Codemod, Hunk
from assistant.codemod.sources import Sources

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_CONFIG_KEY = re.compile(r"\s*[\"']?[\w-]+:[\w:-]+[\"']?:(?=\s)")
_LONGEST_SEARCHED = 200
"""A hunk up to this many lines is searched for lines that stay. The search is cubic."""


def changed_lines(before: str, after: str, touched: Iterable[Hunk]) -> list[Hunk]:
    """Narrows the lines that patches touched to those that differ."""
    old, new = _LINE.findall(before), _LINE.findall(after)
    return [inner for hunk in touched for inner in _narrowed(old, new, hunk, _LONGEST_SEARCHED)]


def diff_of(
    path: str, after: str, hunks: Sequence[Hunk], sources: Sources, redacted: Callable[[str], str]
) -> str:
    is_config = path in sources.settings
    before = sources.settings[path] if is_config else sources.program[path]
    # Whole texts are redacted, since a secret may span lines of which the diff shows only some.
    old, new = (_LINE.findall(redacted(text)) for text in (before, after))
    if (len(old), len(new)) != tuple(len(_LINE.findall(text)) for text in (before, after)):
        hunks = _narrowed(old, new, Hunk(0, len(old), 0, len(new)), len(old) + len(new))
    # The lines around an edit may be config, which state does not know to be secret.
    has_config = is_config or (path.endswith(("yaml", "yml")) and "config" in before)
    around = 0 if has_config else 3
    groups: list[list[Hunk]] = []
    for hunk in hunks:
        if not groups or hunk.start - groups[-1][-1].end > 2 * around:
            groups.append([])
        groups[-1].append(hunk)
    lines = [f"--- a/{path}\n", f"+++ b/{path}\n"]
    for group in groups:
        first, last = group[0], group[-1]
        above, below = min(around, first.start), min(around, len(old) - last.end)
        was = _range(first.start - above, last.end + below)
        lines.append(f"@@ -{was} +{_range(first.new_start - above, last.new_end + below)} @@\n")
        position = first.start - above
        for hunk in group:
            lines += _shown(" ", old[position : hunk.start], masked=is_config)
            lines += _shown("-", old[hunk.start : hunk.end], masked=is_config)
            lines += _shown("+", new[hunk.new_start : hunk.new_end], masked=is_config)
            position = hunk.end
        lines += _shown(" ", old[position : position + below], masked=is_config)
    return "".join(lines)


def place_after(plan: Codemod, place: str) -> str:
    """Where the edits move a `file:line`."""
    file, _, number = place.rpartition(":")
    hunks = next((change.moved_lines for change in plan._changes if change.path == file), ())
    line = int(number)
    if not (count := bisect_right(hunks, line - 1, key=lambda hunk: hunk.start)):
        return place
    hunk = hunks[count - 1]
    if line > hunk.end:
        return f"{file}:{line + hunk.new_end - hunk.end}"
    return f"{file}:{min(hunk.new_start + line - hunk.start, max(hunk.new_end, 1))}"


def _narrowed(old: Sequence[str], new: Sequence[str], hunk: Hunk, longest: int) -> list[Hunk]:
    before, after = old[hunk.start : hunk.end], new[hunk.new_start : hunk.new_end]
    at, new_at = hunk.start, hunk.new_start
    if max(len(before), len(after)) > longest:
        return [Hunk(at, at + len(before), new_at, new_at + len(after))]
    return [
        Hunk(at + start, at + end, new_at + new_start, new_at + new_end)
        for kind, start, end, new_start, new_end in SequenceMatcher(
            None, before, after, autojunk=False
        ).get_opcodes()
        if kind != "equal"
    ]


def _range(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"


def _shown(sign: str, lines: Sequence[str], *, masked: bool) -> Iterator[str]:
    for line in lines:
        if masked:
            key = _CONFIG_KEY.match(line)
            yield f"{sign}{key[0] if key else ''} [value]\n"
        elif line.endswith(("\n", "\r")):
            yield sign + line
        else:
            yield f"{sign}{line}\n\\ No newline at end of file\n"
