import shutil
from contextlib import closing
from functools import partial
from uuid import uuid4

import pytest
from opensearchpy import OpenSearch

from chronicle.store.search import open_engine


@pytest.fixture
def index():
    return f"chronicle-test-{uuid4().hex}"


@pytest.fixture
def client(opensearch_url, index):
    """A plain client, to act behind the engine's back."""
    with closing(OpenSearch(opensearch_url, timeout=60)) as client:
        yield client
        client.indices.delete(index=index, ignore_unavailable=True)


@pytest.fixture(params=["embedded", pytest.param("opensearch", marks=pytest.mark.services)])
def url(request):
    if request.param == "embedded":
        return None
    request.getfixturevalue("client")  # For its cleaning up.
    return request.getfixturevalue("opensearch_url")


@pytest.fixture
def connect(tmp_path, url, index):
    """Opens one more engine on the test's index. It can be handed to another process."""
    return partial(open_engine, tmp_path / "search", url, index)


@pytest.fixture
def engine(connect):
    with closing(connect()) as engine:
        engine.identity()
        yield engine


@pytest.fixture
def delete_index(request, tmp_path, url, index):
    if url:
        return partial(request.getfixturevalue("client").indices.delete, index=index)
    return partial(shutil.rmtree, tmp_path / "search")
