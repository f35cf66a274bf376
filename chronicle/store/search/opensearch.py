"""The engine for scale: one index on an OpenSearch server."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from http import HTTPStatus
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import parse_qs, unquote, urlsplit

import opensearchpy
from opensearchpy import helpers

from chronicle.core.errors import ChronicleError, DamagedError, TransientError, WorkspaceError
from chronicle.core.records import Period
from chronicle.store.search import (
    FORMAT,
    MAX_QUERY_TERMS,
    Document,
    TermQuery,
    document_terms,
    query_boosts,
    spaced,
)

Json = dict[str, Any]
Item = TypeVar("Item")

_SETTING = "CHRONICLE_OPENSEARCH_URL"
_TIMEOUT_SECONDS = 120
_DEFAULT_PORTS = {"http": 9200, "https": 443}
_MAX_CAUSE_LENGTH = 300
_PASSING_STATUSES = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS)
_QUERIES_PER_REQUEST = 50
# A server allows 1,024 clauses by default, and counts a range as several.
_MAX_TERMS_BESIDE_RANGE = MAX_QUERY_TERMS - 8
_UNLIMITED = 2**31 - 1
_KEYS_ONLY = {"stored_fields": "_none_", "track_total_hits": False}
_SETTINGS = {"max_result_window": _UNLIMITED, "max_terms_count": _UNLIMITED}
_MAPPINGS = {
    "_meta": {"format": FORMAT},
    "dynamic": "strict",
    "properties": {
        "key": {"type": "long"},
        "day": {"type": "integer"},
        "terms": {"type": "keyword", "doc_values": False},
        "lead": {"type": "text", "analyzer": "whitespace", "norms": False},
    },
}


class OpenSearchEngine:
    """A `SearchEngine` on a server. While a write is under way, searches may still find what it replaces."""

    def __init__(self, url: str, index: str, replicas: int | None = None) -> None:
        self._server = _Server(url, index)
        self._index, self._replicas = index, replicas
        # Writing to a deleted index would create it with a guessed mapping. Writing to its alias fails.
        self._write_alias = f"{index}-write"

    def identity(self) -> str:
        with self._server.client() as client:
            if not client.indices.exists(index=self._index):
                self._create()
            found = client.indices.get(index=self._index).get(self._index, {})
        if self._write_alias not in found.get("aliases", {}):
            raise WorkspaceError(
                f"{self._server} has an index {self._index} that Chronicle did not make. "
                "Delete it if nothing else needs it, or use another server."
            )
        if found["mappings"].get("_meta") != _MAPPINGS["_meta"]:
            raise DamagedError(
                f"The index {self._index} of {self._server} has another format. The next run rebuilds it."
            )
        settings, fixed = found["settings"]["index"], self._replication
        if self._replicas is not None and any(settings.get(key) != value for key, value in fixed.items()):
            with self._server.client() as client:
                client.indices.put_settings(index=self._index, body=fixed)
        return str(settings["uuid"])

    @property
    def _replication(self) -> dict[str, str]:
        if self._replicas is None:
            return {"auto_expand_replicas": "0-1"}
        return {"auto_expand_replicas": "false", "number_of_replicas": str(self._replicas)}

    def replace_days(self, days: Mapping[date, Sequence[Document]]) -> None:
        # Write first and delete after, so that a document that stays is never missing from a search.
        with self._server.client() as client:
            results = helpers.streaming_bulk(
                client,
                _rows(days),
                index=self._write_alias,
                require_alias=True,
                max_chunk_bytes=5_000_000,
                raise_on_error=False,
            )
            for _, result in results:
                self._server.check(result["index"])
            self._refresh()
            self._server.check(client.delete_by_query(index=self._index, body={"query": _replaced(days)}))
            self._refresh()

    def search(self, queries: Sequence[TermQuery]) -> list[list[int]]:
        return list(self._keys([_request(query) for query in queries]))

    def search_leads(self, phrases: Collection[str], period: Period) -> set[int]:
        batches = _batches([spaced(phrase.split()) for phrase in phrases], _MAX_TERMS_BESIDE_RANGE)
        return set().union(*self._keys([_lead_request(batch, period) for batch in batches]))

    def count(self, period: Period) -> int:
        with self._server.client() as client:
            response = client.count(index=self._index, body={"query": _within(period)})
        self._server.check(response)
        return int(response["count"])

    def drop(self) -> None:
        with self._server.client() as client:
            self._server.check(client.indices.delete(index=self._index, ignore_unavailable=True))

    def close(self) -> None:
        self._server.close()

    def _create(self) -> None:
        settings = {**_SETTINGS, **self._replication}
        body = {"settings": settings, "mappings": _MAPPINGS, "aliases": {self._write_alias: {}}}
        with self._server.client() as client:
            response = client.indices.create(index=self._index, body=body, ignore=400)
        # Another run may have got there first, which serves just as well.
        if "resource_already_exists_exception" not in str(response.get("error")):
            self._server.check(response)

    def _refresh(self) -> None:
        with self._server.client() as client:
            self._server.check(client.indices.refresh(index=self._index))

    def _keys(self, requests: Sequence[Json]) -> Iterator[list[int]]:
        """Of each request's hits. The key is the last thing that they are sorted by."""
        for batch in _batches(requests, _QUERIES_PER_REQUEST):
            lines = [line for request in batch for line in ({}, request | _KEYS_ONLY)]
            with self._server.client() as client:
                responses = client.msearch(index=self._index, body=lines)["responses"]
            for response in responses:
                self._server.check(response)
                yield [hit["sort"][-1] for hit in response["hits"]["hits"]]


