"""Runs a preview and captures its events."""

import json
import shutil
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from pathlib import Path

from assistant.engine.cli import Cli, Outcome
from assistant.engine.event_stream import event_log
from assistant.engine.failures import command_error
from assistant.engine.inline import program_arguments_for
from assistant.model.events import PreviewBuilder
from assistant.model.preview import Preview, Step
from assistant.system.children import Reaper, children_with_argument, end_process_tree

_PREVIEW_ENV = {
    "PULUMI_DEBUG_COMMANDS": "true",  # `--event-log` exists only with this.
    # Recent CLIs serialize the whole state after each step of a preview, then discard it. That is
    # most of a large preview's time. The final state is still built and checked.
    "PULUMI_SKIP_CHECKPOINTS": "true",
}

Watcher = Callable[[Mapping[str, Step]], None]
"""Sees the steps so far, each time there is a new one."""


def private_config(cli: Cli, folder: Path, *, on_service: bool) -> Path | None:
    """A copy of the stack's config: a preview writes a missing salt into the file that it uses."""
    original = cli.project.config_file(cli.stack)
    copy = folder / original.name
    if original.is_file():
        shutil.copyfile(original, copy)
    elif on_service:
        return None  # The service may hold the config itself.
    else:
        copy.write_text("{}\n")
    return copy


class _Collector:
    def __init__(self, watcher: Watcher | None) -> None:
        self.builder = PreviewBuilder()
        self.unreadable = 0
        self._watcher = watcher

    def add(self, line: str) -> None:
        before = len(self.builder.steps)
        try:
            self.builder.add(json.loads(line))
            if self._watcher and len(self.builder.steps) > before:
                self._watcher(self.builder.steps)
        except Exception:
            # The CLI blocks if the reading stops, so count the loss and read on.
            self.unreadable += 1


def run_preview(
    cli: Cli, config_file: Path | None, reaper: Reaper, watcher: Watcher | None = None
) -> Preview:
    """Raises where the CLI fails before the engine starts. Later failures are in the result."""
    collector = _Collector(watcher)
    # `options.refresh: always` would read unrepaired state through a plugin that misreads it.
    arguments = ["preview", "--refresh=false", "--color", "never", "--suppress-progress"]
    arguments += ["--config-file", str(config_file)] if config_file else []
    with (
        reaper.private_folder() as folder,
        program_arguments_for(cli) as program_arguments,
        event_log(cli.version, folder, collector.add) as log,
    ):
        outcome = _run(
            cli.with_env(_PREVIEW_ENV),
            [*arguments, *program_arguments, "--event-log", log],
            reaper,
        )
    cli.workspace.post_command_callback(cli.stack)
    preview = collector.builder.build(failed=outcome.failed)
    explained = preview.failures or preview.protected
    if outcome.failed and not explained:
        raise command_error("preview the stack", outcome.stderr, cli.redactor)
    if collector.unreadable:
        return replace(preview, gaps=(*preview.gaps, "some engine events could not be read"))
    return preview


def _run(cli: Cli, arguments: list[str], reaper: Reaper) -> Outcome:
    """The SDK gives no handle on its child, so it is found by its event log, which is unique."""
    processes: list[int] = []
    with ThreadPoolExecutor(1) as executor:
        running = executor.submit(cli.run, *arguments)
        try:
            while not wait([running], timeout=0.05).done:
                if not processes:
                    processes = children_with_argument(arguments[-1])
                    for pid in processes:
                        reaper.watch(pid)
        finally:
            # A preview holds no lock and writes no state, so it can simply be killed.
            while not running.done():
                for pid in children_with_argument(arguments[-1]):
                    end_process_tree(pid)
                wait([running], timeout=0.2)
            for pid in processes:
                reaper.forget(pid)
    return running.result()
