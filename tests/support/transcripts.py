"""Reads the transcripts in the docs, and compares them with what a command printed."""

import re

GAP = "..."


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def entries(transcript):
    """Each command after a `$`, with the output that is shown for it."""
    parts = re.split(r"^\$ ", transcript, flags=re.MULTILINE)[1:]
    return [tuple(part.split("\n", 1)) for part in parts]


def assert_shows(printed, shown):
    """A line of `...` stands for any lines, and `...` inside a line for any text."""
    pattern = "".join(
        r"(?:.*\n)*?" if line == GAP else ".*".join(map(re.escape, line.split(GAP))) + "\n"
        for line in shown.splitlines()
    )
    lines = "".join(line.rstrip() + "\n" for line in printed.splitlines())
    assert re.fullmatch(pattern, lines), f"The page shows:\n{shown}\nIt printed:\n{printed}"
