"""Splits the CLI's text into its parts: table rows, resource diffs, diagnostics and the summary.

Any part may be missing or cut, so each line is recognised by its own form.
"""

import re
from dataclasses import dataclass, field
from typing import Final

from assistant.model.urn import STACK_TYPE, is_default_provider

_TYPE: Final = r"[A-Za-z][\w./-]*+(?::[\w./-]++)++"
_URN: Final = r"urn:pulumi:[^:]*+::[^:]*+::\S+?::"
_DIFF_OPS: Final = (
    "same|create|update|delete|replace|read|refresh|discard|import|remove-pending-replace"
    "|(?:create|read|import)-replacement|(?:delete|discard)-replaced"
)
_DIFF_HEADER = re.compile(
    rf"[\s+~<>=-]*+({_URN}.*|{_TYPE}): \(({_DIFF_OPS})(?:\[retain\])?\)(?: +(\S{{1,8}}))?"
)
_DETAIL = re.compile(r"[\s+~-]*+\[(id|urn|provider)(?:=|: )(.*)\]")
_DIAGNOSTICS_HEADER = re.compile(rf"\s*+(?:({_TYPE}) \((.*)\)|({_URN}.*)):")
_SEVERITY = re.compile(r"\s*+(error|Error|warning|info|debug): ?")
_CLOSING = re.compile(r"\s*error: (?:preview|update|refresh) failed\.?")
_HEADING = re.compile(
    r"\s*+(Previewing (?:update|refresh|destroy|import)|Updating|Refreshing|Destroying|Importing)"
    r"(?: \(([^()]*)\)| of stack '([^']*)')?:?"
)
_SECTION = re.compile(
    r"\s*+(?:(Diagnostics|Outputs|Resources|Changes|Policies|Policy Violations):"
    r"|Duration: \d\w*|\W{0,3}Do you want to perform this .*)"
)
# The tree's lines are not ASCII, and some consoles garble them.
_ROW = re.compile(
    r"\s*+(\+-|\+\+|--|>>|<<|=>|[-+~<>=*])?(?:\s|[^\x00-\x7f]|[|`?]-*)*+"
    rf"({_URN}|{_TYPE} +)(\S.*)"
)
_STATUS = re.compile(
    r" (?:\*\*)?(creat|updat|delet|replac|refresh|discard|import|read|runn|fail)(?:e|ed|ing)?"
    r"(?: original| (?:for )?replacement| failed)?(?:\*\*)?(?:\[retain\])?(?: \([\d.]+s\))?\.{0,3}"
    r"(?=$|  | \[| \d+ [a-z]| (?:error|warning|debug)\b)"
)
_ROW_OPS: Final = {
    **dict.fromkeys(("+-", "++", "--", ">>", "<<", "=>"), "replace"),
    "+": "create",
    "-": "delete",
    "~": "update",
    ">": "read",
    "<": "discard",
    "=": "import",
}
_STATUS_OPS: Final = {"creat": "create", "updat": "update", "delet": "delete", "replac": "replace"}
_ROW_DIFF = re.compile(r"\[diff: ([^\]]*)")
_ROW_ERROR = re.compile(r"\berror: .*")
_COUNTED_ERRORS = re.compile(r"(?:  |; )\d+ errors?\b|failed\*\*")
_COUNT = re.compile(r"\b(\d{1,9}) (?:to )?(create|update|replace|delete|unchanged|errored)d?\b")
_SUMMARY_LINE = re.compile(r"[\s+~<>=-]*+\d{1,9} [a-z]")
_FENCE = re.compile(r"\s*+(?:```|~~~)")
_LONGEST_HEADER: Final = 2000


@dataclass(frozen=True, slots=True)
class Label:
    """How the text names a resource: by its URN, or by a shortened type and its name."""

    type: str = ""
    name: str = ""
    urn: str = ""


@dataclass(frozen=True, slots=True)
class TableRow:
    """One resource in the CLI's table of steps."""

    label: Label
    op: str
    changed: tuple[str, ...]
    """The top-level properties in its `[diff: ...]`."""
    failed: bool
    error: str
    """The first line of an error, which a log without a terminal prints in the row."""


