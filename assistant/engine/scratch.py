"""A private copy of a stack, on which repaired state can be previewed."""

import json
from dataclasses import replace
from pathlib import Path

from assistant.engine.cli import Cli
from assistant.engine.exports import export
from assistant.engine.identity import Location
from assistant.engine.scratch_service import ScratchService
from assistant.model.errors import EngineError
from assistant.model.state import State
from assistant.model.values import Properties


class UnfaithfulCopyError(EngineError):
    """The stack depends on something that a copy cannot give it."""


class ScratchStack:
    """A copy in memory. It holds real IDs and credentials, and can only be previewed."""

    def __init__(
        self, real: Cli, location: Location, config_file: Path | None, folder: Path
    ) -> None:
        self._real, self._location, self._folder = real, location, folder
        self._service = ScratchService(location.full_name, self._referenced)
        env = {
            "PULUMI_BACKEND_URL": self._service.url,
            # Recent CLIs set this for what they start. Given here, it is put back for the program.
            "PULUMI_API": self._service.url,
            "PULUMI_ACCESS_TOKEN": self._service.token,
            # The CLI stores each login.
            "PULUMI_CREDENTIALS_PATH": str(folder),
        }
        self.cli = replace(real.with_env(env), stack=location.full_name)
        """Runs the user's program, from their folder, against the copy."""
        self.config_file = config_file

    def use_config(self, config: Properties, variables: Properties) -> None:
        """Gives the copy decrypted config, since a service's key and environments fail on it."""
        self._service.environment = {"pulumiConfig": config, "environmentVariables": variables}
        self.config_file = self._folder / "Pulumi.copy.yaml"
        self.config_file.write_text(json.dumps({"environment": ["copy/config"]}))

    def load(self, state: State) -> None:
        self._service.state = state

    def close(self) -> None:
        self._service.close()

    def _referenced(self, full_name: str) -> State:
        location = self._location
        # An old self-managed backend has no projects, and takes only a bare name.
        own_project = "" if location.on_service else f"{location.organization}/{location.project}/"
        other = replace(self._real, stack=full_name.removeprefix(own_project))
        return export(other, "--show-secrets").state
