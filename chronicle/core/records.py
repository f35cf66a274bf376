"""The nouns that Chronicle's parts hand to each other."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING, Literal, get_args

from chronicle.core.codecs import UNLESS_EMPTY, stored

if TYPE_CHECKING:
    import pandas as pd

CITATIONS = 8
"""The most articles that an entry cites."""
GUESSED = "a guess from the page"
REMOVED = "[Removed]"
"""What is left of a line that was quoted from a forgotten article."""
Kind = Literal["dead", "injured", "missing", "displaced", "magnitude", "money"]
KINDS: tuple[Kind, ...] = get_args(Kind)


@stored("first last")
@dataclass(frozen=True, order=True, slots=True)
class Period:
    """A run of days, both ends included."""

    first: date
    last: date

    def __contains__(self, day: date) -> bool:
        return self.first <= day <= self.last

    def __iter__(self) -> Iterator[date]:
        return map(date.fromordinal, range(self.first.toordinal(), self.last.toordinal() + 1))

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first} to {self.last}"

    def widened(self, before: int, after: int) -> "Period":
        return Period(self.first - timedelta(before), self.last + timedelta(after))

    def overlaps(self, other: "Period") -> bool:
        return self.first <= other.last and other.first <= self.last

    def within(self, other: "Period") -> "Period":
        """The days of both. They must overlap."""
        return Period(max(self.first, other.first), min(self.last, other.last))


@dataclass(frozen=True, slots=True)
class Article:
    """A news story. Paragraphs of `text` are separated by one newline; absent fields are empty."""

    id: str
    date: date
    title: str
    text: str = ""
    source: str = ""
    url: str = ""
    date_from: str = field(default="", compare=False)
    """The column, element or tag that gave its date, or `GUESSED`."""
    instant: datetime | None = field(default=None, compare=False)
    """When it was published, if its date came with a time and a zone."""
    language: str = field(default="", compare=False)
    """Its code of ISO 639, once it has been analysed."""


@dataclass(frozen=True, slots=True)
class SetAside:
    """A record that could not be used: where it stood in its file, why, and how it began."""

    row: int
    reason: str
    excerpt: str


@stored("date text days")
@dataclass(frozen=True, order=True, slots=True)
class Example:
    """One dated line of a reference chronicle."""

    date: date
    text: str
    days: int = 1
    """More than one if it is dated by a range, a month or a year."""

    @property
    def period(self) -> Period:
        return Period(self.date, self.date + timedelta(self.days - 1))


@stored("about like unlike is_timeline days top shares countries regions is_all")
@dataclass(frozen=True, slots=True)
class Query:
    """What a user asks for: the events of a kind, or the turns of one running story."""

    about: str = ""
    like: tuple[str, ...] = ()
    unlike: tuple[str, ...] = ()
    is_timeline: bool = False
    days: Period = Period(date.min, date.max)
    top: int | None = None
    shares: tuple[tuple[date, int], ...] = ()
    """The most entries of a year up to some day, where an answer had to share `top` among its years."""
    countries: tuple[str, ...] = ()
    regions: tuple[str, ...] = ()
    is_all: bool = False
    """Every event of the kind is wanted, however small."""

    @property
    def lines(self) -> tuple[str, ...]:
        """Its words, or else its examples."""
        return (self.about,) if self.about else self.like


@dataclass(frozen=True, slots=True)
class Reference:
    """What defines a chronicle: dated `examples`, in date order, or else a saved `query`."""

    name: str
    examples: tuple[Example, ...]
    set_aside: tuple[SetAside, ...] = ()
    query: Query | None = None

    @property
    def period(self) -> Period:
        """Of its examples."""
        return Period(self.examples[0].date, self.examples[-1].date)


@stored("id title date source url language")
@dataclass(frozen=True, slots=True)
class Citation:
    """An article as an entry cites it: without its text."""

    id: str
    title: str
    date: date
    source: str
    url: str
    language: str = field(default="", compare=False, metadata=UNLESS_EMPTY)

    @classmethod
    def of(cls, article: Article) -> "Citation":
        return cls(article.id, article.title, article.date, article.source, article.url, article.language)


@stored("event article")
@dataclass(frozen=True, slots=True)
class Relative:
    """An event that bears on an entry, and the article of it that is most like the entry."""

    event: str
    article: Citation


@stored("name country lat lon quote article")
@dataclass(frozen=True, slots=True)
class Place:
    """`country` is a two-letter code of ISO 3166. Only a city has a position."""

    name: str
    country: str
    lat: float | None = None
    lon: float | None = None
    quote: str | None = None
    """The sentence of `article` that gives it. An editor's has neither."""
    article: Citation | None = None


