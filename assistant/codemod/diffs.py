"""A file's edits as a unified diff that shows no secret."""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher

from assistant.codemod.result import Codemod
from assistant.codemod.sources import Sources

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_CONFIG_KEY = re.compile(r"\s*[\"']?[\w-]+:[\w:-]+[\"']?:(?=\s)")


def diff_of(path: str, after: str, sources: Sources, redacted: Callable[[str], str]) -> str:
    is_config = path in sources.settings
    before = sources.settings[path] if is_config else sources.program[path]
    # Whole texts are redacted, since a secret may span lines of which the diff shows only some.
    old, new = (_LINE.findall(redacted(text)) for text in (before, after))
    # The lines around an edit may be config, which state does not know to be secret.
    has_config = is_config or (path.endswith(("yaml", "yml")) and "config" in before)
    lines = [f"--- a/{path}\n", f"+++ b/{path}\n"]
    # `unified_diff` takes common lines for junk in a long file, and then shows unedited ones.
    for hunk in SequenceMatcher(None, old, new, False).get_grouped_opcodes(0 if has_config else 3):
        ranges = _range(hunk[0][1], hunk[-1][2]), _range(hunk[0][3], hunk[-1][4])
        lines.append("@@ -{} +{} @@\n".format(*ranges))
        for kind, start, end, new_start, new_end in hunk:
            lines += _shown(" " if kind == "equal" else "-", old[start:end], masked=is_config)
            if kind != "equal":
                lines += _shown("+", new[new_start:new_end], masked=is_config)
    return "".join(lines)


def place_after(plan: Codemod, place: str) -> str:
    """Where the edits move a `file:line`."""
    file, _, number = place.rpartition(":")
    index = int(number) - 1
    for change in (change for change in plan._changes if change.path == file):
        matcher = SequenceMatcher(
            None, change.before.splitlines(), change.after.splitlines(), False
        )
        for _, start, end, new_start, new_end in matcher.get_opcodes():
            if start <= index < end:
                return f"{file}:{min(new_start + index - start + 1, max(new_end, 1))}"
    return place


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
