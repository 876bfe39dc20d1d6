"""A fake provider for one preview. It records the program's inputs, which events would mask."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc
from google.protobuf.empty_pb2 import Empty
from pulumi.runtime.proto import plugin_pb2, provider_pb2, provider_pb2_grpc

from assistant.model.values import Properties
from assistant.plugins.wire import from_struct
from assistant.system.rpc import CHANNEL_OPTIONS


class InputListener(provider_pb2_grpc.ResourceProviderServicer):
    """Answers "same" to everything. It supports no preview, so the engine sends no Create."""

    def __init__(self, packages: Iterable[str]) -> None:
        self.inputs: dict[str, Properties] = {}
        self._server = grpc.server(ThreadPoolExecutor(4), options=CHANNEL_OPTIONS)
        provider_pb2_grpc.add_ResourceProviderServicer_to_server(self, self._server)
        port = self._server.add_insecure_port("127.0.0.1:0")
        self.env = {"PULUMI_DEBUG_PROVIDERS": ",".join(f"{name}:{port}" for name in packages)}
        self._server.start()

    def close(self) -> None:
        self._server.stop(0)

    def Attach(self, request: Any, context: Any) -> Empty:
        return Empty()

    def Cancel(self, request: Any, context: Any) -> Empty:
        return Empty()

    def GetPluginInfo(self, request: Any, context: Any) -> plugin_pb2.PluginInfo:
        return plugin_pb2.PluginInfo()

    def Configure(self, request: Any, context: Any) -> provider_pb2.ConfigureResponse:
        return provider_pb2.ConfigureResponse(acceptSecrets=True)

    def Check(self, request: Any, context: Any) -> provider_pb2.CheckResponse:
        self.inputs[request.urn] = from_struct(request.news)
        return provider_pb2.CheckResponse(inputs=request.news)

    def Diff(self, request: Any, context: Any) -> provider_pb2.DiffResponse:
        return provider_pb2.DiffResponse(changes=provider_pb2.DiffResponse.DIFF_NONE)
