"""The errors that the library raises. None of them holds a secret."""

from typing import ClassVar


class AssistantError(Exception):
    """What failed, whether state changed, and what to do next."""

    kind: ClassVar[str] = "error"
    state_unknown: ClassVar[bool] = False
    """True if it is not known whether state changed, so that `state_changed` assumes it did."""

    def __init__(self, message: str, advice: str = "", *, state_changed: bool = False) -> None:
        super().__init__(message)
        self.message = message
        self.advice = advice
        self.state_changed = state_changed

    def __str__(self) -> str:
        state = state_sentence(self.state_changed, self.state_unknown)
        return " ".join(part for part in (sentence(self.message), state, self.advice) if part)


def state_sentence(changed: bool, unknown: bool) -> str:
    if unknown:
        return "State may have changed."
    return "State was changed." if changed else "State was not changed."


def sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


class InputError(AssistantError):
    """A file or an argument cannot be used."""

    kind = "input"


class EngineError(AssistantError):
    """A Pulumi command failed."""

    kind = "engine"


class CliError(EngineError):
    """The Pulumi CLI is missing, or too old for this state."""

    kind = "cli"


class StackNotFoundError(EngineError):
    """The project or the stack does not exist."""

    kind = "stack-not-found"


class SecretsError(EngineError):
    """The stack's secrets cannot be decrypted."""

    kind = "secrets"


class StackLockedError(EngineError):
    """Another update or repair holds the stack."""

    kind = "locked"


class PreviewError(EngineError):
    """The preview stopped for a reason that no state repair addresses."""

    kind = "preview"


class ProgramError(PreviewError):
    """The program raised an exception, or does not compile."""

    kind = "program"


class PluginError(AssistantError):
    """A provider plugin is missing, or cannot be started or configured."""

    kind = "plugin"


class PlanError(AssistantError):
    """A plan is for another stack, was edited, or no longer applies."""

    kind = "plan"


class StaleStateError(AssistantError):
    """State changed since the plan or the backup was made."""

    kind = "stale"


class PendingOperationsError(AssistantError):
    """An update is running or was interrupted. An import would erase its record."""

    kind = "pending-operations"


class BackupError(AssistantError):
    """A backup cannot be written or found."""

    kind = "backup"


class DeclinedError(AssistantError):
    """Consent was not given."""

    kind = "declined"


class VerificationError(AssistantError):
    """The written state did not behave as the plan predicted."""

    kind = "verification"


class UnconfirmedWriteError(VerificationError):
    """The backend did not say whether an import was written."""

    state_unknown = True


class UnverifiedRepairError(AssistantError):
    """An earlier repair was written and interrupted before its verification."""

    kind = "unverified"
