"""Draws docs/wizard.svg from a real run of the wizard, on a real Vault server.

It keeps the lines that the transcripts in docs/wizard.md show.
From the root: .venv/bin/python scripts/with_bridge.py .venv/bin/python -m scripts.wizard_picture
"""

import io
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

from tests.support.places import ROOT
from tests.support.transcripts import GAP, blocks, entries, line_pattern
from tests.support.vault import vault_server
from tests.support.vault_wizard import deployed_example, upgrade_in_the_wizard

WIDTH = 114


def record() -> tuple[list[str], list[str]]:
    with vault_server() as vault, tempfile.TemporaryDirectory() as folder:
        return upgrade_in_the_wizard(deployed_example(Path(folder), vault))


def abridged(lines: list[str], transcript: str) -> Iterator[Text]:
    """The command and those lines of its run that the transcript shows, with their colours."""
    ((command, shown),) = entries(transcript)
    yield Text(f"$ {command}", "bold")
    printed = map(Text.from_ansi, lines)
    for wanted in shown.splitlines():
        if wanted == GAP:
            yield Text(GAP, "dim")
        else:
            pattern = re.compile(line_pattern(wanted))
            yield next(line for line in printed if pattern.fullmatch(line.plain.rstrip()))


def draw(before_up: list[str], after_up: list[str]) -> str:
    before, after = blocks(ROOT / "docs" / "wizard.md", "console")
    deployment = [Text("$ pulumi up", "bold"), Text(GAP, "dim")]
    console = Console(record=True, width=WIDTH, file=io.StringIO())
    for line in [*abridged(before_up, before), *deployment, *abridged(after_up, after)]:
        console.print(line)
    svg = console.export_svg(title="assistant", theme=MONOKAI, unique_id="wizard")
    # The picture must not fetch a font when it is shown.
    return re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)


if __name__ == "__main__":
    (ROOT / "docs" / "wizard.svg").write_text(draw(*record()), encoding="utf-8")
