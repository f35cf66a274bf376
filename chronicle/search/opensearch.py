"""The engine for scale: one index on an OpenSearch server."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from opensearchpy import helpers

from chronicle.errors import WorkspaceError
from chronicle.records import Period
from chronicle.search.opensearch_server import Json, Server
from chronicle.search.protocol import MAX_QUERY_TERMS, Document, Query, document_terms, query_boosts

_QUERIES_PER_REQUEST = 50
# A server allows 1,024 clauses by default, and counts a range as several.
_MAX_TERMS_BESIDE_RANGE = MAX_QUERY_TERMS - 8
_UNLIMITED = 2**31 - 1
_SETTINGS = {"max_result_window": _UNLIMITED, "max_terms_count": _UNLIMITED}
_MAPPINGS = {
    "dynamic": "strict",
    "properties": {
        "key": {"type": "long"},
        "day": {"type": "integer"},
        "terms": {"type": "keyword", "doc_values": False},
    },
}


class OpenSearchEngine:
    """A `SearchEngine` on a server. While a write is under way, searches may still find what it replaces."""

    def __init__(self, url: str, index: str, replicas: int | None = None) -> None:
        self._server = Server(url, index)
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

    def search(self, queries: Sequence[Query]) -> list[list[int]]:
        batches = (
            queries[i : i + _QUERIES_PER_REQUEST] for i in range(0, len(queries), _QUERIES_PER_REQUEST)
        )
        return [keys for batch in batches for keys in self._search_batch(batch)]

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

    def _search_batch(self, queries: Sequence[Query]) -> Iterator[list[int]]:
        lines = [line for query in queries for line in ({}, _request(query))]
        with self._server.client() as client:
            responses = client.msearch(index=self._index, body=lines)["responses"]
        for response in responses:
            self._server.check(response)
            yield [key for _score, key in (hit["sort"] for hit in response["hits"]["hits"])]


def _rows(days: Mapping[date, Sequence[Document]]) -> Iterator[Json]:
    for day, documents in days.items():
        for document in documents:
            source = {"key": document.key, "day": day.toordinal(), "terms": document_terms(document)}
            yield {"_id": str(document.key), "_source": source}


def _replaced(days: Mapping[date, Sequence[Document]]) -> Json:
    """Matches whatever else these days hold."""
    keys = [document.key for documents in days.values() for document in documents]
    ordinals = [day.toordinal() for day in days]
    return {"bool": {"filter": {"terms": {"day": ordinals}}, "must_not": {"terms": {"key": keys}}}}


def _within(period: Period) -> Json:
    return {"range": {"day": {"gte": period.first.toordinal(), "lte": period.last.toordinal()}}}


def _request(query: Query) -> Json:
    clauses = [
        {"constant_score": {"filter": {"term": {"terms": term}}, "boost": boost}}
        for term, boost in query_boosts(query).items()
    ]
    if not clauses:
        return {"size": 0, "query": {"match_none": {}}}
    scored: Json = {"should": clauses, "minimum_should_match": 1}
    request = {
        "query": {"bool": scored},
        "size": min(query.limit, _UNLIMITED),
        "sort": ["_score", "key"],
        "stored_fields": "_none_",
        "track_total_hits": False,
    }
    if len(clauses) <= _MAX_TERMS_BESIDE_RANGE:
        scored["filter"] = _within(query.period)
    else:
        # Slower, but its clauses are counted apart.
        request["post_filter"] = _within(query.period)
    return request
