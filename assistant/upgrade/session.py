"""One stack, opened for the length of one command."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Final

from assistant.engine import exports
from assistant.engine.cli import Cli, StackLike
from assistant.engine.config import Config, declared_releases, private_config, read_config
from assistant.engine.environment import open_environment, variables_of
from assistant.engine.history import History, read_history, refreshed_since_deployment
from assistant.engine.identity import Location
from assistant.engine.last_deployment import since_last_deployment
from assistant.engine.preview import (
    PreviewOptions,
    PreviewRun,
    StalledPreviewError,
    Watcher,
    run_preview,
)
from assistant.engine.program_env import ExposedProgramError
from assistant.engine.scratch import ScratchStack, UnfaithfulCopyError
from assistant.engine.secret_listener import with_config
from assistant.files.folders import backup_root
from assistant.model.errors import EngineError, InputError, PluginError, StackNotFoundError
from assistant.model.evidence import Refreshed, Target, Ternary
from assistant.model.preview import Preview
from assistant.model.redaction import Redactor
from assistant.model.release import Release
from assistant.model.serialized import DYNAMIC_PACKAGES, PROVIDER_KEY
from assistant.model.state import State
from assistant.model.urn import PROVIDER_PREFIX, is_default_provider
from assistant.model.values import Properties, has_masked, has_secret, has_unknown, opened, revealed
from assistant.plugins.listener import InputListener
from assistant.plugins.locate import PluginHost
from assistant.plugins.pool import PluginPool
from assistant.plugins.shared import SharedPlugins
from assistant.system.children import Reaper
from assistant.upgrade.backups import BackupStore
from assistant.upgrade.former_names import migrate_backups
from assistant.upgrade.options import Progress, StrPath, silent

VERIFY_TIMEOUT_VARIABLE: Final = "ASSISTANT_VERIFY_TIMEOUT"
_DEFAULT_VERIFY_TIMEOUT: Final = 600.0
_CREDENTIAL_VARIABLE: Final = re.compile(r"(?:TOKEN|SECRET|PASSWORD|PASSPHRASE|_KEY)$", re.I)
_SHORTEST_CREDENTIAL: Final = 6
_REHEARSING: Final = "Rehearsing on a private copy"


class Session:
    """Holds the stack's state, config, plugins and backups, and runs its previews."""

    def __init__(
        self,
        stack: StackLike,
        progress: Progress,
        backup_dir: StrPath | None,
        exits: ExitStack,
        shared: SharedPlugins | None = None,
    ) -> None:
        self._shared = shared
        self.progress = progress
        self._exits = exits
        self._backup_dir = backup_dir
        self.reaper = shared.reaper if shared else exits.enter_context(closing(Reaper()))
        cli = Cli.of(stack)
        if not cli.work_dir.is_dir():
            raise StackNotFoundError(f"The folder {cli.work_dir} does not exist")
        progress(f"Reading the state of {stack.name}")
        self.export = exports.export(cli)
        self.state = exports.decrypted(cli, self.export)
        self.redactor = Redactor(self.state)
        self.redactor.learn_for_errors(_credentials_in(cli.env))
        self._stall_seconds: float | None = None
        self._longest_preview = 0.0
        self.cli = replace(cli, redactor=self.redactor)
        self.location = Location(self.cli)
        self.identity = self.location.identity

    @cached_property
    def pool(self) -> PluginPool:
        host = replace(project_host(self.cli), variables=self._plugin_variables)
        types = managed_types(self.state)
        pool = PluginPool(host, self.redactor, self.reaper, shared=self._shared, types=types)
        return self._exits.enter_context(closing(pool))

    @cached_property
    def backups(self) -> BackupStore:
        folder = backup_root(self._backup_dir, self.cli.env, self.cli.work_dir)
        store = BackupStore(folder, self.identity)
        migrate_backups(store, self.location)
        return store

    @cached_property
    def config_file(self) -> Path | None:
        return private_config(self.cli, self.location, self.state, self._private_folder())

    @cached_property
    def config(self) -> Config:
        config = read_config(self.cli, self.config_file)
        self.redactor.learn([config.data])
        return config

    @cached_property
    def environment_variables(self) -> Properties:
        """What the stack's ESC environments set, with secrets marked. Raises PluginError."""
        environment = open_environment(self.cli, self.location)
        self.redactor.learn([environment.variables, environment.files])
        if not environment.files:
            return environment.variables
        with_files = self._exits.enter_context(variables_of(environment, self._private_folder()))
        return with_files | environment.variables

    def history(self) -> History:
        return read_history(self.cli, on_service=self.location.on_service)

    @cached_property
    def refreshed_since_deployment(self) -> Ternary:
        """Whether a refresh, which can rewrite stored inputs, followed the last full deployment."""
        return refreshed_since_deployment(self.cli)

    @cached_property
    def refreshed(self) -> Refreshed | None:
        """What a refresh may have changed since the last deployment. None if there was none."""
        if self.refreshed_since_deployment is not Ternary.YES:
            return None
        return since_last_deployment(self.cli, self.location, self.state, self._private_folder())

    @cached_property
    def declared(self) -> list[Release]:
        return declared_releases(self.cli)

    def preview(self, doing: str = "Previewing", meanwhile: Watcher | None = None) -> Preview:
        self.progress(doing)
        options = PreviewOptions(self.config_file, watcher=self._counting(doing, meanwhile))
        return self._preview(self.cli, options).preview

    @contextmanager
    def previews_with_deadline(self) -> Iterator[None]:
        """In this block, a preview that plans no step for too long raises StalledPreviewError.

        The limit is on the time between two steps, so the size of the stack does not matter.
        """
        limit = _seconds(self.cli.env.get(VERIFY_TIMEOUT_VARIABLE))
        self._stall_seconds = max(limit, round(3 * self._longest_preview))
        try:
            yield
        finally:
            self._stall_seconds = None

    def rehearse(
        self, state: State, doing: str = _REHEARSING, excluded: Sequence[str] = ()
    ) -> Preview:
        """Preview this state on a copy of the stack. Raises UnfaithfulCopyError."""
        flags = [f"--exclude={urn}" for urn in excluded]
        return self._preview_copy(state, doing, PreviewOptions(flags=flags)).preview

    def rehearse_keeping_diffs(self, state: State) -> PreviewRun:
        """Like `rehearse`, but the result also has what the engine asked each plugin."""
        return self._preview_copy(state, _REHEARSING, PreviewOptions(keeps_diffs=True))

    def program_blobs(self) -> dict[str, str]:
        """The program's serialized dynamic providers. Neither old nor new ones are run."""
        self.progress("Reading the program's dynamic providers")
        with closing(InputListener(DYNAMIC_PACKAGES)) as listener, suppress(ExposedProgramError):
            self._preview(self.cli.with_env(listener.env), PreviewOptions(self.config_file))
        blobs = {urn: opened(inputs.get(PROVIDER_KEY)) for urn, inputs in listener.inputs.items()}
        return {urn: blob for urn, blob in blobs.items() if isinstance(blob, str)}

    def default_provider_config(self, package: str) -> Properties:
        prefix = f"{package}:"
        texts = self.config.texts
        return {k.removeprefix(prefix): v for k, v in texts.items() if k.startswith(prefix)}

    def program_configs(self, target: Target) -> Iterator[Properties]:
        """The program's config for a provider, with the secrets that events mask put back."""
        config = dict(target.config)
        if is_default_provider(target.urn):
            config |= self.default_provider_config(target.new.package)
        stored = target.entry.inputs
        config = {
            k: stored.get(k) if has_masked(v) or has_unknown(v) else v for k, v in config.items()
        }
        yield {key: value for key, value in config.items() if value is not None}

    def _preview_copy(self, state: State, doing: str, options: PreviewOptions) -> PreviewRun:
        self.progress(doing)
        with _only_on_the_copy():
            scratch = self._scratch
            scratch.load(state)
            options = replace(
                options, config_file=scratch.config_file, watcher=self._counting(doing)
            )
            return self._preview(scratch.cli, options)

    def _preview(self, cli: Cli, options: PreviewOptions) -> PreviewRun:
        uses_esc = self.location.on_service
        options = replace(options, private_temp=uses_esc, stall_seconds=self._stall_seconds)
        started = time.monotonic()
        run = run_preview(cli, self.reaper, options)
        self._longest_preview = max(self._longest_preview, time.monotonic() - started)
        stored = self.state.by_urn
        self.redactor.stop_quoting(
            urn for urn in run.not_heard if urn not in stored or has_secret(stored[urn].inputs)
        )
        if has_masked(dict(run.preview.config or {})):
            return replace(run, preview=with_config(run.preview, self.config.texts))
        return run

    @cached_property
    def _scratch(self) -> ScratchStack:
        scratch = ScratchStack(self.cli, self.location, self.config_file, self._private_folder())
        self._exits.callback(scratch.close)
        if self.location.on_service:
            scratch.use_config(self.config.data, self.environment_variables)
        return scratch

    def _plugin_variables(self) -> dict[str, str]:
        """The variables that the engine would add for a plugin, but for `PULUMI_CONFIG`.

        That one holds the config's secrets, and only plugins that run the user's code read it.
        """
        project = self.cli.project
        options = project.runtime_options.items()
        return {
            **revealed(self.environment_variables),
            **{f"PULUMI_RUNTIME_{name.upper()}": str(value) for name, value in options},
            "PULUMI_PROJECT": project.name,
        }

    def _private_folder(self) -> Path:
        return self._exits.enter_context(self.reaper.private_folder())

    def _counting(self, doing: str, then: Watcher | None = None) -> Watcher:
        total = sum(not entry.type.startswith(PROVIDER_PREFIX) for entry in self.state.resources)

        def watch(so_far: Preview) -> None:
            self.progress(f"{doing}: {min(len(so_far.steps), total)} of {total}")
            if then:
                then(so_far)

        return watch


