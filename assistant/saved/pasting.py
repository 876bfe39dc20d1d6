"""Removes what terminals, CI logs and Markdown add to the CLI's output."""

import re
from typing import Final

from assistant.model.events import plain_text

_ESCAPE = re.compile(
    r"(?:\x1b|␛|\^\[|\\u001b|\\x1b|\\033)\[[0-9;?]*[A-Za-z]"  # Colours and cursor moves.
    r"|\x1b[\]_][^\x07\x1b\n]*(?:\x07|\x1b\\)"  # Links, and Buildkite's timestamps.
    r"|\x1b[78=>]|[\x07\x08\x1a\ufeff\u200b]"
)
_LINE_END = re.compile(r"\r{0,2}\n|\r")
_TIME: Final = r"(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?"
_LOG_PREFIX = re.compile(
    r"(?:[^\t]{1,200}\t[^\t]{1,200}\t)?"  # The job and the step, from `gh run view --log`.
    rf"(?:\[{_TIME}\]|{_TIME}(?: \d\d[OE]\+?)?)(?: |$)"
    r"|\w[\w.-]{0,60} +\|(?: |$)"  # A service of Docker Compose.
)
_LABEL = re.compile(r"##\[(?:error|warning|group|debug)\]| ?std(?:out|err): ")
_QUOTE = re.compile(r">(?: |$)")
_FENCED = re.compile(
    r"^[ \t]*(```|~~~)[^\n`]*\n(.*?)(?:^[ \t]*\1[`~ \t]*$|\Z)", re.MULTILINE | re.DOTALL
)
_JSON = re.compile(r"\s*(?:\{|\[\s*[{\]])")
# A prompt with its command, or a warning of the CLI, copied along with the output.
_LEAD = re.compile(r"(?:\s*(?:[^\n{\[]{0,80}[$%>❯] [^\n]*pulumi |warning: )[^\n]*\n){1,20}")  # noqa: RUF001


def is_json(text: str) -> bool:
    """True if the text starts as a JSON object, or as an array of objects."""
    return _JSON.match(text) is not None


def as_printed(text: str) -> str:
    """Return the text as the CLI printed it, without colours, timestamps and quote marks."""
    text = _ESCAPE.sub("", plain_text(text))
    # A terminal draws its table again after a lone carriage return.
    lines = [_without_prefix(line.rstrip()) for line in _LINE_END.split(text.replace("\xa0", " "))]
    # The CLI itself starts a line with `>` only to mark a resource that it reads.
    if 2 * sum(bool(_QUOTE.match(line)) for line in lines) > sum(map(bool, lines)):
        lines = [line[2:] if _QUOTE.match(line) else line for line in lines]
    return "\n".join(lines)


def _without_prefix(line: str) -> str:
    for pattern in (_LOG_PREFIX, _LABEL):
        if prefix := pattern.match(line):
            line = line[prefix.end() :]
    return line


def code_blocks(text: str) -> list[str]:
    """Return the content of each fenced block of Markdown."""
    return [block[2] for block in _FENCED.finditer(text)]


def json_in(text: str, having: re.Pattern[str]) -> str | None:
    """The JSON in Markdown's code blocks or after a shell prompt. Lines keep their numbers.

    Of several code blocks, only those that match `having` count.
    """
    blocks = list(_FENCED.finditer(text))
    kept, end = [], 0
    for block in blocks:
        if len(blocks) == 1 or (is_json(block[2]) and having.search(block[2])):
            kept += ["\n" * text.count("\n", end, block.start(2)), block[2]]
            end = block.end(2)
    text = "".join(kept) or text
    if lead := _LEAD.match(text):
        text = "\n" * lead[0].count("\n") + text[lead.end() :]
    return text if is_json(text) else None
