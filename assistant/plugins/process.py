"""A plugin process, and the minimal engine that it calls back."""

import queue
import subprocess
import threading
from collections import deque
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import grpc

from assistant.model.errors import PluginError
from assistant.system.children import Reaper, end_process_tree, start_apart
from assistant.system.rpc import CHANNEL_OPTIONS

_KEPT_LINES = 400


class EngineStub:
    """Accepts a plugin's log lines and health checks, and keeps nothing: logs quote secrets."""

    def __init__(self) -> None:
        log = grpc.unary_unary_rpc_method_handler(lambda request, context: b"")
        # Field 1 set to 1 is SERVING. Go plugins exit once this stops answering.
        health = grpc.unary_unary_rpc_method_handler(lambda request, context: b"\x08\x01")
        handlers = [
            grpc.method_handlers_generic_handler("pulumirpc.Engine", {"Log": log}),
            grpc.method_handlers_generic_handler("grpc.health.v1.Health", {"Check": health}),
        ]
        self._server = grpc.server(ThreadPoolExecutor(2), handlers, options=CHANNEL_OPTIONS)
        self.address = f"127.0.0.1:{self._server.add_insecure_port('127.0.0.1:0')}"
        self._server.start()

    def close(self) -> None:
        self._server.stop(0)


@dataclass(frozen=True)
class Launch:
    binary: Path
    work_dir: Path
    env: Mapping[str, str] = field(repr=False)


class PluginProcess:
    def __init__(self, launch: Launch, engine: EngineStub, reaper: Reaper, timeout: float) -> None:
        binary = launch.binary
        self._reaper = reaper
        self._stderr: deque[str] = deque(maxlen=_KEPT_LINES)
        self._panic = ""
        # PULUMI_DEBUG_GRPC would make the plugin write our requests, secrets included, to a file.
        env = {key: value for key, value in launch.env.items() if key != "PULUMI_DEBUG_GRPC"}
        # A Go plugin's heap is small, so by default it spends much of its time collecting garbage.
        env = {"GOGC": "800", "GOMEMLIMIT": "1GiB", **env}
        try:
            self._process = start_apart(
                [str(binary), engine.address],
                cwd=launch.work_dir,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                errors="replace",
            )
        except OSError as error:
            raise PluginError(f"{binary} cannot be started: {error.strerror}") from None
        reaper.watch(self._process.pid)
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
                "Reinstall it with `pulumi plugin install --reinstall`.",
            )
        self.address = f"127.0.0.1:{port}"

    def last_words(self) -> str:
        """Why the process died, as far as it said. May quote secrets."""
        self._stderr_reader.join(1)
        return self._panic or (self._stderr[-1] if self._stderr else "no message")

    def close(self) -> None:
        end_process_tree(self._process.pid)
        self._process.wait()
        self._reaper.forget(self._process.pid)

    def _keep_stderr(self) -> None:
        assert self._process.stderr
        with self._process.stderr as lines:
            for line in filter(None, map(str.strip, lines)):
                self._stderr.append(line)
                if line.startswith(("panic:", "fatal error:")) and not self._panic:
                    self._panic = line


def _drain(stream: IO[str], first_line: "queue.SimpleQueue[str]") -> None:
    with stream:
        first_line.put(stream.readline())
        for _ in stream:
            pass
