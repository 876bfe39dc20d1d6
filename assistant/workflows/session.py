"""One stack, opened for the length of one command."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from assistant.engine import backend
from assistant.engine import state as engine_state
from assistant.engine.cli import Cli, StackLike
from assistant.engine.config import declared_releases, read_config
from assistant.engine.preview import Watcher, private_config, run_preview
from assistant.engine.program_env import ExposedProgramError
from assistant.engine.scratch import ScratchStack, UnfaithfulCopyError
from assistant.files.backups import BackupStore
from assistant.model.errors import EngineError, StackNotFoundError
from assistant.model.evidence import Target
from assistant.model.preview import Preview
from assistant.model.redaction import Redactor
from assistant.model.release import Release
from assistant.model.serialized import PROVIDER_KEY
from assistant.model.state import State
from assistant.model.urn import PROVIDER_PREFIX, is_default_provider
from assistant.model.values import Properties, has_masked, has_unknown, opened
from assistant.plugins.listener import InputListener
from assistant.plugins.locate import PluginHost
from assistant.plugins.pool import PluginPool
from assistant.system.children import Reaper
from assistant.workflows.options import Progress, StrPath, silent

BACKUP_VARIABLE = "ASSISTANT_BACKUP_DIR"


class Session:
    def __init__(
        self, stack: StackLike, progress: Progress, backup_dir: StrPath | None, exits: ExitStack
    ) -> None:
        self.progress = progress
        self._exits = exits
        self._backup_dir = backup_dir
        self.reaper = exits.enter_context(closing(Reaper()))
        cli = Cli.of(stack)
        if not cli.work_dir.is_dir():
            raise StackNotFoundError(f"The folder {cli.work_dir} does not exist")
        progress(f"Reading the state of {stack.name}")
        self.export = engine_state.export(cli)
        self.state = engine_state.decrypted(cli, self.export)
        self.identity = backend.identify(cli)
        self.redactor = Redactor(self.state)
        self.cli = replace(cli, redactor=self.redactor)
        self._scratch: ScratchStack | None = None

    @cached_property
    def pool(self) -> PluginPool:
        host = plugin_host(self.cli, self.cli.project.folder, self.cli.project.plugins("providers"))
        return self._exits.enter_context(closing(PluginPool(host, self.redactor, self.reaper)))

    @cached_property
    def backups(self) -> BackupStore:
        root = self._backup_dir or self.cli.env.get(BACKUP_VARIABLE)
        return BackupStore(Path(root or self.cli.home / "assistant" / "backups"), self.identity)

    @cached_property
    def config_file(self) -> Path | None:
        on_service = backend.is_service(self.identity.backend)
        return private_config(self.cli, self._private_folder(), on_service=on_service)

    @cached_property
    def config(self) -> Properties:
        return read_config(self.cli, self.config_file)

    @cached_property
    def declared(self) -> list[Release]:
        return declared_releases(self.cli)

    def preview(self, doing: str = "Previewing") -> Preview:
        self.progress(doing)
        return run_preview(self.cli, self.config_file, self.reaper, self._counting(doing))

    def rehearse(self, state: State, doing: str = "Rehearsing on a private copy") -> Preview:
        """Preview this state on a scratch backend. Raises UnfaithfulCopyError."""
        self.progress(doing)
        with _only_on_the_copy():
            if self._scratch is None:
                folder = self._private_folder()
                self._scratch = ScratchStack(self.cli, self.config_file, self.state, folder)
        scratch = self._scratch
        scratch.load(state)
        with _only_on_the_copy():
            return run_preview(scratch.cli, scratch.config_file, self.reaper, self._counting(doing))

    def program_blobs(self) -> dict[str, str]:
        """The program's serialized Python dynamic providers. Neither old nor new ones are run."""
        self.progress("Reading the program's dynamic providers")
        with closing(InputListener("pulumi-python")) as listener, suppress(ExposedProgramError):
            run_preview(self.cli.with_env(listener.env), self.config_file, self.reaper)
        blobs = {urn: opened(inputs.get(PROVIDER_KEY)) for urn, inputs in listener.inputs.items()}
        return {urn: blob for urn, blob in blobs.items() if isinstance(blob, str)}

    def default_provider_config(self, package: str) -> Properties:
        prefix = f"{package}:"
        return {k.removeprefix(prefix): v for k, v in self.config.items() if k.startswith(prefix)}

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

    def _private_folder(self) -> Path:
        return self._exits.enter_context(self.reaper.private_folder())

    def _counting(self, doing: str) -> Watcher:
        total = sum(not entry.type.startswith(PROVIDER_PREFIX) for entry in self.state.resources)

        return lambda steps: self.progress(f"{doing}: {min(steps, total)} of {total}")


@contextmanager
def _only_on_the_copy() -> Iterator[None]:
    """Raise engine errors as UnfaithfulCopyError. The real stack passed this step."""
    try:
        yield
    except UnfaithfulCopyError:
        raise
    except ExposedProgramError as error:
        raise UnfaithfulCopyError(f"on a copy {error.message}") from None
    except EngineError as error:
        raise UnfaithfulCopyError(f"a copy cannot be previewed here ({error.message})") from None


def plugin_host(
    cli: Cli, folder: Path, project_plugins: Sequence[Mapping[str, object]] = ()
) -> PluginHost:
    return PluginHost(folder, cli.home, cli.env, project_plugins, cli.install_plugin)


@contextmanager
def open_session(
    stack: StackLike, progress: Progress | None = None, backup_dir: StrPath | None = None
) -> Iterator[Session]:
    with ExitStack() as exits:
        yield Session(stack, progress or silent, backup_dir, exits)
