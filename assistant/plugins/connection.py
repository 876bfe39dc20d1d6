"""Calls to one running plugin. Only what is on the read-only allowlist can be sent."""

from typing import Any, Final

import grpc
from google.protobuf.message import Message
from pulumi.runtime.proto import plugin_pb2, provider_pb2

from assistant.plugins.process import EngineStub, Launch, PluginProcess
from assistant.system.children import Reaper
from assistant.system.rpc import CHANNEL_OPTIONS

READ_ONLY_CALLS: Final[dict[str, type[Message]]] = {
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
"""Create and Update are absent even as previews: a plugin that ignores the flag would act."""

_PATIENCE: Final = {"Parameterize": 10, "GetSchema": 10}
"""Multiples of the timeout. The dynamic bridge downloads a provider, and generates its schema."""


class CallError(Exception):
    """The plugin answered with an error. Its text may quote secrets, so it is not the message."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text


class UnimplementedError(CallError):
    pass


class CrashError(CallError):
    pass


class HangError(CallError):
    pass


class Connection:
    def __init__(self, launch: Launch, engine: EngineStub, reaper: Reaper, timeout: float) -> None:
        self._timeout = timeout
        self._process = PluginProcess(launch, engine, reaper, timeout)
        self._channel = grpc.insecure_channel(self._process.address, options=CHANNEL_OPTIONS)
        self._methods = {
            name: self._channel.unary_unary(
                f"/pulumirpc.ResourceProvider/{name}",
                request_serializer=lambda request: request.SerializeToString(),
                response_deserializer=response.FromString,
            )
            for name, response in READ_ONLY_CALLS.items()
        }
        self.closed = False

    def call(self, method: str, request: Message) -> Any:
        if method not in self._methods:
            raise PermissionError(f"{method} is not a read-only call")
        timeout = self._timeout * _PATIENCE.get(method, 1)
        try:
            return self._methods[method](request, timeout=timeout)
        except ValueError:
            raise CrashError("the plugin was stopped") from None
        except grpc.RpcError as error:
            code, details = error.code(), error.details() or ""
        if code == grpc.StatusCode.DEADLINE_EXCEEDED:
            raise HangError(f"the plugin did not answer {method} within {timeout:g} s")
        if code in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED):
            raise CrashError(f"the plugin crashed in {method}: {self._process.last_words()}")
        if code == grpc.StatusCode.UNIMPLEMENTED:
            raise UnimplementedError(f"the plugin does not implement {method}")
        raise CallError(details)

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self._process.close()
            self._channel.close()
