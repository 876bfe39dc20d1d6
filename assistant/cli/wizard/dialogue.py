"""How the wizard shows a step and asks about it: one screen, with details on request."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from assistant.cli.repairing import consent
from assistant.cli.terminal import Terminal
from assistant.reports.outline import Line, Page


@dataclass
class Dialogue:
    """Shows the wizard's pages and asks its questions, or takes `--yes` for the answer."""

    terminal: Terminal
    yes: bool = False
    detailed: bool = False
    _withheld: list[Callable[[], None]] = field(default_factory=list)

    @property
    def asking(self) -> bool:
        """True if there is a person to ask, who has not passed `--yes`."""
        return self.terminal.interactive and not self.yes

    def chapter(self, title: str, *lines: Line) -> None:
        self.show(Page([f"== {title} =="], lines))

    def show(self, *pages: Page) -> None:
        self.terminal.say()
        self.terminal.show(pages)

    def brief(self, short: Page, whole: Sequence[Page]) -> None:
        """Show the short page now, and the whole ones if the user asks for details."""
        self.show(short)
        self.on_request(lambda: self.show(*whole))

    def on_request(self, show: Callable[[], None]) -> None:
        """Keep details for the next question to offer. `--details` shows them at once."""
        if self.detailed:
            show()
        else:
            self._withheld.append(show)

    def agrees(self, question: str, *, default: bool = False) -> bool:
        return self.answer(question, default="y" if default else "n") == "y"

    def answer(self, question: str, default: str = "n", **others: str) -> str:
        """Ask, and return `y`, `n` or a key of `others`. Raises DeclinedError with no terminal."""
        if not self.asking:
            consent(self.terminal, self.yes, question)
            return "y"
        while True:
            letters = ({"d": "details"} if self._withheld else {}) | others
            legend = ", ".join(f"{letter}: {meaning}" for letter, meaning in letters.items())
            text = f"{question} ({legend})" if legend else question
            reply = self.terminal.choose(text, ["y", "n", *letters], default)
            withheld, self._withheld = self._withheld, []
            if reply != "d":
                return reply
            for show in withheld:
                show()
