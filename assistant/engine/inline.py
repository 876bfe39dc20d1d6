"""Hosts an inline program for one preview, as `Stack.preview` does."""

import asyncio
import gc
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Final

import grpc
from pulumi.automation._server import LanguageServer
from pulumi.runtime.proto import language_pb2, language_pb2_grpc

from assistant.engine.cli import Cli
from assistant.system.rpc import CHANNEL_OPTIONS

_WIND_DOWN_SECONDS: Final = 10


class _Host(LanguageServer):
    def __init__(self, program: Any) -> None:
        super().__init__(program)
        self.idle = threading.Event()
        self.idle.set()
        self.cut_short = False

    def Run(self, request: object, context: object) -> object:
        self.idle.clear()
        try:
            response = super().Run(request, context)  # type: ignore[no-untyped-call]
        except (grpc.RpcError, asyncio.InvalidStateError):
            # After a failed step the engine is gone, and the SDK would log its failed last call.
            response = language_pb2.RunResponse(bail=True)
        self.cut_short = bool(response.error or response.bail)
        self.idle.set()
        return response


@contextmanager
def program_arguments_for(cli: Cli) -> Iterator[list[str]]:
    program = cli.workspace.program
    if program is None:
        yield ["--exec-kind", "auto.local"]
        return
    host = _Host(program)
    server = grpc.server(ThreadPoolExecutor(4), options=CHANNEL_OPTIONS)
    language_pb2_grpc.add_LanguageRuntimeServicer_to_server(host, server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield [f"--client=127.0.0.1:{port}", "--exec-kind", "auto.inline"]
    finally:
        server.stop(0)
        if host.idle.wait(_WIND_DOWN_SECONDS) and host.cut_short:
            _collect_abandoned_coroutines()


def _collect_abandoned_coroutines() -> None:
    """Frees a failed program's coroutines now, or their shutdown code would hit a later preview."""
    hook = sys.unraisablehook
    sys.unraisablehook = lambda unraisable: None
    try:
        gc.collect()
    finally:
        sys.unraisablehook = hook
