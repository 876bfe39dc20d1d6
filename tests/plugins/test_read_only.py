"""Plugins get only calls that change nothing."""

from contextlib import closing

import pytest
from pulumi.runtime.proto import provider_pb2

from assistant.demo.plugin_server import install
from assistant.model.release import Release
from assistant.plugins.connection import Connection
from assistant.plugins.locate import PluginHost
from assistant.plugins.process import Launch
from assistant.plugins.wire import to_struct
from assistant.system.children import Reaper
from tests.support import widget_plugin


def test_no_call_that_writes_reaches_a_plugin(tmp_path):
    install(tmp_path, "widgets", "1.0.0", widget_plugin.__file__)
    (tmp_path / "id-kept").write_text("untouched")
    host = PluginHost(tmp_path, tmp_path, {"WIDGETS_CLOUD": str(tmp_path)})
    kept = to_struct({"name": "kept"})
    requests = {
        "Create": provider_pb2.CreateRequest(properties=kept, preview=True),
        "Update": provider_pb2.UpdateRequest(id="id-kept", news=kept, preview=True),
        "Delete": provider_pb2.DeleteRequest(id="id-kept"),
        "Invoke": provider_pb2.InvokeRequest(),
        "Call": provider_pb2.CallRequest(),
        "Construct": provider_pb2.ConstructRequest(),
    }
    binary = host.locate(Release("widgets", "1.0.0"))
    with (
        closing(Reaper()) as reaper,
        closing(Connection(Launch(binary, tmp_path, host.env), reaper, 120)) as connection,
    ):
        assert connection.call("GetSchema", provider_pb2.GetSchemaRequest()).schema
        for method, request in requests.items():
            with pytest.raises(PermissionError):
                connection.call(method, request)
    assert (tmp_path / "id-kept").read_text() == "untouched"
