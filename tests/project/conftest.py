import pytest

from tests.project.registries import registries


@pytest.fixture(scope="session")
def index(tmp_path_factory):
    """The environment in which package managers see only the packages of `registries.py`."""
    with registries(tmp_path_factory.mktemp("registries")) as env:
        yield env
