from contextlib import closing

import pytest

from assistant.demo.sandbox import DnsSandbox
from tests.codemod.folders import OLD, put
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


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A Python project with one record of Cloudflare 5."""
    monkeypatch.setenv("PULUMI_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("ASSISTANT_BACKUP_DIR", raising=False)
    put(tmp_path / "site", {"Pulumi.yaml": "name: site\nruntime: python\n", "a.py": OLD})
    return tmp_path / "site"
