"""Reads the transcripts in the docs, and compares them with what a command printed."""

import re

GAP = "..."


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def entries(transcript):
    """Each command after a `$`, with the output that is shown for it."""
    parts = re.split(r"^\$ ", transcript, flags=re.MULTILINE)[1:]
    return [tuple(part.split("\n", 1)) for part in parts]


def line_pattern(shown):
    """`...` inside a line stands for any text."""
    return ".*".join(map(re.escape, shown.split(GAP)))


def assert_shows(printed, shown):
    """A line of `...` stands for any lines."""
    pattern = "".join(
        r"(?:.*\n)*?" if line == GAP else line_pattern(line) + "\n" for line in shown.splitlines()
    )
    lines = "".join(line.rstrip() + "\n" for line in printed.splitlines())
    assert re.fullmatch(pattern, lines), f"The page shows:\n{shown}\nIt printed:\n{printed}"
