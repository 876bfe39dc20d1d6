"""Builds the stack that `assistant demo` checks and repairs."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Final

from assistant.demo.sandbox import DnsSandbox
from assistant.engine.cli import Cli, open_workspace
from assistant.model.errors import PluginError
from assistant.model.release import Release
from assistant.system.children import Reaper
from assistant.upgrade.session import plugin_host

OLD: Final = "3.6.0"
NEW: Final = "4.15.0"
EDITS: Final = {"host1": {"value": "198.51.100.7"}, "host2": {"name": "renamed"}}


@contextmanager
def bumped_stack(progress: Callable[[str], None]) -> Iterator[tuple[DnsSandbox, bool]]:
    """Deploy 50 DNS records on the old release, then bump the provider and edit two records.

    Yields the sandbox, and True if it has the real plugins rather than the stand-in.
    """
    with closing(Reaper()) as reaper, reaper.private_folder() as folder:
        progress("Looking for the Cloudflare plugins")
        host = plugin_host(Cli(open_workspace(folder), ""), folder)
        try:
            binaries = {v: host.locate(Release("cloudflare", v), exact=True) for v in (OLD, NEW)}
        except PluginError:
            binaries = {}
        # A plugin on PATH is found for every version, so require two different files.
        real = len(set(binaries.values())) == 2
        with closing(DnsSandbox(folder, Path(folder, "sdk"))) as sandbox:
            for version, binary in binaries.items() if real else ():
                sandbox.use_plugin(binary, version)
            sandbox.use_stand_in(() if real else (OLD, NEW))
            progress("Setting up the stack")
            sandbox.deploy_3_6_0(f"verify={secrets.token_hex(8)}")
            sandbox.use_sdk(NEW)
            sandbox.set_config({"edits": EDITS})
            yield sandbox, real
