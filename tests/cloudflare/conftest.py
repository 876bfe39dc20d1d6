import pytest

from tests.support.cloudflare import NEW, OLD, open_bench


@pytest.fixture(scope="package")
def bench(tmp_path_factory):
    with open_bench(tmp_path_factory.mktemp("bench")) as opened:
        for release in (OLD, NEW):
            opened.plugin(release)
        yield opened


@pytest.fixture(params=[True, False], ids=["schema", "no-schema"])
def with_schema(request):
    """Some builds of 6.17.0 embed no schema."""
    return request.param
