import pytest

from tests.project.registries import registries
from tests.support.dns import SECRET
from tests.support.wizard import use_pip


@pytest.fixture(scope="session")
def index(tmp_path_factory):
    """The environment in which package managers see only the packages of `registries.py`."""
    with registries(tmp_path_factory.mktemp("registries")) as env:
        yield env


@pytest.fixture
def unbumped(dns):
    """Nine records in the stack `dev`, with 3.6.0 in a virtualenv and 4.15.0 for pip to find."""
    dns.deploy_3_6_0(SECRET, count=9)
    use_pip(dns, "3.6.0", "4.15.0")
    return dns