@dataclass
class Diff:
    """One resource in the output of `--diff`, or of `details`."""

    type: str
    op: str
    """Empty if the line that names the step is cut off."""
    details: dict[str, str] = field(default_factory=dict)
    """Its `id`, `urn` and `provider`."""
    protected: bool = False
    indent: int = 0
    """The indentation of its details, and of its `--outputs:--` line."""
    lines: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)

    @property
    def is_pulumis_own(self) -> bool:
        """True for the stack itself or a default provider.

        Their `--outputs:--` line is indented as the stack's is, so it starts the stack's outputs.
        """
        urn = self.details.get("urn", "")
        return self.type == STACK_TYPE or f"::{STACK_TYPE}::" in urn or is_default_provider(urn)


@dataclass
class Message:
    """One diagnostic, or one line that a program or a plugin printed."""

    label: Label | None
    severity: str
    """Empty for what a program or a plugin printed."""
    lines: list[str]
    indent: int = 0


@dataclass
class Transcript:
    """The parts of the CLI's text."""

    headings: list[str] = field(default_factory=list)
    """The first line of each run, such as `Previewing update`."""
    stack: str = ""
    rows: list[TableRow] = field(default_factory=list)
    diffs: list[Diff] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    stack_outputs: list[list[str]] = field(default_factory=list)
    summary: dict[str, int] = field(default_factory=dict)
    """The counts by step under `Resources:`. If an update follows, the preview's are kept."""
    has_prompt: bool = False
    """True if `up` asked to go on. The diffs are then its `details`, which show fewer lines."""


def split(text: str) -> Transcript:
    """Split the CLI's text into its parts."""
    reader = _Reader()
    for line in text.split("\n"):
        reader.add(line)
    return reader.found


