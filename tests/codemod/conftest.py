from contextlib import closing

import pytest

from assistant.demo.sandbox import DnsSandbox
from tests.support.places import SDK_CACHE, real_cloudflare


@pytest.fixture
def zone(engine, tmp_path):
    """A project with the real 5.49.1 plugin, and no program yet."""
    real_cloudflare("6.17.0")
    with closing(DnsSandbox(tmp_path, SDK_CACHE)) as sandbox:
        for file in sandbox.project.glob("*.py"):
            file.unlink()
        sandbox.use_plugin(real_cloudflare("5.49.1"), "5.49.1")
        yield sandbox
