"""Sorts a preview's errors into kinds, by the words of the engine and the language hosts.

Providers' own phrases are data: see `error_phrase.py`.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from assistant.model.urn import STACK_TYPE, Urn


class FailureKind(Enum):
    """What kind of error a preview printed, as far as its wording tells."""

    OTHER = auto()
    UNKNOWN_TYPE = auto()
    UNKNOWN_CONFIG = auto()
    REJECTED_INPUTS = auto()
    LOST_PLUGIN = auto()
    """The engine lost its connection to the plugin, and nothing says why."""
    CRASH = auto()
    PROGRAM = auto()
    AFTERMATH = auto()
    """The program failed only because the engine had already stopped on another error."""


@dataclass(frozen=True, slots=True)
class Failure:
    """One error that a preview printed. Its text may quote secrets."""

    urn: str
    message: str = field(repr=False)
    kind: FailureKind = FailureKind.OTHER


_CONFIG_KEY = re.compile(
    r"`([\w-]+:[\w.:-]+)` is not a valid configuration key"
    r"|Invalid or unknown key\. Check `pulumi config get ([\w-]+:[\w.:-]+)`"
)
_CHECK_FAILURE = re.compile(r"(\S+:\S+) resource '([^\n]+?)'(?: has a problem|: property )")
_KINDS = {
    FailureKind.AFTERMATH: r"resource monitor (?:shut down|has terminated|is terminating)",
    FailureKind.PROGRAM: r"unhandled exception|Traceback \(most",
    FailureKind.UNKNOWN_CONFIG: _CONFIG_KEY.pattern,
    FailureKind.UNKNOWN_TYPE: r"(?:unrecognized|unknown) resource (?:type|token)"
    r"|Resource type '[^']*' not found",
    FailureKind.LOST_PLUGIN: r"error reading from server|transport is closing|exited prematurely"
    r"|transport: [Ee]rror while dialing",
    FailureKind.REJECTED_INPUTS: _CHECK_FAILURE.pattern,
}
_PANIC = re.compile(r"^\s*((?:panic|fatal error): [^\r\n]*)", re.MULTILINE)
_EXITED = re.compile(r"[Pp]rogram exited with non-zero exit code")


def failure_of(urn: str, message: str) -> Failure:
    """Classify an error message by its wording."""
    kinds = (kind for kind, pattern in _KINDS.items() if re.search(pattern, message))
    return Failure(urn, message, next(kinds, FailureKind.OTHER))


def unknown_config_key(message: str) -> str | None:
    """Return the config key, such as `cloudflare:accountId`, that this error calls unknown."""
    match = _CONFIG_KEY.search(message)
    return (match[1] or match[2]) if match else None


def explained(
    failures: Sequence[Failure], printed: Sequence[str], urns: Iterable[str], *, silent: bool
) -> tuple[Failure, ...]:
    """Fill in what the errors lack, such as their resource or a crash's message, from other output.

    `printed` is what the program and the plugins wrote to standard error. `silent` says that the
    preview failed without reporting an error. Errors that only follow from another are dropped.
    """
    exited = all(_EXITED.search(failure.message) for failure in failures)
    if (silent and printed) or (failures and exited):
        # The YAML host and compilers report on standard error, and the engine adds little.
        return (Failure("", "\n".join(printed) or failures[0].message, FailureKind.PROGRAM),)
    causes = [failure for failure in failures if failure.kind is not FailureKind.AFTERMATH]
    panic = _PANIC.search("\n".join([*printed, *(failure.message for failure in failures)]))
    by_name = {(urn.type, urn.name): str(urn) for urn in map(Urn.parse, urns if causes else ())}

    def completed(failure: Failure) -> Failure:
        if panic and failure.kind is FailureKind.LOST_PLUGIN:
            return Failure(failure.urn, f"the provider crashed: {panic[1]}", FailureKind.CRASH)
        named = _CHECK_FAILURE.match(failure.message)
        if named and not is_about_a_resource(failure):
            # A component's failure has no URN, and names it in its text.
            return replace(failure, urn=by_name.get((named[1], named[2]), failure.urn))
        return failure

    return tuple(map(completed, causes or failures))


def is_about_a_resource(failure: Failure) -> bool:
    """True if the error names a resource or a provider, and not the stack or nothing."""
    try:
        return Urn.parse(failure.urn).type != STACK_TYPE
    except ValueError:
        return False


def most_telling(failures: Iterable[Failure]) -> dict[str, Failure]:
    """The most informative failure of each resource, and under "" that of the run as a whole.

    One fault makes the engine print many errors. Its own message comes after the provider's log
    lines, so the last one of a known kind is chosen.
    """
    found: dict[str, Failure] = {}
    for failure in failures:
        subject = failure.urn if is_about_a_resource(failure) else ""
        earlier = found.get(subject)
        says_more = failure.kind is not FailureKind.OTHER
        if earlier is None or says_more or (subject and earlier.kind is FailureKind.OTHER):
            found[subject] = failure
    return found
