import pytest

from tests.support.cloudflare import RecordedBench, open_bench


@pytest.fixture(scope="session")
def bench(tmp_path_factory):
    with open_bench(tmp_path_factory.mktemp("bench"), RecordedBench) as opened:
        yield opened
        opened.save()


@pytest.fixture(params=[True, False], ids=["schema", "no-schema"])
def with_schema(request):
    """Some builds of 6.17.0 embed no schema."""
    return request.param
