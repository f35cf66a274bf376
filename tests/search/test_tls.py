"""Logging in over TLS. The proxy refuses these before they reach any server."""

from contextlib import closing

import pytest

from chronicle.core.errors import TransientError, WorkspaceError
from chronicle.store.search import open_engine
from tests.tls_proxy import proxy


@pytest.mark.parametrize(
    ("spoil", "error", "message"),
    [
        (lambda url: url.replace("marks", "wrong"), WorkspaceError, "401.*Check the login"),
        (lambda url: url.partition("?")[0], TransientError, "ca_certs or SSL_CERT_FILE"),
        (lambda url: url + ".old", WorkspaceError, "which is no file"),
    ],
    ids=["password", "unknown authority", "missing file"],
)
def test_a_refusal_names_its_cause_and_not_the_password(tmp_path, caplog, spoil, error, message):
    with (
        proxy("", tmp_path) as front,
        pytest.raises(error, match=message) as refusal,
        closing(open_engine(tmp_path, spoil(front.url), "index")) as engine,
    ):
        engine.identity()
    assert "s3cr3t" not in str(refusal.value) + caplog.text
