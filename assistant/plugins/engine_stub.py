"""The part of Pulumi's engine that a plugin calls back: its log and its health check."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Final

import grpc
from pulumi.runtime.proto import engine_pb2

from assistant.system.rpc import CHANNEL_OPTIONS

_SERVING: Final = b"\x08\x01"
"""An encoded health response. Go plugins exit once they stop getting it."""


class EngineStub:
    """Serves one plugin. Log lines can quote secrets, so none is printed or stored on disk."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._collectors: dict[object, tuple[str, list[str]]] = {}
        log = grpc.unary_unary_rpc_method_handler(self._log, engine_pb2.LogRequest.FromString)
        health = grpc.unary_unary_rpc_method_handler(lambda request, context: _SERVING)
        handlers = [
            grpc.method_handlers_generic_handler("pulumirpc.Engine", {"Log": log}),
            grpc.method_handlers_generic_handler("grpc.health.v1.Health", {"Check": health}),
        ]
        self._server = grpc.server(ThreadPoolExecutor(2), handlers, options=CHANNEL_OPTIONS)
        self.address = f"127.0.0.1:{self._server.add_insecure_port('127.0.0.1:0')}"
        self._server.start()

    @contextmanager
    def collecting(self, urn: str, warnings: list[str]) -> Iterator[None]:
        """Append to `warnings` each warning or error that names this resource, or none."""
        key = object()
        with self._lock:
            self._collectors[key] = (urn, warnings)
        try:
            yield
        finally:
            with self._lock:
                del self._collectors[key]

    def close(self) -> None:
        self._server.stop(0)

    def _log(self, line: Any, context: Any) -> bytes:
        # An ephemeral line is a progress message, which the CLI overwrites with the next one.
        if line.severity >= engine_pb2.WARNING and not line.ephemeral:
            with self._lock:
                for urn, warnings in self._collectors.values():
                    if line.urn in (urn, ""):
                        warnings.append(line.message.strip())
        return b""
