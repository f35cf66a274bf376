"""The embedded engine: a tantivy index in a local folder."""

import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import cast
from uuid import uuid4

import tantivy

from chronicle.core.errors import ChronicleError, DamagedError, TransientError, WorkspaceError
from chronicle.core.records import Period
from chronicle.store.search import FORMAT, Document, TermQuery, document_terms, query_boosts, spaced

Hits = list[tuple[float, tantivy.DocAddress]]

_IDENTITY_FILE = "identity"
_SCHEMA = (
    tantivy.SchemaBuilder()
    .add_integer_field("key", indexed=True, fast=True)
    .add_integer_field("day", indexed=True, fast=True)
    .add_text_field("terms", tokenizer_name="raw", index_option="basic")
    .add_text_field("lead", tokenizer_name="whitespace", index_option="position")
    .build()
)


class EmbeddedEngine:
    """A `SearchEngine` that opens its index for each call, and so sees what other processes did to it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._path = folder / "tantivy"

    def identity(self) -> str:
        if not self._path.exists():
            self._create()
        with self._opened():
            identity = (self._path / _IDENTITY_FILE).read_text(encoding="ascii")
        if not identity.startswith(f"{FORMAT}-"):
            raise DamagedError(
                f"The search index in {self._folder} has another format. The next run rebuilds it."
            )
        return identity

    def replace_days(self, days: Mapping[date, Sequence[Document]]) -> None:
        with self._opened() as index:
            writer = index.writer(num_threads=1)
            try:
                for day, documents in days.items():
                    writer.delete_documents_by_term("day", day.toordinal())
                    for document in documents:
                        writer.delete_documents_by_term("key", document.key)
                        writer.add_document(_row(day, document))
                writer.commit()
            finally:
                # Also drops what was not committed, and frees the writer's lock.
                writer.wait_merging_threads()

    def search(self, queries: Sequence[TermQuery]) -> list[list[int]]:
        with self._opened() as index:
            searcher = index.searcher()
            return [_best_keys(searcher, query) for query in queries]

    def search_leads(self, phrases: Collection[str], period: Period) -> set[int]:
        any_phrase = _any_of(_in_lead(words) for each in phrases if (words := spaced(each.split()).split()))
        query = tantivy.Query.boolean_query(
            [(tantivy.Occur.Must, each) for each in (any_phrase, _within(period))]
        )
        with self._opened() as index:
            searcher = index.searcher()
            hits = searcher.search(query, max(searcher.num_docs, 1)).hits
            return set(_keys(searcher, hits))

    def count(self, period: Period) -> int:
        with self._opened() as index:
            totals = index.searcher().aggregate(_within(period), {"days": {"value_count": {"field": "day"}}})
            return int(totals["days"]["value"])

    def drop(self) -> None:
        if self._folder.exists():
            shutil.rmtree(self._folder)

    def close(self) -> None:
        """Nothing stays open between calls."""

    def _create(self) -> None:
        """Build the index aside and move it in, so that nobody sees half of one and only one rival wins."""
        identity = f"{FORMAT}-{uuid4().hex}"
        draft = self._folder / f"draft-{identity}"
        try:
            draft.mkdir(parents=True)
            tantivy.Index(_SCHEMA, str(draft))
            (draft / _IDENTITY_FILE).write_text(identity, encoding="ascii")
            draft.rename(self._path)
        except (OSError, ValueError) as error:
            if not self._path.exists():
                raise WorkspaceError(
                    f"Cannot create the search index in {self._folder} ({error}). "
                    "Make sure that it is a writable folder on a disk with free space."
                ) from error
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    @contextmanager
    def _opened(self) -> Iterator[tantivy.Index]:
        try:
            yield tantivy.Index.open(str(self._path))
        except BaseException as error:
            # Damaged files can make Rust panic, with a BaseException whose class cannot be imported.
            if isinstance(error, OSError | ValueError) or type(error).__name__ == "PanicException":
                raise self._explained(error) from error
            raise

    def _explained(self, error: BaseException) -> ChronicleError:
        if not self._path.exists():
            return TransientError(f"The search index in {self._folder} is missing. Run again to rebuild it.")
        if "LockBusy" in str(error):
            return TransientError(
                f"Another run is writing the search index in {self._folder}. Try again when it has finished."
            )
        return DamagedError(
            f"The search index in {self._folder} is damaged or not accessible ({error}). "
            f"If permissions and disk space are in order, delete {self._path}: the next run rebuilds it."
        )


def _row(day: date, document: Document) -> tantivy.Document:
    row = tantivy.Document()
    row.add_integer("key", document.key)
    row.add_integer("day", day.toordinal())
    for term in document_terms(document):
        row.add_text("terms", term)
    row.add_text("lead", spaced(document.lead))
    return row


def _within(period: Period) -> tantivy.Query:
    first, last = period.first.toordinal(), period.last.toordinal()
    return tantivy.Query.range_query(_SCHEMA, "day", tantivy.FieldType.Integer, first, last)


def _any_of(clauses: Iterable[tantivy.Query]) -> tantivy.Query:
    return tantivy.Query.boolean_query([(tantivy.Occur.Should, clause) for clause in clauses])


def _in_lead(words: Sequence[str]) -> tantivy.Query:
    if len(words) == 1:
        return tantivy.Query.term_query(_SCHEMA, "lead", words[0], "basic")
    return tantivy.Query.phrase_query(_SCHEMA, "lead", [*words])


def _scored(boosts: Mapping[str, int], period: Period) -> tantivy.Query:
    any_term = _any_of(
        tantivy.Query.const_score_query(tantivy.Query.term_query(_SCHEMA, "terms", term, "basic"), boost)
        for term, boost in boosts.items()
    )
    return any_term.and_must_match(tantivy.Query.const_score_query(_within(period), 0))


def _keys(searcher: tantivy.Searcher, hits: Hits) -> list[int]:
    return cast("list[int]", searcher.fast_field_values("key", [address for _, address in hits]))


def _best_keys(searcher: tantivy.Searcher, query: TermQuery) -> list[int]:
    boosts = query_boosts(query)
    limit = min(query.limit, searcher.num_docs)
    if not boosts or not limit:
        return []
    hits = _hits_with_ties(searcher, _scored(boosts, query.period), limit)
    ranked = sorted((-score, key) for (score, _), key in zip(hits, _keys(searcher, hits), strict=True))
    return [key for _, key in ranked[:limit]]


def _hits_with_ties(searcher: tantivy.Searcher, query: tantivy.Query, limit: int) -> Hits:
    """The best `limit` hits and all that tie with the last, since tantivy breaks ties by place on disk."""
    wanted = limit
    while True:
        wanted *= 4
        hits = searcher.search(query, wanted, count=False).hits
        if len(hits) < wanted or hits[-1][0] < hits[limit - 1][0]:
            return hits
