"""A stack's config, and the provider versions that its program declares."""

import json
import shutil
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path

from assistant.engine.cli import Cli
from assistant.engine.identity import Location
from assistant.model.errors import AssistantError
from assistant.model.release import Parameterization, Release
from assistant.model.state import State
from assistant.model.values import Properties, Secret, Value
from assistant.program.project import read_settings


@dataclass(frozen=True)
class Config:
    """A stack's config, decrypted, with the values of its ESC environments."""

    texts: Properties = field(repr=False)
    data: Properties = field(repr=False)
    """The same, with objects and lists as such: a project may declare their types."""


def private_config(cli: Cli, location: Location, state: State, folder: Path) -> Path | None:
    """Copies the stack's config file, since the CLI adds an encryption key to a file without one.

    For a stack in a service it returns None, unless the CLI would add a key. The service may hold
    the config itself, and `--config-file` would then override that, or be refused.
    """
    original = cli.project.config_file(cli.stack)
    if location.on_service and not _would_get_a_key(cli, state, original):
        return None
    copy = folder / original.name
    if original.is_file():
        shutil.copyfile(original, copy)
    else:
        copy.write_text("{}\n")
    return copy


def _would_get_a_key(cli: Cli, state: State, file: Path) -> bool:
    settings = read_settings(file) if file.is_file() else {}
    provider = (state.deployment.get("secrets_providers") or {}).get("type", "service")
    if provider == "service" or settings.keys() & {"encryptionsalt", "encryptedkey"}:
        return False
    used = cli.json("list the stack's environments", "config", "env", "ls", "--json") or []
    own = settings.get("environment") or []
    return bool(isinstance(own, dict) or used == own)


def read_config(cli: Cli, config_file: Path | None) -> Config:
    arguments = ["--config-file", str(config_file)] if config_file else []
    entries = cli.json("read the config", "config", "--show-secrets", "--json", *arguments) or {}
    file = config_file or cli.project.config_file(cli.stack)
    stored = (read_settings(file).get("config") if file.is_file() else None) or {}
    texts, data = {}, {}
    for key, entry in entries.items():
        text, value = entry.get("value"), entry.get("objectValue", entry.get("value"))
        texts[key] = Secret(text) if entry.get("secret") else text
        as_stored = stored.get(key) or stored.get(key.removeprefix(f"{cli.project.name}:"))
        data[key] = _with_secret_parts(value, as_stored) if entry.get("secret") else value
    return Config(texts, data)


def _with_secret_parts(value: Value, stored: Value) -> Value:
    """Marks as secret each text in the value that the config file does not hold in the clear."""
    if isinstance(value, dict):
        parts = stored if isinstance(stored, dict) else {}
        return {key: _with_secret_parts(item, parts.get(key)) for key, item in value.items()}
    if isinstance(value, list):
        items = dict(enumerate(stored if isinstance(stored, list) else ()))
        return [_with_secret_parts(item, items.get(index)) for index, item in enumerate(value)]
    return Secret(value) if isinstance(value, str) and value != stored else value


def declared_releases(cli: Cli) -> list[Release]:
    """The provider releases that the program's dependencies ask for. The program is not run."""
    if cli.workspace.program is not None:
        return _installed_here()
    generated = generated_packages(cli.project.folder)
    try:
        about = cli.json("list the program's plugins", "about", "--json")
    except AssistantError:
        return generated
    plugins = [
        Release(str(plugin["name"]), str(plugin["version"]).removeprefix("v"))
        for plugin in about.get("plugins") or ()
        if plugin.get("version") and plugin.get("kind", "resource") == "resource"
    ]
    return [*generated, *plugins]


def _installed_here() -> list[Release]:
    releases = []
    for distribution in metadata.distributions():
        name = (distribution.metadata["Name"] or "").lower().replace("_", "-")
        if name.startswith("pulumi-"):
            manifest = Path(str(distribution.locate_file(name.replace("-", "_"))))
            manifest /= "pulumi-plugin.json"
            plugin = json.loads(manifest.read_text("utf-8")) if manifest.is_file() else {}
            package = plugin.get("name") or name.removeprefix("pulumi-")
            releases.append(Release(package, plugin.get("version") or distribution.version))
    return releases


def generated_packages(folder: Path) -> list[Release]:
    """A YAML program's parameterized packages. `pulumi about` names only their base plugin."""
    releases = []
    for file in sorted(folder.glob("sdks/*/*.yaml")):
        declaration = read_settings(file)
        if isinstance(package := declaration.get("parameterization"), dict):
            base = Parameterization(
                declaration.get("name", ""),
                declaration.get("version", ""),
                package.get("value", ""),
            )
            releases.append(Release(package.get("name", ""), package.get("version", ""), base))
    return releases