def _credentials_in(env: Mapping[str, str]) -> Iterator[str]:
    for name, value in env.items():
        if _CREDENTIAL_VARIABLE.search(name) and len(value) >= _SHORTEST_CREDENTIAL:
            yield value


def _seconds(text: str | None) -> float:
    with suppress(ValueError):
        if 0 < (seconds := float(text or _DEFAULT_VERIFY_TIMEOUT)) < float("inf"):
            return seconds
    raise InputError(f"{VERIFY_TIMEOUT_VARIABLE} must be a number of seconds, not {text!r}")


@contextmanager
def _only_on_the_copy() -> Iterator[None]:
    """Raises engine errors as UnfaithfulCopyError, since the real stack could be previewed."""
    try:
        yield
    except (UnfaithfulCopyError, StalledPreviewError):
        raise
    except ExposedProgramError as error:
        raise UnfaithfulCopyError(f"on a copy {error.message}") from None
    except (EngineError, PluginError) as error:
        raise UnfaithfulCopyError(f"a copy cannot be previewed here ({error.message})") from None


def managed_types(state: State) -> set[str]:
    """The types of the resources that a provider manages."""
    return {entry.type for entry in state.resources if entry.is_managed}


def plugin_host(
    cli: Cli, folder: Path, project_plugins: Sequence[Mapping[str, object]] = ()
) -> PluginHost:
    return PluginHost(folder, cli.home, cli.env, project_plugins, cli.install_plugin)


def project_host(cli: Cli) -> PluginHost:
    return plugin_host(cli, cli.project.program_folder, cli.project.plugins("providers"))


@contextmanager
def open_session(
    stack: StackLike,
    progress: Progress | None = None,
    backup_dir: StrPath | None = None,
    shared: SharedPlugins | None = None,
) -> Iterator[Session]:
    with ExitStack() as exits:
        yield Session(stack, progress or silent, backup_dir, exits, shared)
