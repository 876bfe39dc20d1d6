"""Runs a test provider without loading Pulumi's SDK: `plugin_start.py FILE VERSION`.

A provider needs only the protocol's messages. Importing them in the ordinary way loads the whole
SDK first, which doubles the time that the provider takes to start.
"""

import runpy
import sys
from importlib import util

if __name__ == "__main__":
    for name in ("pulumi", "pulumi.runtime", "pulumi.runtime.proto"):
        # The package is known, but its `__init__.py` does not run.
        sys.modules[name] = util.module_from_spec(util.find_spec(name))
    del sys.argv[0]
    runpy.run_path(sys.argv[0], run_name="__main__")
