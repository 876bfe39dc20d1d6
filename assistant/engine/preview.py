"""Runs a preview and captures its events."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Final

from assistant.engine import secret_listener
from assistant.engine.cli import Cli
from assistant.engine.event_stream import event_log, through_pipe
from assistant.engine.failures import command_error
from assistant.engine.inline import program_arguments_for
from assistant.engine.program_env import ExposedProgramError, Shielded, exposed, shielded
from assistant.engine.secret_listener import DiffRequest, SecretListener
from assistant.model.errors import PreviewError
from assistant.model.events import PreviewBuilder
from assistant.model.preview import Preview
from assistant.system.children import FOLDER_VARIABLE, Reaper, end_process_tree, finished, text_of

_EVENTS: Final = {"PULUMI_DEBUG_COMMANDS": "true"}  # `--event-log` exists only with this.
# Recent CLIs serialize the whole state after each step of a preview, then discard it. That is most
# of a large preview's time. The final state is still built and checked.
_FASTER: Final = {"PULUMI_SKIP_CHECKPOINTS": "true"}
_TEMP_VARIABLES: Final = ("TMP", "TEMP") if sys.platform == "win32" else ("TMPDIR",)

Watcher = Callable[[Preview], None]
"""Gets the steps so far, whenever there are more."""


@dataclass(frozen=True)
class PreviewOptions:
    config_file: Path | None = None
    flags: Sequence[str] = ()
    watcher: Watcher | None = None
    private_temp: bool = False
    """Give the CLI a temporary folder that is removed afterwards.

    The CLI writes the `files` of an ESC environment there in the clear, and leaves them behind.
    """
    stall_seconds: float | None = None
    """End the preview if it plans no further step for this long."""
    keeps_diffs: bool = False
    """Fill `PreviewRun.diff_requests`."""


@dataclass(frozen=True)
class PreviewRun:
    preview: Preview
    not_heard: tuple[str, ...]
    """The failing resources whose secret inputs could not be read."""
    diff_requests: Mapping[str, DiffRequest]
    """By URN. It lacks those that the CLI did not log, which on Windows is all."""


class StalledPreviewError(PreviewError):
    """The preview made no progress within its deadline."""


class _Collector:
    def __init__(self) -> None:
        self.builder = PreviewBuilder()
        self.unreadable = 0

    def add(self, line: str) -> None:
        try:
            self.builder.add(json.loads(line))
        except Exception:
            # The CLI blocks if the reading stops, so count the loss and read on.
            self.unreadable += 1


def run_preview(cli: Cli, reaper: Reaper, options: PreviewOptions) -> PreviewRun:
    """Raises if the CLI fails before the engine starts. Later failures are in the result.

    The program sees none of `cli.overrides`. Where it would, ExposedProgramError is raised.
    """
    with reaper.private_folder() as folder:
        naming_folder = (FOLDER_VARIABLE, *_TEMP_VARIABLES * options.private_temp)
        needed = _EVENTS | dict.fromkeys(naming_folder, str(folder))
        # The log of calls holds secrets, so it needs a named pipe, which Windows lacks.
        calls = {} if sys.platform == "win32" else {secret_listener.VARIABLE: str(folder / "calls")}
        try:
            run = shielded(cli.with_env(needed | _FASTER | calls), folder)
            return _preview(run, folder, reaper, options)
        except ExposedProgramError:
            if cli.overrides:
                raise
        # The program inherits these variables, so only those that cannot be done without are set.
        return _preview(Shielded(cli.with_env(needed)), folder, reaper, options)


def _preview(run: Shielded, folder: Path, reaper: Reaper, options: PreviewOptions) -> PreviewRun:
    cli, collector = run.cli, _Collector()
    listener = SecretListener(cli.redactor, keeps_diffs=options.keeps_diffs)
    # `options.refresh: always` would read unrepaired state through a plugin that misreads it.
    arguments = ["preview", "--refresh=false", "--color", "never", "--suppress-progress"]
    arguments += ["--config-file", str(options.config_file)] if options.config_file else []
    counted, last_step_at = 0, time.monotonic()

    def look() -> None:
        nonlocal counted, last_step_at
        if collector.builder.started and run.bypassed:
            raise exposed("Pulumi finds the language host elsewhere than first on PATH")
        if len(collector.builder.steps) > counted:
            so_far = collector.builder.so_far()
            counted = len(so_far.steps)
            if options.watcher:
                options.watcher(listener.unmasked(so_far))
            last_step_at = time.monotonic()

    def look_while_running() -> None:
        look()
        if options.stall_seconds and time.monotonic() - last_step_at > options.stall_seconds:
            raise StalledPreviewError(
                f"The preview planned no step for {options.stall_seconds:g} seconds, so a plugin "
                "or the program seems to hang"
            )

    with ExitStack() as running:
        arguments += [*options.flags, *running.enter_context(program_arguments_for(cli))]
        log = running.enter_context(event_log(cli.version, folder, collector.add))
        if calls := cli.overrides.get(secret_listener.VARIABLE):
            running.enter_context(through_pipe(Path(calls), listener.add))
        start = partial(cli.start, *arguments, "--event-log", log)
        process = running.enter_context(reaper.start(start, folder))
        stderr = _wait(process, reaper, look_while_running)
    look()
    cli.workspace.post_command_callback(cli.stack)
    preview = listener.unmasked(collector.builder.build(failed=process.returncode != 0))
    if process.returncode and not (preview.failures or preview.protected or preview.policies):
        raise command_error("preview the stack", stderr, cli.redactor)
    gaps = (*preview.gaps, *["some engine events could not be read"] * bool(collector.unreadable))
    preview = replace(preview, gaps=gaps, secrets_sought=True)
    return PreviewRun(preview, listener.learn_from_failures(preview), listener.diff_requests)


def _wait(process: "subprocess.Popen[bytes]", reaper: Reaper, look: Callable[[], None]) -> str:
    """Waits for the preview to end, and returns its standard error."""
    try:
        return text_of(finished(process, meanwhile=look)[1])
    except BaseException:
        # A preview holds no lock and writes no state, so it can simply be killed.
        end_process_tree(process.pid)
        raise
    finally:
        reaper.forget(process.pid)
