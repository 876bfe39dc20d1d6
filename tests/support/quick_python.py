"""Cuts the start-up time of the Python processes that every test on the engine runs."""

import shlex
import sys
from pathlib import Path

from assistant.demo import plugin_server
from tests.support.places import SDK_CACHE

NO_COLLECTION = "import atexit, gc; gc.disable(); atexit.register(gc.freeze)"
"""A Pulumi program lives for a second, and spends a quarter of it collecting garbage."""
_PYTHON = """#!/bin/sh
case "$PYTHONPATH|$*" in "|-m pip list "* | {sdks}/*"|-m pip list "*)
  answer={folder}/$(echo "$PYTHONPATH|$*" | cksum | tr ' ' -)
  [ -s "$answer" ] || {{ {python} "$@" > "$answer.$$" && mv "$answer.$$" "$answer"; }} || exit
  exec cat "$answer"
esac
export PYTHONPATH="${{PYTHONPATH:+$PYTHONPATH:}}"{folder}
exec {python} "$@"
"""


def python_with_pip_cache(folder):
    """An interpreter that runs `pip list` once for each SDK. Pulumi asks before every program."""
    if sys.platform == "win32":
        return sys.executable
    paths = {"sdks": SDK_CACHE, "folder": folder, "python": sys.executable}
    (folder / "sitecustomize.py").write_text(NO_COLLECTION)
    script = folder / "python"
    script.write_text(_PYTHON.format(**{k: shlex.quote(str(v)) for k, v in paths.items()}))
    script.chmod(0o755)
    return str(script)


def install_plugin(pulumi_home, name, version, module):
    """Install a provider written in Python, so that it starts through `plugin_start.py`."""
    starter = Path(__file__).with_name("plugin_start.py")
    plugin_server.install(pulumi_home, name, version, str(starter), module.__file__)
