"""Tell a Pulumi provider upgrade's false changes from real ones, and repair the false ones.

`__all__` is the public library. Nothing else in this package is.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from assistant._public import *

__all__ = [
    "AssistantError",
    "Backup",
    "BackupError",
    "Bisection",
    "CliError",
    "CodeEdit",
    "CodeNote",
    "Codemod",
    "DeclinedError",
    "DriftSummary",
    "Edit",
    "EngineError",
    "Finding",
    "Forecast",
    "Ignored",
    "InputError",
    "Noise",
    "PendingOperationsError",
    "Plan",
    "PlanError",
    "PluginError",
    "PreviewError",
    "Probe",
    "Problem",
    "ProgramError",
    "PropertyFinding",
    "Rebind",
    "Refusal",
    "Remedy",
    "Repair",
    "RepairResult",
    "RepairSummary",
    "Report",
    "ResourceForecast",
    "SecretsError",
    "Shard",
    "StackLockedError",
    "StackNotFoundError",
    "StackReport",
    "StaleStateError",
    "UnverifiedRepairError",
    "Upgrade",
    "VerificationError",
    "apply_codemod",
    "apply_repair",
    "bisect",
    "check",
    "check_drift",
    "check_events",
    "finish_repair",
    "forecast",
    "list_backups",
    "load_plan",
    "plan_codemod",
    "plan_repair",
    "render",
    "rollback",
    "save_plan",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Importing Pulumi takes most of a second, which `assistant --help` should not pay.
        if name not in __all__:
            raise AttributeError(f"module 'assistant' has no attribute {name!r}")
        return getattr(import_module("assistant._public"), name)

    def __dir__() -> list[str]:
        return list(__all__)
