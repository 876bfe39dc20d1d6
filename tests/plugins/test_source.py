"""Plugins in source form, which the CLI starts for the tool."""

import os
from contextlib import closing

import pytest

from assistant.demo.sandbox import Sandbox
from assistant.model.errors import PluginError
from assistant.model.redaction import Redactor
from assistant.model.release import Release
from assistant.plugins.locate import PluginHost
from assistant.plugins.pool import PluginPool
from assistant.system.children import Reaper
from tests.support.places import ROOT
from tests.support.widget_plugin import WIDGET

pytestmark = pytest.mark.bridge

SERVES = """
from assistant.demo.plugin_server import serve
from tests.support.widget_plugin import Widgets

serve(Widgets("1.0.0"))
"""


def schema_from(sandbox, folder, source, declared=()):
    folder.mkdir(parents=True)
    (folder / "PulumiPlugin.yaml").write_text("runtime: python\n")
    (folder / "__main__.py").write_text(source)
    env = {**os.environ, **sandbox.env, "PYTHONPATH": str(ROOT), "WIDGETS_CLOUD": str(folder)}
    host = PluginHost(sandbox.project, sandbox.home, env, declared)
    with closing(Reaper()) as reaper, closing(PluginPool(host, Redactor(), reaper)) as pool:
        return pool.schema(Release("widgets", "1.0.0"))


def test_one_in_the_plugin_cache_is_started(engine, tmp_path):
    sandbox = Sandbox(tmp_path)
    folder = sandbox.home / "plugins" / "resource-widgets-v1.0.0"
    assert schema_from(sandbox, folder, SERVES).resource(WIDGET)


def test_one_that_the_project_names_is_started(engine, tmp_path):
    declared = [{"name": "widgets", "path": str(tmp_path / "own")}]
    assert schema_from(Sandbox(tmp_path), tmp_path / "own", SERVES, declared).resource(WIDGET)


def test_one_that_lacks_its_dependencies_says_how_to_install_them(engine, tmp_path):
    sandbox = Sandbox(tmp_path)
    folder = sandbox.home / "plugins" / "resource-widgets-v1.0.0"
    with pytest.raises(PluginError, match="pulumi install"):
        schema_from(sandbox, folder, "import not_installed")
