"""A provider that writes down every request it gets, byte for byte.

Its Read acts on the resource's name, as pulumi-kubernetes and pulumi-gcp do in the same trouble.
"""

import base64
import json
import os
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
from google.protobuf.empty_pb2 import Empty
from google.protobuf.message_factory import GetMessageClass
from google.rpc.status_pb2 import Status
from pulumi.runtime.proto import engine_pb2, engine_pb2_grpc, plugin_pb2
from pulumi.runtime.proto import provider_pb2 as protocol

from assistant.model.values import revealed
from assistant.plugins.wire import from_struct, to_struct

LOG_VARIABLE = "RECORDER_LOG"
THING = "recorder:index:Thing"
METHODS = protocol.DESCRIPTOR.services_by_name["ResourceProvider"].methods_by_name


def recorded(log):
    """Each call so far, with its request parsed where the installed SDK knows the method."""
    calls = [json.loads(line) for line in Path(log).read_text().splitlines()]
    for call in calls:
        if call["method"] in METHODS:
            kind = GetMessageClass(METHODS[call["method"]].input_type)
            call["request"] = kind.FromString(base64.b64decode(call["request"]))
    return calls


class Recorder(grpc.GenericRpcHandler):
    def __init__(self, version, engine_address):
        self.version, self.config, self.lock = version, {}, threading.Lock()
        self.engine = engine_pb2_grpc.EngineStub(grpc.insecure_channel(engine_address))

    def service(self, details):
        method = details.method.rpartition("/")[2]

        def handle(data, context):
            call = {"version": self.version, "method": method, "tmp": tempfile.gettempdir()}
            with self.lock, Path(os.environ[LOG_VARIABLE]).open("a") as log:
                print(json.dumps(call | {"request": base64.b64encode(data).decode()}), file=log)
            if not hasattr(self, method):
                context.abort(grpc.StatusCode.UNIMPLEMENTED, method)
            request = GetMessageClass(METHODS[method].input_type).FromString(data)
            return getattr(self, method)(request, context).SerializeToString()

        return grpc.unary_unary_rpc_method_handler(handle)

    def Handshake(self, request, context):
        return protocol.ProviderHandshakeResponse(
            accept_secrets=True, accept_resources=True, supports_autonaming_configuration=True
        )

    def GetPluginInfo(self, request, context):
        return plugin_pb2.PluginInfo(version=self.version)

    def CheckConfig(self, request, context):
        return protocol.CheckResponse(inputs=request.news)

    def DiffConfig(self, request, context):
        return protocol.DiffResponse()

    def Configure(self, request, context):
        if not request.sends_old_inputs_to_delete:
            context.abort(grpc.StatusCode.UNKNOWN, "this provider needs a newer engine")
        self.config = revealed(from_struct(request.args))
        return protocol.ConfigureResponse()

    def Check(self, request, context):
        olds, news = from_struct(request.olds), from_struct(request.news)
        defaults = {"name": olds.get("name", f"{request.name}-a1b2"), "tier": "basic"}
        filled = [key for key in defaults if key not in news]
        return protocol.CheckResponse(inputs=to_struct(defaults | news | {"__defaults": filled}))

    def Diff(self, request, context):
        return protocol.DiffResponse()

    def Create(self, request, context):
        return protocol.CreateResponse(id=f"id-{request.name}", properties=request.properties)

    def Update(self, request, context):
        return protocol.UpdateResponse(properties=request.news)

    def Cancel(self, request, context):
        return Empty()

    def Read(self, request, context):
        name, stored = request.name, from_struct(request.properties)
        if self.config.get("token") == "expired":
            context.abort(grpc.StatusCode.UNKNOWN, "401: the token has expired")
        if name == "hangs":
            time.sleep(600)
        if name in ("unreachable", "unreachable-gone"):
            self.warn("the cluster is unreachable", urn=request.urn)
        if name == "warns-without-urn":
            self.warn("the cluster is unreachable")
        if name == "chatty":
            self.warn("another is deprecated", urn=f"{request.urn}-2")
            self.warn("waiting for pods", urn=request.urn, ephemeral=True)
            self.engine.Log(engine_pb2.LogRequest(severity=engine_pb2.INFO, urn=request.urn))
        if name in ("unready", "unready-without-state"):
            live = {"id": request.id, "properties": to_struct(stored | {"replicas": 0})}
            status = Status(code=2, message="not ready")
            failure = protocol.ErrorResourceInitFailed(**(live if name == "unready" else {}))
            status.details.add().Pack(failure)
            context.set_trailing_metadata([("grpc-status-details-bin", status.SerializeToString())])
            context.abort(grpc.StatusCode.UNKNOWN, "not ready")
        if name.endswith("gone"):
            return protocol.ReadResponse()
        return protocol.ReadResponse(
            id=request.id, properties=request.properties, inputs=request.inputs
        )

    def warn(self, message, **fields):
        self.engine.Log(
            engine_pb2.LogRequest(severity=engine_pb2.WARNING, message=message, **fields)
        )


if __name__ == "__main__":
    server = grpc.server(ThreadPoolExecutor(8), [Recorder(sys.argv[1], sys.argv[-1])])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    print(port, flush=True)
    parent = os.getppid()
    try:
        while os.getppid() == parent:
            time.sleep(0.2)
    finally:
        os._exit(0)
