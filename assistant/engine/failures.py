"""Turns what the CLI and the engine print into one clear error."""

import re
from collections.abc import Sequence

from assistant.model.errors import (
    AssistantError,
    CliError,
    EngineError,
    PluginError,
    PreviewError,
    ProgramError,
    SecretsError,
    StackLockedError,
    StackNotFoundError,
)
from assistant.model.failures import Failure, FailureKind, most_telling, unknown_config_key
from assistant.model.preview import Preview
from assistant.model.redaction import Redactor
from assistant.model.shell import quoted
from assistant.model.urn import PROVIDER_PREFIX, name_of

_PASSPHRASE = "Set PULUMI_CONFIG_PASSPHRASE or PULUMI_CONFIG_PASSPHRASE_FILE to the stack's own."
_KNOWN: Sequence[tuple[str, type[AssistantError], str, str]] = (
    (
        r"no stack named '([^']*)'",
        StackNotFoundError,
        "There is no stack named '{0}'",
        "List them with `pulumi stack ls`.",
    ),
    (r"incorrect passphrase", SecretsError, "The passphrase is wrong", _PASSPHRASE),
    (r"passphrase must be set", SecretsError, "No passphrase is set", _PASSPHRASE),
    (
        r"stack is currently locked|\[409\]",
        StackLockedError,
        "Another update holds the stack's lock",
        "Wait for it to end, then run this again.",
    ),
    (
        r"PULUMI_ACCESS_TOKEN must be set",
        EngineError,
        "Pulumi is not logged in to a backend",
        "Run `pulumi login`, or set PULUMI_BACKEND_URL.",
    ),
    (
        r"\[401\]|invalid access token|requires logging in",
        EngineError,
        "The backend does not accept the access token, which may have expired",
        "Run `pulumi login`, or set PULUMI_ACCESS_TOKEN.",
    ),
    (
        r"newer than what this version of the Pulumi CLI|is too new|not supported by this version",
        CliError,
        "This Pulumi CLI is too old for the stack's state",
        "Upgrade the CLI.",
    ),
    (
        r"no resource plugin 'pulumi-resource-([\w-]+)' found(?:[^\n]*? version v?([\w.+-]*\w))?"
        r"|(?:install|download)[^\n]{0,40}plugin:? '?(?:pulumi-resource-)?"
        r"([a-z][\w-]*?)(?:'[^\n]*?version '?v?|-v?)(\d[\w.+-]*\w)",
        PluginError,
        "The plugin {0} is not installed, and could not be downloaded",
        "Run `pulumi plugin install resource {0}`.",
    ),
)
_FRAME = re.compile(r'File "([^"]+)", line (\d+)')
_LIBRARY = re.compile(r"site-packages|/lib/python|\\Lib\\|^<")
# TypeScript and C#, Go, and Java.
_COMPILER_ERROR = re.compile(
    r"\berror [A-Z]{2}\d+:|\.go:\d+:\d+: |\.java:(?:\d+: error|\[\d+,\d+\])"
)
_MOST_COMPILER_LINES = 200
_LONGEST = 600
_MOST_ERRORS = 3


class UnknownConfigError(PluginError):
    """The stack's config holds a key that the provider does not have."""


def _recognised(text: str) -> AssistantError | None:
    for pattern, kind, message, advice in _KNOWN:
        if match := re.search(pattern, text):
            subject = " ".join(filter(None, match.groups()))
            return kind(message.format(subject), advice.format(subject))
    return None


def command_error(action: str, stderr: str, redactor: Redactor) -> AssistantError:
    lines = [line.strip() for line in stderr.splitlines() if line.strip()]
    first = next((index for index, line in enumerate(lines) if line.startswith("error:")), 0)
    detail = redactor.message(" ".join(lines[first:]).removeprefix("error: "))[:_LONGEST]
    return _recognised(stderr) or EngineError(
        f"Pulumi could not {action}: {detail or 'it gave no reason'}"
    )


def preview_errors(preview: Preview, redactor: Redactor) -> list[AssistantError]:
    """Up to three errors. One about the whole run is preferred to those about one resource."""
    errors = [_preview_error(f, redactor) for f in most_telling(preview.failures).values()]
    specific = [error for error in errors if type(error) is not PreviewError]
    return list({error.message: error for error in specific or errors}.values())[:_MOST_ERRORS]


def incomplete_because(preview: Preview, redactor: Redactor) -> str:
    errors = preview_errors(preview, redactor)
    return errors[0].message if errors else "It did not reach every resource"


def _preview_error(failure: Failure, redactor: Redactor) -> AssistantError:
    if recognised := _recognised(failure.message):
        return recognised
    if key := unknown_config_key(failure.message):
        key = redactor.text(key)
        return UnknownConfigError(
            f"The provider does not have the config key `{key}`",
            f"Run `pulumi config rm {quoted(key)}`. If the new release has moved that "
            "setting to resources, set it on those that need it.",
        )
    advice = "Run `pulumi preview` for the full text."
    if f"::{PROVIDER_PREFIX}" in failure.urn:
        return PluginError(
            f"The provider {name_of(failure.urn)} could not be configured: "
            + redactor.message(failure.message, failure.urn)[:_LONGEST],
            "Give it the credentials and config that it needs.",
        )
    if failure.kind in (FailureKind.PROGRAM, FailureKind.AFTERMATH):
        return ProgramError(_exception_summary(failure, redactor), advice)
    subject = f" at {name_of(failure.urn)}" if failure.urn else ""
    detail = redactor.message(failure.message, failure.urn)[:_LONGEST]
    return PreviewError(f"The preview failed{subject}: {detail}", advice)


def _exception_summary(failure: Failure, redactor: Redactor) -> str:
    """The exception and its place. The traceback's source lines could hold a literal secret."""
    text = failure.message
    own_frames = [frame for frame in _FRAME.findall(text) if not _LIBRARY.search(frame[0])]
    where = " at {}:{}".format(*own_frames[-1]) if own_frames else ""
    lines = [line for line in text.splitlines() if line.strip()]
    if compiled := _compiler_errors(lines):
        shown = (_compiler_line(line, redactor) for line in compiled)
        return "\n".join(["The program does not compile:", *shown])
    raised = [line for line in lines if re.match(r"[\w.]*(Error|Exception)\b", line)]
    # Python ends with the exception. Compilers and the YAML host begin with the first error.
    last = raised[-1] if raised and own_frames else (raised or lines or ["no message"])[0]
    said = redactor.message(last, failure.urn)[:_LONGEST]
    return f"The program failed{redactor.text(where)}: {said}"


def _compiler_errors(lines: Sequence[str]) -> list[str]:
    """The compiler's errors, each with the indented lines that explain it, but no stack trace."""
    found, inside = [], False
    for line in lines:
        goes_on = inside and line[0].isspace() and not line.lstrip().startswith("at ")
        inside = goes_on or _COMPILER_ERROR.search(line) is not None
        found += [line] * inside
    more = len(found) - _MOST_COMPILER_LINES
    return found[:_MOST_COMPILER_LINES] + [f"and {more} more lines"] * (more > 0)


def _compiler_line(line: str, redactor: Redactor) -> str:
    """Keeps the place and the error's number, and filters the rest, which may quote the source."""
    match = _COMPILER_ERROR.search(line)
    start = match.end() if match else 0
    return f"{redactor.text(line[:start]).strip()} {redactor.message(line[start:])[:_LONGEST]}"
