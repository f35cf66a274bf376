"""Find articles by their words: one protocol, and two engines that give the same answers."""

import hashlib
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Protocol

from chronicle.core.records import Period

FORMAT = 2
"""Of the documents in an index. Raise it with any change to them, and the next run rebuilds the index."""
MAX_QUERY_TERMS = 1024
# OpenSearch splits a word after 255 UTF-16 units, and a character takes up to two.
_MAX_TERM_LENGTH = 120
# A float32 holds whole numbers of 24 bits. One is left spare for rounding up.
_SCORE_BITS = 23


@dataclass(frozen=True, slots=True)
class Document:
    """An article as the index sees it: a positive 63-bit key, and lemmas that are matched as they are."""

    key: int
    terms: Sequence[str]
    lead: Sequence[str] = ()
    """Those of its title and first paragraph, in order."""


@dataclass(frozen=True, slots=True)
class TermQuery:
    """Asks for the best `limit` documents of a period. A term of weight zero is ignored."""

    weights: Mapping[str, float]
    period: Period
    limit: int

    def __post_init__(self) -> None:
        for term, weight in self.weights.items():
            if not 0 <= weight < math.inf:
                raise ValueError(f"The weight of {term!r} must be finite and not negative, but is {weight}.")


class SearchEngine(Protocol):
    """An index of documents by day. Several processes may search it while one writes.

    Methods raise `TransientError` if trying again may help, as when the index has vanished, and
    `WorkspaceError` otherwise.
    """

    def identity(self) -> str:
        """Create the index if it is missing, and return a value that is new with each creation.

        No other method creates the index, so a caller cannot mistake a new one for the one it filled.
        An index of another `FORMAT` raises `DamagedError`.
        """

    def replace_days(self, days: Mapping[date, Sequence[Document]]) -> None:
        """Make these days hold exactly these documents, searchable on return.

        The index holds a key once: writing it under another day moves it there.
        """

    def search(self, queries: Sequence[TermQuery]) -> list[list[int]]:
        """For each query, the keys of documents that contain any of its terms: best first, then by key.

        A document scores the sum of the weights of the terms it contains. Unlike BM25, this depends
        neither on the engine nor on the rest of the index. Only the 1,024 heaviest terms count.
        """

    def search_leads(self, phrases: Collection[str], period: Period) -> set[int]:
        """The keys of all the period's documents whose lead has any of the phrases.

        A phrase is one lemma, or several in a row with spaces between them.
        """

    def count(self, period: Period) -> int:
        """The number of documents in the period."""

    def drop(self) -> None:
        """Delete the index, if there is one."""

    def close(self) -> None:
        """Release any connections."""


def open_engine(folder: Path, url: str | None, index: str, replicas: int | None = None) -> SearchEngine:
    """The OpenSearch index `index` at `url` if there is a URL, else an embedded index in `folder`."""
    # Imported late, so that a run pays only for the engine it uses.
    if url:
        from chronicle.store.search.opensearch import OpenSearchEngine

        return OpenSearchEngine(url, index, replicas)

    from chronicle.store.search.embedded import EmbeddedEngine

    return EmbeddedEngine(folder)


def document_terms(document: Document) -> list[str]:
    """The document's distinct terms, as they are indexed."""
    return [_indexable(term) for term in dict.fromkeys(document.terms)]


def spaced(terms: Iterable[str]) -> str:
    """A lead or a phrase, for an engine to split at the spaces."""
    return " ".join(map(_indexable, terms))


def query_boosts(query: TermQuery) -> dict[str, int]:
    """The query's heaviest terms with their weights scaled to whole numbers; empty if it can find nothing.

    The engines add float32 scores in different orders. Sums of small whole numbers are exact in any order,
    so near ties fall the same way in both.
    """
    if query.limit <= 0:
        return {}
    weighted = [(term, weight) for term, weight in query.weights.items() if weight > 0]
    heaviest = sorted(weighted, key=lambda pair: (-pair[1], pair[0]))[:MAX_QUERY_TERMS]
    _, total_bits = math.frexp(math.fsum(weight for _, weight in heaviest))
    return {
        _indexable(term): max(1, round(math.ldexp(weight, _SCORE_BITS - total_bits)))
        for term, weight in heaviest
    }


def _indexable(term: str) -> str:
    """The term itself, or its digest if an engine might split or refuse it: long, or not printable."""
    if len(term) <= _MAX_TERM_LENGTH and term.isprintable():
        return term
    return hashlib.sha256(term.encode(errors="surrogatepass")).hexdigest()
