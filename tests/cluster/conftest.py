import pytest

from tests.support.cluster import ClusterSandbox


@pytest.fixture(scope="module")
def deployed(cluster, tmp_path_factory):
    """The shop, which the tests of one file share. No command of theirs may write to it."""
    sandbox = ClusterSandbox(tmp_path_factory.mktemp("stack"), cluster)
    sandbox.deploy()
    return sandbox


@pytest.fixture
def audited(deployed):
    """Gives the tool's requests since the test began, and fails the test if one was a write."""
    before = deployed.cluster.requests_of_the_tool()

    def since():
        now = deployed.cluster.requests_of_the_tool()
        return {kind: requests[len(before[kind]) :] for kind, requests in now.items()}

    yield since
    assert since()["writes"] == []
