"""Receives raw engine events without letting them touch the disk: errors in them quote secrets.

The SDK's own parser drops fields and skips events that it does not know, so it is not used.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import grpc
from packaging.version import Version
from pulumi.runtime.proto import events_pb2

from assistant.system.rpc import CHANNEL_OPTIONS

OnLine = Callable[[str], None]
_FIRST_WITH_SOCKET = Version("3.206.0")


def event_log(cli_version: Version, folder: Path, on_line: OnLine) -> AbstractContextManager[str]:
    """Gives the value for `--event-log`. All events have been delivered once it is left."""
    if sys.platform != "win32":
        return through_pipe(folder / "events", on_line)
    if cli_version >= _FIRST_WITH_SOCKET:
        return through_socket(on_line)
    return through_file(folder / "events", on_line)


@contextmanager
def through_pipe(path: Path, on_line: OnLine) -> Iterator[str]:
    os.mkfifo(path, 0o600)
    reading = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    # Our own writer keeps the pipe open until the CLI has run, whether or not it opens the log.
    keeper = os.open(path, os.O_WRONLY)
    os.set_blocking(reading, True)
    reader = threading.Thread(target=_read, args=(reading, on_line), daemon=True)
    reader.start()
    try:
        yield str(path)
    finally:
        os.close(keeper)
        reader.join()
        path.unlink()


@contextmanager
def through_socket(on_line: OnLine) -> Iterator[str]:
    def stream(requests: Iterable[events_pb2.EventRequest], context: object) -> bytes:
        for request in requests:
            on_line(request.event)
        return b""

    method = grpc.stream_unary_rpc_method_handler(stream, events_pb2.EventRequest.FromString)
    handler = grpc.method_handlers_generic_handler("pulumirpc.Events", {"StreamEvents": method})
    server = grpc.server(ThreadPoolExecutor(1), [handler], options=CHANNEL_OPTIONS)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield f"tcp://127.0.0.1:{port}"
    finally:
        server.stop(grace=30).wait()


@contextmanager
def through_file(path: Path, on_line: OnLine) -> Iterator[str]:
    """Uses a private file, and removes it at once. An old CLI on Windows has no other way."""
    path.touch(0o600)
    try:
        yield str(path)
        _read(path, on_line)
    finally:
        path.unlink()


def _read(source: int | Path, on_line: OnLine) -> None:
    with open(source, encoding="utf-8", errors="replace", newline="\n") as lines:
        for line in lines:
            on_line(line)
