from contextlib import closing

import pytest

from assistant.demo.sandbox import DnsSandbox
from tests.support.dns import use_real_or_stand_in
from tests.support.places import SDK_CACHE


@pytest.fixture
def zone(engine, tmp_path):
    """A project with the plugin 5.49.1, and no program yet."""
    with closing(DnsSandbox(tmp_path, SDK_CACHE)) as sandbox:
        for file in sandbox.project.glob("*.py"):
            file.unlink()
        use_real_or_stand_in(sandbox, "5.49.1")
        yield sandbox
