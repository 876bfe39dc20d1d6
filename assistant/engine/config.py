"""A stack's config, and the provider versions that its program declares."""

import json
from importlib import metadata
from pathlib import Path

from assistant.engine.cli import Cli
from assistant.model.errors import AssistantError
from assistant.model.release import Parameterization, Release
from assistant.model.values import Properties, Secret
from assistant.program.project import read_settings


def read_config(cli: Cli, config_file: Path | None) -> Properties:
    """Every key with its text, decrypted, with environments resolved."""
    arguments = ["--config-file", str(config_file)] if config_file else []
    entries = cli.json("read the config", "config", "--show-secrets", "--json", *arguments)
    return {
        key: Secret(entry.get("value")) if entry.get("secret") else entry.get("value")
        for key, entry in (entries or {}).items()
    }


def declared_releases(cli: Cli) -> list[Release]:
    """What the program's dependencies ask for, learnt without running it."""
    if cli.workspace.program is not None:
        return _installed_here()
    generated = _generated_packages(cli.project.folder)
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


def _generated_packages(folder: Path) -> list[Release]:
    """`about` names only the base plugin of a parameterized package in a YAML program."""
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