class _Reader:
    """Takes the text line by line, and sorts each into `found`."""

    def __init__(self) -> None:
        self.found = Transcript()
        self._is_summary_final = False
        self._leave()

    def _leave(self, section: str = "") -> None:
        """Ends the part that was being read."""
        self._section = section
        self._diff: Diff | None = None
        self._label: Label | None = None
        self._message: Message | None = None
        self._lines: list[str] | None = None
        """Where property lines go."""

    def add(self, line: str) -> None:
        if not self._is_inside_a_value(line) and (fence := _FENCE.match(line)):
            # People start the text on the fence's own line, where the language belongs.
            self._leave()
            line = line[fence.end() :] if ":" in line else ""
        if len(line) <= _LONGEST_HEADER and (self._add_heading(line) or self._add_to_diff(line)):
            return
        if self._add_message(line):
            return
        if self._lines is not None:
            self._lines.append(line)
        elif self._section == "Resources" and _SUMMARY_LINE.match(line):
            if not self._is_summary_final:
                self.found.summary |= {op: int(number) for number, op in _COUNT.findall(line)}
        elif self._label is None and (row := _row(line[:_LONGEST_HEADER])):
            self.found.rows.append(row)
        elif line.strip():
            self.found.messages.append(Message(self._label, "", [line.strip()]))

    def _is_inside_a_value(self, line: str) -> bool:
        """Whether the line is indented as a property is, whatever it says."""
        depth = self._diff.indent if self._diff else 4
        return self._lines is not None and 0 < depth <= _indent(line)

    def _add_heading(self, line: str) -> bool:
        """Start a new part if the line is a heading. True if it was."""
        if heading := _HEADING.fullmatch(line):
            self._leave()
            self.found.headings.append(heading[1])
            self._is_summary_final = bool(self.found.summary)
            self.found.stack = (heading[2] or heading[3] or self.found.stack).rpartition("/")[2]
        elif self._is_inside_a_value(line) and (self._diff or line.strip() != "Resources:"):
            return False
        elif section := _SECTION.fullmatch(line):
            self._leave(section[1] or "")
            self.found.has_prompt |= "Do you want" in line
            if section[1] == "Resources" and not self._is_summary_final:
                self.found.summary = {}  # In a terminal, the CLI draws it again as it counts.
            elif section[1] == "Outputs":
                self._start_stack_outputs()
        elif header := _DIAGNOSTICS_HEADER.fullmatch(line):
            self._leave(self._section)
            self._label = Label(*(part or "" for part in header.groups()))
        else:
            return False
        return True

    def _start_stack_outputs(self) -> None:
        self._lines = []
        self.found.stack_outputs.append(self._lines)

    def _start_diff(self, diff: Diff) -> Diff:
        self._leave()
        self._diff, self._lines = diff, diff.lines
        self.found.diffs.append(diff)
        return diff

    def _add_to_diff(self, line: str) -> bool:
        """Take a line that starts a resource's diff, or gives its ID or URN. True if it was one."""
        diff = self._diff
        if header := _DIFF_HEADER.fullmatch(line):
            diff = self._start_diff(Diff(header[1], header[2], protected=header[3] == "🔒"))
            diff.indent = header.start(1) + 2
            if header[1].startswith("urn:"):
                diff.details["urn"] = header[1]
        elif detail := _DETAIL.fullmatch(line):
            if diff is None or detail[1] in diff.details:
                diff = self._start_diff(Diff("", ""))
            diff.details[detail[1]] = detail[2]
            diff.indent = line.index("[")
        elif line.strip() == "--outputs:--":
            self._message = None
            # The stack's outputs come last, with no header, and are indented least.
            if diff and not diff.is_pulumis_own and 0 < diff.indent <= _indent(line):
                self._lines = diff.outputs
            else:
                self._leave()
                self._start_stack_outputs()
        else:
            return False
        return True

    def _add_message(self, line: str) -> bool:
        """Take a line that starts or continues a diagnostic. True if it was one."""
        message = self._message
        if (severity := _SEVERITY.match(line)) and not self._is_inside_a_value(line):
            message = Message(self._label, severity[1].lower(), [line.strip()], _indent(line))
            self.found.messages.append(message)
            self._message = None if _CLOSING.fullmatch(line) else message
            self._lines = None
            return True
        if message is None:
            return False
        # A message goes on after an empty line only if its next line is indented.
        if not message.lines[-1] and line and _indent(line) < max(message.indent, 1):
            self._message = None
            return False
        if self._label is None and _row(line[:_LONGEST_HEADER]):
            self._message = None
            return False
        message.lines.append(line[min(message.indent, _indent(line)) :])
        return True


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _row(line: str) -> TableRow | None:
    """Parse a row of the table, or return None if the line is not one."""
    match = _ROW.fullmatch(line)
    if not match:
        return None
    sign, kind, rest = match[1], match[2].strip(), match[3]
    # A row with no sign is of an unchanged resource, unless the paste has lost the sign.
    is_unchanged = sign is None and line.startswith("    ")
    name, word = _name_and_status(rest, is_unchanged)
    if not (word or is_unchanged):
        return None  # A sentence, or an item of a list, that happens to start with a type.
    info = rest[len(name) :]
    marked, error = _ROW_DIFF.search(info), _ROW_ERROR.search(info)
    return TableRow(
        Label(urn=kind + name) if kind.startswith("urn:") else Label(kind, name),
        "refresh" if word == "refresh" else _ROW_OPS.get(sign) or _STATUS_OPS.get(word, "same"),
        tuple(filter(None, re.split(r"[-+~,]", marked[1]))) if marked else (),
        _COUNTED_ERRORS.search(info) is not None,
        error[0] if error else "",
    )


def _name_and_status(columns: str, is_unchanged: bool) -> tuple[str, str]:
    """The resource's name, and the stem of its status, such as `updat`.

    A table has two spaces or more between its columns. A log has one, and a name may hold spaces
    and words such as `update`. So there the status is the last such word before the details.
    """
    name = columns.partition("  ")[0]
    for status in reversed(list(_STATUS.finditer(columns))):
        before = columns[: status.start()]
        if before.rstrip() == name and before != name:
            return name, status[1]
        if name.startswith(before) and " [" not in before and ": " not in before:
            if not (is_unchanged and status[1] in _STATUS_OPS):
                return before, status[1]
    return name, ""
