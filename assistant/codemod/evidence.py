"""What the stacks have deployed of one provider, and what its new plugin says of that."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial

from assistant.codemod.edits.deployed import Deployed
from assistant.model.errors import AssistantError
from assistant.model.redaction import Redactor
from assistant.model.release import Release, version_key
from assistant.model.state import Resource
from assistant.model.urn import Urn, package_of
from assistant.model.values import DEFAULTS, Properties, Value, opened, without_defaults
from assistant.plugins.provider import Provider
from assistant.upgrade.deployed import StateAndPlugins
from assistant.upgrade.options import Options


@dataclass
class StateEvidence:
    stacks: list[str] = field(default_factory=list)
    deployed: list[Deployed] = field(default_factory=list)
    releases: set[Release] = field(default_factory=set)
    redactors: list[Redactor] = field(default_factory=list)
    unread_stacks: list[str] = field(default_factory=list)
    """Stacks that run the same code, and whose state is not here."""

    def add(
        self,
        sources: StateAndPlugins,
        package: str,
        version: str,
        options: Options,
        project: str = ".",
        label: str | None = None,
    ) -> None:
        """Takes in one stack. `project` and `label` are for a stack of another project."""
        managed = (entry for entry in sources.state.resources if entry.is_managed)
        is_used = any(package_of(entry.type) == package for entry in managed)
        users = sources.users(package) if is_used else []
        releases = [sources.release_of(entry, options) for entry in users]
        with_plugin = {package_of(entry.type) for entry in sources.state.providers.values()}
        components = {e.type for e in sources.state.resources if not e.fields.get("custom")}
        remote = {token for token in components if package_of(token) in with_plugin}
        defaults = _NewDefaults(sources, package, version, options)
        for entry, release in zip(users, releases, strict=True):
            is_old = version_key(release.version) != version_key(version)
            self.releases.add(release)
            self.deployed.append(
                Deployed(
                    entry,
                    label or sources.stack,
                    is_old,
                    project,
                    is_from_plugin=bool(remote.intersection(Urn.parse(entry.urn).types)),
                    new_defaults=defaults.of(entry) if is_old else None,
                )
            )
        self.stacks.append(label or sources.stack)
        self.redactors.append(sources.redactor)

    def is_public(self, value: Value) -> bool:
        return not any(redactor.holds_secret(value) for redactor in self.redactors)

    def redacted(self, text: str) -> str:
        for redactor in self.redactors:
            text = redactor.text(text)
        return text


class NewPlugin:
    """The new release's plugin for each resource of a stack, started when it is first needed."""

    def __init__(self, sources: StateAndPlugins, package: str, version: str, options: Options):
        self._sources = sources
        self._targets = cache(partial(sources.targets, package, version, options))

    def of(self, entry: Resource) -> Provider | None:
        """The plugin for a resource, or None if it is missing or cannot be configured."""
        try:
            target = self._targets()[entry.urn]
            configs = self._sources.other_configs(target)
            return self._sources.pool.provider(target.new, target.entry, configs)
        except AssistantError:
            return None


class _NewDefaults:
    """Asks the new plugin what it fills in, once for each type and set of unset inputs."""

    def __init__(self, sources: StateAndPlugins, package: str, version: str, options: Options):
        self._plugin = NewPlugin(sources, package, version, options)
        self._answers: dict[tuple[str, ...], Properties | None] = {}

    def of(self, entry: Resource) -> Properties | None:
        filled: Sequence[str] = opened(entry.inputs.get(DEFAULTS)) or ()
        key = (entry.type, str(entry.provider), *filled)
        if set(filled) - {"name"} and key not in self._answers:
            plugin = self._plugin.of(entry)
            # Given the stored inputs, a plugin would repeat the old defaults.
            answer = plugin and plugin.ask(
                replace(entry, inputs={}), without_defaults(entry.inputs)
            )
            self._answers[key] = answer.checked if answer else None
        return self._answers.get(key)
