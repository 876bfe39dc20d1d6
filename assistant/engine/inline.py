"""Hosts an inline program for one preview, as `Stack.preview` does."""

import asyncio
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Final

import grpc
from pulumi.automation._server import LanguageServer
from pulumi.runtime.proto import language_pb2, language_pb2_grpc

from assistant.engine.cli import Cli
from assistant.system.rpc import CHANNEL_OPTIONS

_WIND_DOWN_SECONDS: Final = 10
_TURN_SECONDS: Final = 0.02


class _Host(LanguageServer):
    def __init__(self, program: Callable[[], Any]) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None

        def note_loop_and_run() -> Any:
            self._loop = asyncio.get_running_loop()
            return program()

        super().__init__(note_loop_and_run)
        self.idle = threading.Event()
        self.idle.set()

    def Run(self, request: object, context: object) -> object:
        self.idle.clear()
        try:
            return super().Run(request, context)  # type: ignore[no-untyped-call]
        except (grpc.RpcError, asyncio.InvalidStateError):
            # After a failed step the engine is gone, and the SDK would log its failed last call.
            return language_pb2.RunResponse(bail=True)
        finally:
            if self._loop and not self._loop.is_closed():
                _cancel_tasks_and_close(self._loop)
            self.idle.set()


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
        host.idle.wait(_WIND_DOWN_SECONDS)


def _cancel_tasks_and_close(loop: asyncio.AbstractEventLoop) -> None:
    """Ends the tasks that the SDK leaves pending when the engine goes away.

    Otherwise their shutdown code runs at some later garbage collection, and there it can stop the
    transforms of another preview.
    """
    loop.set_exception_handler(lambda *_: None)  # The SDK's handler would stop the loop.
    deadline = time.monotonic() + _WIND_DOWN_SECONDS
    while (tasks := asyncio.all_tasks(loop)) and time.monotonic() < deadline:
        for task in tasks:
            task.cancel()
        # Let them run briefly, then look again: a task may catch its cancellation or start another.
        loop.call_later(_TURN_SECONDS, loop.stop)
        loop.run_forever()
    loop.close()
