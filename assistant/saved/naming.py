"""Finds the URN of a resource that the text names only by its type and name."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from assistant.model.state import State
from assistant.model.urn import STACK_TYPE, Urn
from assistant.saved.transcript import Label, Transcript

_URN_IN_ERROR = re.compile(
    r"urn:pulumi:[^:\s]++::[^:\s]++::\S{1,1000}?::[^\n]{1,300}?(?=: |'s |[\"']|\s|$)"
)
_NAMED_IN_ERROR = re.compile(r"\b([\w-]{1,80}:[\w./-]{1,200}:\w{1,200}) resource '([^\n]{1,300}?)'")


class Names:
    """Looks up URNs among those that the text prints and that state holds.

    A resource that is in neither gets a made-up URN.
    """

    def __init__(self, transcript: Transcript, state: State | None) -> None:
        printed = list(_parsed(_printed_urns(transcript)))
        stored = list(_parsed(state.by_urn if state else ()))
        self._project, self._stack = _stack_of(transcript, printed, stored)
        self._by_label: dict[tuple[str, str], set[str]] = {}
        for urn in (*printed, *(u for u in stored if (u.project, u.stack) == self.stack)):
            self._by_label.setdefault((_shown_type(urn.type), urn.name), set()).add(str(urn))

    @property
    def stack(self) -> tuple[str, str]:
        """The project's name and the stack's, each empty if it is not known."""
        return self._project, self._stack

    def urn_of(self, label: Label) -> str:
        """Return the URN of the resource that the text names with this label."""
        if any(_parsed([label.urn])):
            return label.urn
        known = self._by_label.get((_shown_type(label.type), label.name), set())
        if len(known) == 1:
            return next(iter(known))
        return str(Urn(self._stack, self._project, (label.type,), label.name))

    def subject_of(self, message: str) -> str:
        """The URN of the resource that an error names, or an empty string."""
        if found := _URN_IN_ERROR.search(message):
            # A name may hold spaces, so a longer URN that is known is the better match.
            known = (urn for urns in self._by_label.values() for urn in urns)
            longer = [urn for urn in known if message.startswith(urn, found.start())]
            return max([found[0], *longer], key=len)
        named = _NAMED_IN_ERROR.search(message)
        return self.urn_of(Label(named[1], named[2])) if named else ""


def _shown_type(token: str) -> str:
    """Shorten a type as the CLI's table does: `aws:s3/bucket:Bucket` to `aws:s3:Bucket`."""
    package, _, rest = token.partition(":")
    module, _, name = rest.partition(":")
    folder, slash, file = module.rpartition("/")
    return f"{package}:{folder}:{name}" if slash and file.lower() == name.lower() else token


def _printed_urns(transcript: Transcript) -> Iterator[str]:
    yield from (diff.details.get("urn", "") for diff in transcript.diffs)
    yield from (row.label.urn for row in transcript.rows)
    for message in transcript.messages:
        if message.severity == "error":
            yield message.label.urn if message.label else ""
            yield from _URN_IN_ERROR.findall(message.lines[0])[:1]


def _parsed(urns: Iterable[str]) -> Iterator[Urn]:
    for urn in urns:
        with suppress(ValueError):
            yield Urn.parse(urn)


def _stack_of(transcript: Transcript, printed: list[Urn], stored: list[Urn]) -> tuple[str, str]:
    """Work out the names of the project and the stack, from the text or else from state."""
    if printed:
        return printed[0].project, printed[0].stack
    project, stack = (stored[0].project, stored[0].stack) if stored else ("", "")
    labels = [row.label for row in transcript.rows] + [m.label for m in transcript.messages]
    # The stack's own resource is named `PROJECT-STACK`.
    root = next((label.name for label in labels if label and label.type == STACK_TYPE), None)
    if root is None or root == f"{project}-{stack}":
        return project, transcript.stack or stack
    stack = transcript.stack or root.rpartition("-")[2]
    return root.removesuffix(f"-{stack}"), stack
