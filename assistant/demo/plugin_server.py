"""Serves a provider written in Python over Pulumi's protocol, for the demo and the tests."""

import json
import os
import re
import sys
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Protocol

import grpc
from google.protobuf.empty_pb2 import Empty
from google.protobuf.message_factory import GetMessageClass
from pulumi.runtime.proto import plugin_pb2
from pulumi.runtime.proto import provider_pb2 as protocol

from assistant.model.values import Properties
from assistant.plugins.wire import from_struct, to_struct
from assistant.system.launcher import write_launcher

Functions = Mapping[str, Callable[[Properties], Properties]]


class ProviderError(Exception):
    """An error that the plugin returns to its caller."""


class Behaviour(Protocol):
    """What a provider does. `write` creates a resource if `id` is None, and else updates it."""

    version: str

    def schema(self) -> dict[str, Any]: ...

    def configure(self, config: Properties) -> None: ...

    def replaces_provider(self, old: Properties, new: Properties) -> list[str]: ...

    def check(self, urn: str, news: Properties) -> Properties: ...

    def diff(self, urn: str, olds: Properties, news: Properties) -> protocol.DiffResponse: ...

    def read(self, urn: str, id: str, olds: Properties) -> Properties | None: ...

    def write(self, urn: str, id: str | None, news: Properties) -> Properties: ...

    def delete(self, urn: str, id: str, olds: Properties) -> None: ...


def diff_response(
    kinds: dict[str, str], *, detailed: bool = True, delete_first: bool = False
) -> protocol.DiffResponse:
    """Build a Diff response from the kind of change at each path, such as `UPDATE_REPLACE`."""
    names = {path: re.split(r"[.\[]", path)[0] for path in kinds}
    replaces = [names[path] for path, kind in kinds.items() if kind.endswith("REPLACE")]
    details = {
        path: protocol.PropertyDiff(kind=protocol.PropertyDiff.Kind.Value(kind))
        for path, kind in kinds.items()
    }
    return protocol.DiffResponse(
        changes=protocol.DiffResponse.DIFF_SOME if kinds else protocol.DiffResponse.DIFF_NONE,
        diffs=names.values(),
        replaces=replaces,
        deleteBeforeReplace=delete_first and bool(replaces),
        detailedDiff=details if detailed else None,
        hasDetailedDiff=detailed,
    )


class _Servicer:
    def __init__(self, behaviour: Behaviour, functions: Functions) -> None:
        self._provider = behaviour
        self._functions = functions

    def GetPluginInfo(self, request: Any) -> Any:
        return plugin_pb2.PluginInfo(version=self._provider.version)

    def GetSchema(self, request: Any) -> Any:
        return protocol.GetSchemaResponse(schema=json.dumps(self._provider.schema()))

    def DiffConfig(self, request: Any) -> Any:
        keys = self._provider.replaces_provider(
            from_struct(request.olds), from_struct(request.news)
        )
        return (
            diff_response(dict.fromkeys(keys, "UPDATE_REPLACE"))
            if keys
            else protocol.DiffResponse()
        )

    def Configure(self, request: Any) -> Any:
        self._provider.configure(from_struct(request.args))
        return protocol.ConfigureResponse()

    def Invoke(self, request: Any) -> Any:
        if request.tok not in self._functions:
            raise ProviderError(f"there is no function {request.tok}")
        result = self._functions[request.tok](from_struct(request.args))
        fields: dict[str, Any] = {"return": to_struct(result)}
        return protocol.InvokeResponse(**fields)

    def Check(self, request: Any) -> Any:
        checked = self._provider.check(request.urn, from_struct(request.news))
        return protocol.CheckResponse(inputs=to_struct(checked))

    def Diff(self, request: Any) -> Any:
        return self._provider.diff(
            request.urn, from_struct(request.olds), from_struct(request.news)
        )

    def Read(self, request: Any) -> Any:
        outputs = self._provider.read(request.urn, request.id, from_struct(request.properties))
        if outputs is None:
            return protocol.ReadResponse()
        return protocol.ReadResponse(
            id=request.id, properties=to_struct(outputs), inputs=request.inputs
        )

    def Create(self, request: Any) -> Any:
        outputs = self._provider.write(request.urn, None, from_struct(request.properties))
        return protocol.CreateResponse(id=outputs["id"], properties=to_struct(outputs))

    def Update(self, request: Any) -> Any:
        outputs = self._provider.write(request.urn, request.id, from_struct(request.news))
        return protocol.UpdateResponse(properties=to_struct(outputs))

    def Delete(self, request: Any) -> Any:
        self._provider.delete(request.urn, request.id, from_struct(request.properties))
        return Empty()


def _handler(method: Callable[[Any], Any], request_type: Any) -> Any:
    def handle(request: Any, context: Any) -> Any:
        try:
            return method(request)
        except ProviderError as error:
            context.abort(grpc.StatusCode.UNKNOWN, str(error))

    return grpc.unary_unary_rpc_method_handler(
        handle, request_type.FromString, lambda response: response.SerializeToString()
    )


def serve(behaviour: Behaviour, functions: Functions | None = None) -> None:
    """Run as a plugin: print the port, then answer calls until the parent process ends."""
    servicer = _Servicer(behaviour, functions or {})
    handlers = {
        method.name: _handler(getattr(servicer, method.name), GetMessageClass(method.input_type))
        for method in protocol.DESCRIPTOR.services_by_name["ResourceProvider"].methods
        if hasattr(servicer, method.name)
    }
    service = grpc.method_handlers_generic_handler("pulumirpc.ResourceProvider", handlers)
    server = grpc.server(ThreadPoolExecutor(8), [service])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    print(port, flush=True)
    parent = os.getppid()
    try:
        while os.getppid() == parent:
            time.sleep(0.2)
    except KeyboardInterrupt:
        pass
    os._exit(0)


def install(pulumi_home: Path, name: str, version: str, *python_arguments: str) -> None:
    """Install a Python program as this version of a plugin. It gets the version as an argument."""
    folder = pulumi_home / "plugins" / f"resource-{name}-v{version}"
    folder.mkdir(parents=True, exist_ok=True)
    command = [sys.executable, "-P", *python_arguments, version]
    write_launcher(folder / f"pulumi-resource-{name}", command)
