"""Draws docs/wizard.svg from a real run of the wizard, on the real Cloudflare plugins.

Run `python -m scripts.wizard_picture` from the root, with `pulumi` on PATH.
"""

import io
import re
import tempfile
from contextlib import closing
from pathlib import Path

from rich.console import Console
from rich.padding import Padding
from rich.terminal_theme import MONOKAI
from rich.text import Text

from assistant.demo.sandbox import DnsSandbox
from tests.codemod.upgrading import python_project
from tests.support.places import ROOT, SDK_CACHE, real_cloudflare
from tests.support.wizard import screen, wizard

RELEASE = "cloudflare@6.17.0"
STACKS = ("dev", "prod")
WIDTH = 104


def record() -> str:
    real_cloudflare("6.17.0")  # Stop if it is missing, rather than draw a stand-in's run.
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(DnsSandbox(Path(folder), SDK_CACHE)) as sandbox,
    ):
        sandbox.use_plugin(real_cloudflare("5.49.1"), "5.49.1")
        python_project(sandbox, STACKS)
        with wizard(sandbox, RELEASE) as talk:
            talk.answer("Which stacks", " ".join(STACKS))
            talk.answer("make this bump now?", "y")
            for name in STACKS:
                talk.answer(f"Back up {name},", "y")
            talk.end(0)
        raw = talk.raw.replace(str(sandbox.home), "~/.pulumi")
        assert folder not in raw
        return raw


def draw(lines: list[str]) -> str:
    console = Console(record=True, width=WIDTH, file=io.StringIO())
    console.print(Text(f"$ assistant upgrade {RELEASE}\n", "bold"))
    for line in map(Text.from_ansi, lines):
        indent = len(line.plain) - len(line.plain.lstrip())
        console.print(Padding.indent(line[indent:], indent) if line.plain.strip() else "")
    svg = console.export_svg(title="assistant", theme=MONOKAI, unique_id="wizard")
    # The picture must not fetch a font when it is shown.
    return re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)


if __name__ == "__main__":
    (ROOT / "docs").mkdir(exist_ok=True)
    (ROOT / "docs" / "wizard.svg").write_text(draw(screen(record())), encoding="utf-8")
