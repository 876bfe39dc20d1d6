"""The stack's ESC environments, opened as the CLI opens them for its plugins."""

import json
import os
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Final

from assistant.engine.cli import Cli
from assistant.engine.identity import Location
from assistant.model.errors import AssistantError, PluginError
from assistant.model.values import Properties, Secret, Value, is_object, opened, revealed
from assistant.program.project import read_settings

_VARIABLES: Final = "environmentVariables"
_FILES: Final = "files"
_OWN_VALUES: Final = "yaml"
"""The name under which the CLI lists the values that the config file itself defines."""
_REFERENCE: Final = re.compile(r"\$\$|\$\{([\w-]+(?:\.[\w-]+)*)\}|\$\{")


@dataclass(frozen=True)
class Environment:
    variables: Properties = field(default_factory=dict, repr=False)
    files: Properties = field(default_factory=dict, repr=False)
    """Contents, by the variable that gets the file's path. Secret values are marked in both."""


def open_environment(cli: Cli, location: Location) -> Environment:
    """Opens the stack's environments.

    Raises PluginError if that fails, since a plugin would then use the shell's credentials.
    """
    if not location.on_service:
        return Environment()
    try:
        values = _merged_values(cli, location)
    except AssistantError as error:
        message = f"The stack's ESC environment cannot be opened. {error.message}"
        raise PluginError(message, error.advice) from None
    return Environment(*(_texts(values.get(name)) for name in (_VARIABLES, _FILES)))


@contextmanager
def variables_of(environment: Environment, folder: Path) -> Iterator[dict[str, str]]:
    """The variables, with a path for each file: in memory on Linux, and elsewhere in the folder."""
    variables = dict(revealed(environment.variables))
    with ExitStack() as files:
        for name, content in revealed(environment.files).items():
            if hasattr(os, "memfd_create"):
                descriptor = os.memfd_create("esc")
                variables[name] = f"/proc/{os.getpid()}/fd/{descriptor}"
            else:
                descriptor, variables[name] = tempfile.mkstemp(dir=folder)
            files.callback(os.close, descriptor)
            with open(descriptor, "wb", closefd=False) as file:
                file.write(content.encode())
        yield variables


def _merged_values(cli: Cli, location: Location) -> Properties:
    # The CLI also knows the environment of a stack whose config the service holds.
    names = cli.json("list the stack's environments", "config", "env", "ls", "--json") or ()
    # `env` does not read the project's backend.
    service = cli.with_env({"PULUMI_BACKEND_URL": location.identity.backend})
    values: Properties = {}
    for name in names:
        if name == _OWN_VALUES:
            values = _merged(values, _own_values(cli.project.config_file(cli.stack), values))
            continue
        arguments = ("env", "open", f"{location.organization}/{name}", "--format", "detailed")
        values = _merged(values, _read(service.json(f"open {name}", *arguments, on_stack=False)))
    return values


def _read(node: Mapping[str, Any], secret: bool = False) -> Value:
    value, secret = node.get("value"), secret or bool(node.get("secret"))
    if isinstance(value, dict):
        return {key: _read(item, secret) for key, item in value.items()}
    if isinstance(value, list):
        return [_read(item, secret) for item in value]
    return Secret(value) if secret else value


def _merged(base: Value, over: Value) -> Value:
    if not (is_object(base) and is_object(over)):
        return over
    return base | {key: _merged(base.get(key), item) for key, item in over.items()}


def _own_values(file: Path, imported: Properties) -> Properties:
    """Evaluates the variables and files that the stack's config file defines itself.

    Functions are refused: only the service can evaluate them, and only in a named environment.
    """
    definition = read_settings(file).get("environment")
    own = definition.get("values") if isinstance(definition, dict) else None
    own = own if isinstance(own, dict) else {}
    scope = _merged(imported, own)

    def evaluated(name: str, value: Value) -> Value:
        secret = False

        def looked_up(match: re.Match[str]) -> str:
            nonlocal secret
            found: Value = scope
            for part in (match[1] or "").split("."):
                found = found.get(part) if is_object(found) else None
            if match[0] == "$$":
                return "$"
            secret |= isinstance(found, Secret)
            if not _is_scalar(found) or found is None or "${" in _text(found):
                raise _not_evaluated(file, name)
            return _text(found)

        if not isinstance(value, str):
            raise _not_evaluated(file, name)
        text = _REFERENCE.sub(looked_up, value)
        return Secret(text) if secret else text

    values = {}
    for kind in own.keys() & {_VARIABLES, _FILES}:
        if not is_object(own[kind]):
            raise _not_evaluated(file, kind)
        values[kind] = {name: evaluated(name, item) for name, item in own[kind].items()}
    return values


def _not_evaluated(file: Path, name: str) -> PluginError:
    return PluginError(
        f"{file.name} computes {name} itself, which only a Pulumi update can evaluate",
        "Move that definition to a named environment, and import it.",
    )


def _texts(values: Value) -> Properties:
    """The values as text. Objects and lists are skipped, as the CLI skips them."""
    return {
        name: Secret(_text(value)) if isinstance(value, Secret) else _text(value)
        for name, value in (values if is_object(values) else {}).items()
        if _is_scalar(value)
    }


def _is_scalar(value: Value) -> bool:
    return not isinstance(opened(value), dict | list)


def _text(value: Value) -> str:
    plain = opened(value)
    return "" if plain is None else plain if isinstance(plain, str) else json.dumps(plain)
