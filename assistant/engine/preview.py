"""Runs a preview and captures its events."""

import json
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from assistant.engine.cli import Cli
from assistant.engine.event_stream import event_log
from assistant.engine.failures import command_error
from assistant.engine.inline import program_arguments_for
from assistant.engine.program_env import ExposedProgramError, Shielded, exposed, shielded
from assistant.model.events import PreviewBuilder
from assistant.model.preview import Preview
from assistant.system.children import Reaper, end_process_tree, finished, text_of

_EVENTS = {"PULUMI_DEBUG_COMMANDS": "true"}  # `--event-log` exists only with this.
# Recent CLIs serialize the whole state after each step of a preview, then discard it. That is most
# of a large preview's time. The final state is still built and checked.
_FASTER = {"PULUMI_SKIP_CHECKPOINTS": "true"}

Watcher = Callable[[Preview], None]
"""Gets the steps so far, whenever there are more."""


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


def run_preview(
    cli: Cli,
    config_file: Path | None,
    reaper: Reaper,
    watcher: Watcher | None = None,
    flags: Sequence[str] = (),
) -> Preview:
    """Raises where the CLI fails before the engine starts. Later failures are in the result.

    The program sees none of `cli.overrides`. Where it would, ExposedProgramError is raised.
    """
    with reaper.private_folder() as folder:
        try:
            run = shielded(cli.with_env(_EVENTS | _FASTER), folder)
            return _preview(run, config_file, folder, reaper, watcher, flags)
        except ExposedProgramError:
            if cli.overrides:
                raise
        return _preview(
            Shielded(cli.with_env(_EVENTS)), config_file, folder, reaper, watcher, flags
        )


def _preview(
    run: Shielded,
    config_file: Path | None,
    folder: Path,
    reaper: Reaper,
    watcher: Watcher | None,
    flags: Sequence[str],
) -> Preview:
    cli, collector = run.cli, _Collector()
    # `options.refresh: always` would read unrepaired state through a plugin that misreads it.
    arguments = ["preview", "--refresh=false", "--color", "never", "--suppress-progress"]
    arguments += ["--config-file", str(config_file)] if config_file else []
    counted = 0

    def look() -> None:
        nonlocal counted
        if collector.builder.started and run.bypassed:
            raise exposed("Pulumi finds the language host elsewhere than first on PATH")
        if watcher and len(collector.builder.steps) > counted:
            so_far = collector.builder.so_far()
            counted = len(so_far.steps)
            watcher(so_far)

    with (
        program_arguments_for(cli) as program_arguments,
        event_log(cli.version, folder, collector.add) as log,
        cli.start(*arguments, *flags, *program_arguments, "--event-log", log) as process,
    ):
        try:
            stderr = _wait(process, reaper, look)
        finally:
            run.remove_left_files()
    look()
    cli.workspace.post_command_callback(cli.stack)
    preview = collector.builder.build(failed=process.returncode != 0)
    if process.returncode and not (preview.failures or preview.protected or preview.policies):
        raise command_error("preview the stack", stderr, cli.redactor)
    if collector.unreadable:
        return replace(preview, gaps=(*preview.gaps, "some engine events could not be read"))
    return preview


def _wait(process: "subprocess.Popen[bytes]", reaper: Reaper, look: Callable[[], None]) -> str:
    """Returns its standard error."""
    reaper.watch(process.pid)
    try:
        return text_of(finished(process, meanwhile=look)[1])
    except BaseException:
        # A preview holds no lock and writes no state, so it can simply be killed.
        end_process_tree(process.pid)
        raise
    finally:
        reaper.forget(process.pid)
