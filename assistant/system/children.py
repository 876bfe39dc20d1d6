"""Starts child processes, and makes sure that none, and no scratch folder, outlives a command."""

import contextlib
import json
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, AnyStr

import psutil

from assistant.system.reaper import descendants_of, end_family, end_started_with, process_of

FOLDER_VARIABLE = "ASSISTANT_SCRATCH_FOLDER"
"""Set this variable to the folder that `Reaper.start` gets, so that it can find the new process."""
_POLL_SECONDS = 0.05
_WAITS_BETWEEN_LOOKS = 20
_WAITS_FOR_PIPES = 100


def start_apart(command: Sequence[str], **options: Any) -> "subprocess.Popen[Any]":
    """Starts a process in its own session: Ctrl-C misses it, and its children can be found."""
    group = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    return subprocess.Popen(command, start_new_session=True, creationflags=group, **options)


def finished(
    process: "subprocess.Popen[bytes]",
    stdin: bytes = b"",
    meanwhile: Callable[[], None] = lambda: None,
) -> tuple[bytes, bytes]:
    """Waits for the process, calling `meanwhile` often, and returns its output and its errors.

    It waits in short steps, since only then does Windows deliver Ctrl-C. A child that outlives the
    process and holds its pipes is killed, as the language host does on Windows.
    """
    descendants: set[psutil.Process] = set()
    waits = waits_since_exit = 0
    while not stdin:
        with contextlib.suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=_POLL_SECONDS)
        meanwhile()
        waits += 1
        waits_since_exit += process.poll() is not None
        if waits_since_exit == _WAITS_FOR_PIPES:
            for orphan in descendants:
                with contextlib.suppress(psutil.Error):
                    orphan.kill()
        elif not waits_since_exit and waits % _WAITS_BETWEEN_LOOKS == 0:
            # An orphan has no parent to be found by, so they are noted while they have one.
            descendants.update(descendants_of(process_of(process.pid)))
    return process.communicate(stdin)


def text_of(output: bytes | None) -> str:
    """Decode a process's output, whatever bytes it holds."""
    return (output or b"").decode(errors="replace")


def end_process_tree(pid: int) -> None:
    """Kills a process from `start_apart`, and all that it started. Call it before waiting."""
    end_family(pid, process_of(pid))


class Reaper:
    """A helper process that cleans up when this one dies, even by SIGKILL.

    It learns of the death from its standard input closing.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def watch(self, item: int | Path) -> None:
        """Kill this process, or remove this folder, unless it is forgotten first."""
        self._send("watch", item)

    def forget(self, item: int | Path) -> None:
        self._send("forget", item)

    def start(
        self, start: Callable[[], "subprocess.Popen[AnyStr]"], folder: Path
    ) -> "subprocess.Popen[AnyStr]":
        """Call `start`, and kill the process that it returns if this one dies.

        If this process is stopped before `start` returns, the new one is found by looking for
        `folder` in environment variables. So pass a watched folder that only its environment names.
        """
        self._send("starting", folder)
        try:
            process = start()
            self.watch(process.pid)
            return process
        except BaseException:
            end_started_with(str(folder))
            raise
        finally:
            self._send("started", folder)

    @contextlib.contextmanager
    def private_folder(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="assistant-", ignore_cleanup_errors=True) as name:
            self.watch(Path(name))
            try:
                yield Path(name)
            finally:
                self.forget(Path(name))

    def close(self) -> None:
        with self._lock:
            process, self._process = self._process, None
        if process:
            process.communicate()

    def _send(self, verb: str, item: int | Path) -> None:
        line = json.dumps([verb, item if isinstance(item, int) else str(item)]) + "\n"
        with self._lock, contextlib.suppress(OSError):
            if self._process is None and verb == "watch":
                self._process = start_apart(
                    [sys.executable, "-P", str(Path(__file__).with_name("reaper.py"))],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    bufsize=0,
                )
            if self._process and self._process.stdin:
                self._process.stdin.write(line.encode())