@stored("value as_of article currency earlier quote claimed_by of")
@dataclass(frozen=True, slots=True)
class Figure:
    """The latest that the news said. One that an editor gave has no article."""

    value: int | float
    as_of: date
    article: Citation | None = None
    currency: str | None = None
    earlier: "tuple[Figure, ...] | None" = None
    """What it was said to be before, in order. None if it never moved."""
    quote: str | None = None
    """The sentence of `article` that gives it."""
    claimed_by: str | None = None
    """The side on whose word alone it stands."""
    of: str | None = None
    """What a sum of money is, in the quote's own word: "damage", "fine"."""

    @property
    def course(self) -> "tuple[Figure, ...]":
        """The earlier figures, and then this one."""
        return (*(self.earlier or ()), self)


@stored("value quote article")
@dataclass(frozen=True, slots=True)
class Day:
    """The day of a happening, where a report names it."""

    value: date
    quote: str
    article: Citation


@stored("places figures day")
@dataclass(frozen=True, slots=True)
class Facts:
    places: tuple[Place, ...] = ()
    """Where it happened, the most exact first."""
    figures: dict[Kind, Figure] = field(default_factory=dict)
    day: Day | None = None

    @property
    def each(self) -> list[Place | Figure | Day]:
        """With the earlier figures."""
        figures = (figure for latest in self.figures.values() for figure in latest.course)
        return [*self.places, *figures, *filter(None, [self.day])]


@stored("date text article")
@dataclass(frozen=True, slots=True)
class Quote:
    """A dated line from an article."""

    date: date
    text: str
    article: Citation


@stored(
    "id rank date text score articles article_count events coverage outlets words related precedents "
    "edits facts developments written_by rests_on language"
)
@dataclass(frozen=True, slots=True)
class Entry:
    """One dated line of a written chronicle. Unless someone wrote it, it quotes the first of `articles`."""

    id: str
    rank: int
    date: date
    text: str
    score: float
    articles: tuple[Citation, ...]
    article_count: int
    """All the articles behind the entry, of which `articles` are a choice."""
    events: tuple[str, ...]
    """The ids of the events that the entry stands for."""
    coverage: dict[str, int] = field(default_factory=dict)
    """Its articles by day, in order."""
    outlets: dict[str, int] = field(default_factory=dict)
    """Its articles by source, the greatest first."""
    words: tuple[str, ...] = ()
    """The words that set its articles apart from the other news."""
    related: tuple[Relative, ...] = ()
    """Other events of the same story."""
    precedents: tuple[Relative, ...] = ()
    """Earlier events of the same type, elsewhere."""
    edits: tuple[str, ...] = ()
    """What editors did to it: pinned, reworded, requoted, redated, corrected, merged, split or added."""
    facts: Facts = field(default_factory=Facts)
    developments: tuple[Quote, ...] = ()
    written_by: Literal["model"] | None = None
    rests_on: tuple[Quote, ...] = ()
    """The sentences that a language model wrote the line from."""
    language: str = field(default="", metadata=UNLESS_EMPTY)
    """That of its line, if it is known."""

    @property
    def is_quoted(self) -> bool:
        return bool(self.articles) and not self.written_by and {"reworded", "added"}.isdisjoint(self.edits)


@stored("count period fingerprint")
@dataclass(frozen=True, slots=True)
class Input:
    """Some of what an edition was made from. Equal content has an equal fingerprint."""

    count: int
    period: Period
    fingerprint: str


@stored("version seed reference news settings")
@dataclass(frozen=True, slots=True)
class Provenance:
    """How an edition was made."""

    version: str
    seed: int
    reference: Input
    news: Input
    settings: dict[str, object]
    """Those that shape the entries, by dotted name."""


@stored("name period as_of entries provisional notes provenance")
@dataclass(frozen=True, slots=True)
class Edition:
    """One year of a chronicle, as it stood after the news day `as_of`. Entries are in date order."""

    name: str
    period: Period
    as_of: date
    entries: tuple[Entry, ...]
    provisional: bool = False
    """Whether it rests on too few days of news to be trusted."""
    notes: tuple[str, ...] = ()
    """What a reader should know about how it was made."""
    provenance: Provenance | None = None

    def to_frame(self) -> "pd.DataFrame":
        """A row for each entry. `source` and `url` are those of its first article."""
        import pandas as pd

        rows = [
            (each.date, each.text, each.rank, each.score, each.id, each.article_count, *source)
            for each in self.entries
            for source in [next(((first.source, first.url) for first in each.articles), ("", ""))]
        ]
        frame = pd.DataFrame(
            rows, columns=["date", "text", "rank", "score", "id", "articles", "source", "url"]
        )
        frame["language"] = [each.language or None for each in self.entries]
        return frame.astype({"date": "datetime64[s]"})

    def _repr_html_(self) -> str:
        """For notebooks. The classes keep them from reading "$5 and $6" as a formula."""
        table = self.to_frame()[["date", "rank", "text", "source"]]
        return table.to_html(index=False, justify="left", classes="tex2jax_ignore mathjax_ignore")
