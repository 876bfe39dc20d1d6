import pytest

from tests.support.widgets import WidgetSandbox


@pytest.fixture
def widgets(tmp_path, monkeypatch):
    """Release 1.0.0 of the test provider, for the library in this process and for commands."""
    sandbox = WidgetSandbox(tmp_path)
    sandbox.install("1.0.0")
    sandbox.env["PIP_NO_INDEX"] = "1"
    for name, value in sandbox.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(sandbox.project)
    return sandbox