def _batches(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _rows(days: Mapping[date, Sequence[Document]]) -> Iterator[Json]:
    for day, documents in days.items():
        for document in documents:
            source = {"key": document.key, "day": day.toordinal(), "terms": document_terms(document)}
            yield {"_id": str(document.key), "_source": source | {"lead": spaced(document.lead)}}


def _replaced(days: Mapping[date, Sequence[Document]]) -> Json:
    """Matches whatever else these days hold."""
    keys = [document.key for documents in days.values() for document in documents]
    ordinals = [day.toordinal() for day in days]
    return {"bool": {"filter": {"terms": {"day": ordinals}}, "must_not": {"terms": {"key": keys}}}}


def _within(period: Period) -> Json:
    return {"range": {"day": {"gte": period.first.toordinal(), "lte": period.last.toordinal()}}}


def _lead_request(phrases: Sequence[str], period: Period) -> Json:
    clauses = [{"match_phrase": {"lead": phrase}} for phrase in phrases]
    query = {"bool": {"should": clauses, "minimum_should_match": 1, "filter": _within(period)}}
    return {"query": query, "size": _UNLIMITED, "sort": ["key"]}


def _request(query: TermQuery) -> Json:
    clauses = [
        {"constant_score": {"filter": {"term": {"terms": term}}, "boost": boost}}
        for term, boost in query_boosts(query).items()
    ]
    if not clauses:
        return {"size": 0, "query": {"match_none": {}}}
    scored: Json = {"should": clauses, "minimum_should_match": 1}
    request = {"query": {"bool": scored}, "size": min(query.limit, _UNLIMITED), "sort": ["_score", "key"]}
    if len(clauses) <= _MAX_TERMS_BESIDE_RANGE:
        scored["filter"] = _within(query.period)
    else:
        # Slower, but its clauses are counted apart.
        request["post_filter"] = _within(query.period)
    return request


class _Server:
    """A client that fails with Chronicle's errors. These end up in logs, so they never hold the password."""

    def __init__(self, url: str, index: str) -> None:
        self._address, login = _split_login(url)
        self._password = login[1] if login else ""
        self._index = index
        # Retries are left to the caller, which can wait between them.
        self._client = opensearchpy.OpenSearch(
            self._address, http_auth=login, ca_certs=_authority(url), timeout=_TIMEOUT_SECONDS, max_retries=0
        )

    def __str__(self) -> str:
        return f"OpenSearch at {self._address}"

    @contextmanager
    def client(self) -> Iterator[opensearchpy.OpenSearch]:
        """The client, for a block in which its exceptions are translated."""
        try:
            yield self._client
        except opensearchpy.ConnectionError as error:
            raise self._unreachable(error) from None
        except opensearchpy.TransportError as error:
            cause = error.info.get("error", error.info) if isinstance(error.info, dict) else error.error
            raise self._refusal(int(error.status_code), cause) from None
        except opensearchpy.SerializationError:
            raise WorkspaceError(
                f"The server at {self._address} does not answer like OpenSearch. Check {_SETTING}."
            ) from None

    def check(self, response: Json) -> None:
        """Raise for a failure that came with status 200: of one item, one query or some shards."""
        if "error" in response:
            raise self._refusal(response["status"], response["error"])
        if response.get("timed_out") or response.get("failures") or response.get("_shards", {}).get("failed"):
            raise TransientError(
                f"{self} did only part of a request on the index {self._index}. "
                "Check the cluster's health, then try again."
            )

    def close(self) -> None:
        self._client.close()

    def _unreachable(self, error: opensearchpy.ConnectionError) -> TransientError:
        remedy = (
            "Check the scheme, and that ca_certs or SSL_CERT_FILE names the certificate's authority"
            if isinstance(error, opensearchpy.SSLError)
            else f"Check that it is running and that {_SETTING} is right"
        )
        return TransientError(
            f"{self} did not answer ({self._brief(error.error)}). {remedy}, then try again."
        )

    def _refusal(self, status: int, cause: object) -> ChronicleError:
        if "index_not_found_exception" in str(cause):
            return TransientError(f"{self} has no index {self._index}. Run again to rebuild it.")
        refused = f"{self} refused a request on the index {self._index} ({status}: {self._brief(cause)})."
        if status in _PASSING_STATUSES or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return TransientError(f"{refused} Try again later; if it lasts, check its load and disk space.")
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            return WorkspaceError(
                f"{refused} Check the login in {_SETTING} or the Airflow connection, "
                "and that it has the rights that docs/airflow.md lists."
            )
        if "awareness" in str(cause):
            return WorkspaceError(
                f"{refused} Set `replicas` under [search] in chronicle.toml to suit its zones."
            )
        return WorkspaceError(
            f"{refused} Check {_SETTING}. If it is right, delete the index: the next run rebuilds it."
        )

    def _brief(self, cause: object) -> str:
        if isinstance(cause, dict):
            root = (cause.get("root_cause") or [cause])[0]
            cause = root.get("reason") or root
        # A proxy's error page may repeat what it was sent.
        text = str(cause).replace(self._password, "***") if self._password else str(cause)
        return " ".join(text.split())[:_MAX_CAUSE_LENGTH]


def _authority(url: str) -> str | None:
    """The file of certificates that ?ca_certs= names."""
    path = parse_qs(urlsplit(url).query).get("ca_certs", [None])[0]
    if path and not Path(path).is_file():
        raise WorkspaceError(f"The OpenSearch setting ca_certs names {path}, which is no file. Correct it.")
    return path


def _split_login(url: str) -> tuple[str, tuple[str, str] | None]:
    """The URL without its user and password, and those two."""
    malformed = WorkspaceError(
        f"{_SETTING} is not a usable URL. Write it as http[s]://[user:password@]host[:port], "
        "and percent-encode any punctuation in the password."
    )
    try:
        parts = urlsplit(url)
        port = parts.port or _DEFAULT_PORTS.get(parts.scheme)
    except ValueError:
        raise malformed from None
    # An @ after the host means that an unescaped / ? or # cut the password in two.
    if parts.scheme not in _DEFAULT_PORTS or not parts.hostname or url.count("@") != parts.netloc.count("@"):
        raise malformed
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    login = (unquote(parts.username), unquote(parts.password or "")) if parts.username else None
    return f"{parts.scheme}://{host}:{port}{parts.path.rstrip('/')}", login
