"""Starts a plugin's process, and stops it with everything that it started."""

import queue
import shutil
import subprocess
import tempfile
import threading
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, Final

from assistant.model.errors import PluginError
from assistant.plugins.locate import SOURCE_MANIFEST
from assistant.system.children import Reaper, end_process_tree, start_apart

_KEPT_LINES: Final = 400
_LOGGING_VARIABLES: Final = ("PULUMI_DEBUG_GRPC", "TF_LOG")
"""Prefixes of the variables that make a plugin log its requests, secrets included."""


@dataclass(frozen=True)
class Launch:
    binary: Path
    work_dir: Path
    env: Mapping[str, str] = field(repr=False)


class PluginProcess:
    def __init__(self, launch: Launch, engine_address: str, reaper: Reaper, timeout: float) -> None:
        binary = launch.binary
        self._reaper = reaper
        self._stderr: deque[str] = deque(maxlen=_KEPT_LINES)
        self._panic = ""
        # No prefix: plugins put Unix sockets here, whose whole path must fit in about 100 bytes.
        self._temporary = Path(tempfile.mkdtemp(prefix=""))
        reaper.watch(self._temporary)
        start = partial(
            start_apart,
            [*_command(launch), engine_address],
            cwd=launch.work_dir,
            env=_environment(launch, self._temporary),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
        try:
            self._process = reaper.start(start, self._temporary)
        except OSError as error:
            self._remove_temporary()
            raise PluginError(f"{binary} cannot be started: {error.strerror}") from None
        first_line: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._stderr_reader = threading.Thread(target=self._keep_stderr, daemon=True)
        self._stderr_reader.start()
        threading.Thread(
            target=_drain, args=(self._process.stdout, first_line), daemon=True
        ).start()
        try:
            port = first_line.get(timeout=timeout).strip()
            why = "it ended, or printed something else, before its port"
        except queue.Empty:
            port, why = "", f"it printed no port within {timeout:g} s"
        except BaseException:
            self.close()
            raise
        if not port.isdecimal():
            self.close()
            raise PluginError(
                f"{binary} did not start as a plugin: {why}",
                "Run `pulumi install` in its folder, and use a current Pulumi CLI."
                if binary.name == SOURCE_MANIFEST
                else "Reinstall it with `pulumi plugin install --reinstall`.",
            )
        self.address = f"127.0.0.1:{port}"

    def last_words(self) -> str:
        """The panic message or last error line of a process that died. May quote secrets."""
        self._stderr_reader.join(1)
        return self._panic or (self._stderr[-1] if self._stderr else "no message")

    def close(self) -> None:
        end_process_tree(self._process.pid)
        self._process.wait()
        self._reaper.forget(self._process.pid)
        self._remove_temporary()

    def _remove_temporary(self) -> None:
        shutil.rmtree(self._temporary, ignore_errors=True)
        self._reaper.forget(self._temporary)

    def _keep_stderr(self) -> None:
        assert self._process.stderr
        with self._process.stderr as lines:
            for line in filter(None, map(str.strip, lines)):
                self._stderr.append(line)
                if line.startswith(("panic:", "fatal error:")) and not self._panic:
                    self._panic = line


def _command(launch: Launch) -> list[str]:
    """The plugin's binary or, for a plugin in source form, the CLI command that runs it."""
    if launch.binary.name != SOURCE_MANIFEST:
        return [str(launch.binary)]
    cli = shutil.which("pulumi", path=launch.env.get("PATH")) or "pulumi"
    return [cli, "plugin", "run", "--kind", "resource", str(launch.binary.parent)]


def _environment(launch: Launch, temporary: Path) -> dict[str, str]:
    given = {k: v for k, v in launch.env.items() if not k.startswith(_LOGGING_VARIABLES)}
    # A Go plugin's heap is small, so by default it spends much of its time collecting garbage.
    tuning = {"GOGC": "800", "GOMEMLIMIT": "1GiB"}
    # Plugins cache files in the temporary folder, and `pulumi up` must not find any from this run.
    return tuning | given | dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(temporary))


def _drain(stream: IO[str], first_line: "queue.SimpleQueue[str]") -> None:
    with stream:
        first_line.put(stream.readline())
        for _ in stream:
            pass
