"""Calls to one running plugin. Only what is on the read-only allowlist can be sent."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Final

import grpc
from google.protobuf.message import Message
from google.rpc.status_pb2 import Status  # type: ignore[import-untyped]
from pulumi.runtime.proto import plugin_pb2, provider_pb2

from assistant.plugins.engine_stub import EngineStub
from assistant.plugins.process import Launch, PluginProcess
from assistant.system.children import Reaper
from assistant.system.rpc import CHANNEL_OPTIONS

READ_ONLY_CALLS: Final[dict[str, type[Message]]] = {
    "Handshake": provider_pb2.ProviderHandshakeResponse,
    "GetPluginInfo": plugin_pb2.PluginInfo,
    "Parameterize": provider_pb2.ParameterizeResponse,
    "GetSchema": provider_pb2.GetSchemaResponse,
    "CheckConfig": provider_pb2.CheckResponse,
    "DiffConfig": provider_pb2.DiffResponse,
    "Configure": provider_pb2.ConfigureResponse,
    "Check": provider_pb2.CheckResponse,
    "Diff": provider_pb2.DiffResponse,
    "Read": provider_pb2.ReadResponse,
}
"""Create and Update are not allowed even as previews: a plugin could ignore that flag."""

_STATUS_TRAILER: Final = "grpc-status-details-bin"
_PATIENCE: Final = {"Parameterize": 10, "GetSchema": 10}
"""Multiples of the timeout. The dynamic bridge downloads a provider, and generates its schema."""
_QUESTIONS: Final = ("Check", "Diff")
"""Their answers depend on the request alone, so a repeat is not sent. A failed one is."""
_MOST_ANSWERS: Final = 8192
_ONCE: Final = ("Handshake", "Parameterize")
"""A plugin takes each of these only once, so a repeat gets the first outcome."""


class CallError(Exception):
    """A call failed. `text` may quote secrets, so it is kept out of the exception's message."""

    def __init__(self, text: str, details: Sequence[Any] = ()) -> None:
        super().__init__()
        self.text = text
        self.details = details
        """The protobuf messages that the plugin attached to its error, still packed."""


class UnimplementedError(CallError):
    """The plugin does not have this call."""


class CrashError(CallError):
    """The plugin's process died."""


class HangError(CallError):
    """The plugin did not answer in time, or is no longer asked."""


class Connection:
    """Starts a plugin. Raises PluginError if it does not start."""

    def __init__(self, launch: Launch, reaper: Reaper, timeout: float) -> None:
        self.binary = launch.binary
        self.timeout = timeout
        self.engine = EngineStub()
        try:
            self._process = PluginProcess(launch, self.engine.address, reaper, timeout)
        except BaseException:
            self.engine.close()
            raise
        self._channel = grpc.insecure_channel(self._process.address, options=CHANNEL_OPTIONS)
        self._methods = {
            name: self._channel.unary_unary(
                f"/pulumirpc.ResourceProvider/{name}",
                response_deserializer=response.FromString,
            )
            for name, response in READ_ONLY_CALLS.items()
        }
        self._outcomes: dict[str, Message | CallError] = {}
        self._answer = lru_cache(_MOST_ANSWERS)(self._send)
        self.closed = False

    def call(self, method: str, request: Message) -> Any:
        sent = request.SerializeToString(deterministic=True)
        if method in _QUESTIONS:
            return self._answer(method, sent)
        if method not in _ONCE:
            return self._send(method, sent)
        if method not in self._outcomes:
            try:
                self._outcomes[method] = self._send(method, sent)
            except CallError as error:
                self._outcomes[method] = error
        if isinstance(outcome := self._outcomes[method], CallError):
            raise outcome
        return outcome

    def _send(self, method: str, request: bytes) -> Any:
        if method not in self._methods:
            raise PermissionError(f"{method} is not a read-only call")
        timeout = self.timeout * _PATIENCE.get(method, 1)
        try:
            return self._methods[method](request, timeout=timeout)
        except ValueError:
            raise CrashError("the plugin was stopped") from None
        except grpc.RpcError as error:
            code, text = error.code(), error.details() or ""
            trailers: dict[str, Any] = dict(error.trailing_metadata() or ())
        if code == grpc.StatusCode.DEADLINE_EXCEEDED:
            raise HangError(f"the plugin did not answer {method} within {timeout:g} s")
        if code in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED):
            raise CrashError(f"the plugin crashed in {method}: {self._process.last_words()}")
        if code == grpc.StatusCode.UNIMPLEMENTED:
            raise UnimplementedError(f"the plugin does not implement {method}")
        raise CallError(text, Status.FromString(trailers.get(_STATUS_TRAILER, b"")).details)

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self._process.close()
            self._channel.close()
            self.engine.close()
