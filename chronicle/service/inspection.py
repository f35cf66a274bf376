"""What Chronicle makes of its inputs: files, feeds and references."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date, datetime
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from pydantic import TypeAdapter

from chronicle.core.errors import InputError, WorkspaceError
from chronicle.core.fingerprints import article_digest, article_key
from chronicle.core.links import web_address
from chronicle.core.locations import SETTINGS_FILE
from chronicle.core.records import Article, Citation, Facts, Period, Reference, SetAside
from chronicle.core.settings import Settings, read_settings
from chronicle.core.text.languages import sure_language, with_languages
from chronicle.core.text.sentences import OPENING_CHARACTERS, opening
from chronicle.inputs import news, references
from chronicle.inputs.formats import Note as Note
from chronicle.inputs.formats import Record
from chronicle.inputs.formats.files import find_files, inner_suffix, read_document, read_start
from chronicle.inputs.formats.registry import Kind, format_of, parser_of, suffixes
from chronicle.inputs.news import ARTICLE_COLUMNS
from chronicle.inputs.news import Read as Read
from chronicle.inputs.news.feeds import listed_feeds
from chronicle.inputs.references import DatedEntry as DatedEntry
from chronicle.inputs.references import download_reference, read_entries
from chronicle.inputs.references.entries import ENTRY_COLUMNS
from chronicle.method.reader import Reader
from chronicle.method.reader.network import network
from chronicle.method.telling import SENTENCES, headline
from chronicle.method.telling.facts import facts
from chronicle.method.telling.witnesses import Said, Witness, witnesses
from chronicle.pipeline.scope import analysed_days
from chronicle.pipeline.site.charts import stated
from chronicle.pipeline.stages import label
from chronicle.pipeline.stages.collect import collect, require_an_answer
from chronicle.pipeline.stages.collect import source_status as source_status
from chronicle.pipeline.stages.delivery import as_twin
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles
from chronicle.store.deliveries import Polled

LONGEST_ENTRY = 1000
RECORDS_JUDGED = 20
READ_AT_ONCE = 200


@dataclass(frozen=True)
class Alone:
    language: str | None
    """By ISO 639-1. None if the text is too short to tell."""
    sentences: tuple[str, ...]
    day: date
    """Of the happening. It is the article's own unless that names another."""
    facts: Facts

    def as_record(self) -> dict[str, object]:
        """For JSON. The unknown is left out."""
        return dict(_ALONE.dump_python(self, mode="json", exclude_none=True))

    def __str__(self) -> str:
        places = (f"{each.name} ({each.country})" for each in self.facts.places[:1])
        return " · ".join([str(self.day), *places, *(stated(*each) for each in self.facts.figures.items())])


_ALONE = TypeAdapter(Alone)


class ListedFeed(NamedTuple):
    row: int
    url: str


Row = Read | DatedEntry | ListedFeed | SetAside | Note


def settings_for(folder: Path) -> Settings:
    """A file can be inspected without a workspace, unless one is named."""
    if (path := folder / SETTINGS_FILE).is_file():
        return read_settings(path)
    if folder != Path():
        raise WorkspaceError(f"{folder} is not a workspace: it has no {SETTINGS_FILE}. Check the path.")
    return Settings()


@contextmanager
def as_file(location: str, settings: Settings) -> Iterator[Path]:
    if not (address := web_address(location)):
        if Path(location).is_dir():
            raise InputError(f"{location} is a folder. Name one file in it.")
        yield find_files([Path(location)])[0]
        return
    name, content = download_reference(address, settings.news)
    with TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(content)
        yield path


def likely_kind(path: Path, settings: Settings) -> Kind:
    """For someone who did not say. A run needs no guess: it goes by where a file lies."""
    suffix, of_references = inner_suffix(path), suffixes("reference")
    if "references" in path.resolve().parts[-2:] and suffix in of_references:
        return "reference"
    if suffix not in of_references or suffix == ".jsonl" or news.is_feed_list(path):
        return "news"
    if suffix not in suffixes("news"):
        return "reference"
    if not format_of(path, "news").reference:
        return "news"
    if suffix in (".html", ".htm"):
        start = read_start(path, 1_000_000)
        return (
            "news"
            if b"published_time" in start or (b"<article" in start and b"mw-content" not in start)
            else "reference"
        )
    with suppress(InputError):
        columns = ARTICLE_COLUMNS.mapped(settings.input)
        items = islice(parser_of(path, "news")(path, columns, settings.input), RECORDS_JUDGED)
        if any(_is_an_article(item) for item in items if isinstance(item, Record)):
            return "news"
    return "reference"


def read_file(path: Path, kind: Kind, settings: Settings) -> Iterator[Row]:
    if kind == "reference":
        reading = references.read_entries(path, settings.input)
        yield from map(Note, reading.notes)
        yield from reading.rows
        reading.reference()  # Which says why, if no entry is usable.
    elif news.is_feed_list(path):
        yield from (ListedFeed(*each) for each in enumerate(listed_feeds(path, read_document(path)), start=1))
    else:
        today = datetime.now(settings.timezone).date()
        yield from _told_apart(news.read_rows(path, settings.input, settings.timezone, today))


def with_readings(
    rows: Iterator[Row], settings: Settings, most: int | None
) -> Iterator[tuple[Row, Alone | None]]:
    """The reader takes so many of the articles, or all."""
    while most != 0 and (some := list(islice(rows, READ_AT_ONCE))):
        wanted = [row for row in some if isinstance(row, Read)][:most]
        found = dict(zip(wanted, read_alone([row.article for row in wanted], settings), strict=True))
        yield from ((row, found.get(row) if isinstance(row, Read) else None) for row in some)
        most = most and most - len(wanted)
    yield from ((row, None) for row in rows)


def read_alone(articles: Sequence[Article], settings: Settings) -> Iterator[Alone]:
    articles = with_languages(articles, settings.text.language)
    for article, heard in zip(articles, hear([[each] for each in articles], network()), strict=True):
        known, sentences = facts(heard), opening(article, article.language, SENTENCES)
        is_sure = article.language in (
            settings.text.language,
            sure_language(f"{article.title} {article.text}"),
        )
        day = known.day.value if known.day else article.date
        yield Alone(article.language if is_sure else None, tuple(sentences), day, known)


def hear(stories: Sequence[Sequence[Article]], reader: Reader) -> list[list[Witness]]:
    """For each story, what the reader finds in its articles' headlines and opening sentences."""

    def lines(article: Article) -> list[str]:
        own = [headline(article.title), *opening(article, article.language, SENTENCES)]
        # A text without a full stop is a headline by another name.
        return list(filter(None, own)) or [headline(article.text[:OPENING_CHARACTERS])]

    return witnesses(
        [[Said(each, line) for each in story for line in lines(each)] for story in stories], reader
    )


def _is_an_article(record: Record) -> bool:
    """It has a headline or an outlet, or is long. Slides and an edition's entries have such keys too."""
    if "slide" in ENTRY_COLUMNS.locate(record.cells) or "rank" in record.cells:
        return False
    return (
        bool(record.fields.keys() & {"title", "source", "url"})
        or len(str(record.fields.get("text"))) > LONGEST_ENTRY
    )


def _told_apart(rows: Iterator[Read | SetAside | Note]) -> Iterator[Read | SetAside | Note]:
    """With the ids that the store would give to different articles of one id, source and day."""
    first: dict[int, int] = {}
    for row in rows:
        if isinstance(row, Read):
            digest = article_digest(row.article)
            if first.setdefault(article_key(row.article), digest) != digest:
                row = row._replace(article=as_twin(row.article, digest))
        yield row


ARTICLES_SHOWN = 3


@dataclass(frozen=True)
class ReferenceFile:
    path: Path
    content: Reference | InputError
    notes: Sequence[str] = ()
    """The choices that were made in reading it."""


@dataclass(frozen=True)
class EntryMatches:
    date: date
    text: str
    found: int
    has_news: bool
    """Whether there is any news of the days around it."""
    articles: list[Citation]
    """The closest of those found."""


def poll(workspace: Workspace, first: date | None = None, last: date | None = None) -> list[Polled]:
    """Poll every source once, and fail only if none answers. The days are asked of an archive."""
    period = Period(first, last or workspace.today()) if first else None
    if (last and not first) or (period and period.first > period.last):
        raise WorkspaceError("Give --from a day on or before --to, which is today unless given.")
    if not (done := collect(workspace, period)):
        raise WorkspaceError("There is nothing to poll. List feeds under [news] in chronicle.toml.")
    require_an_answer(done)
    return done


def read_references(workspace: Workspace) -> Iterator[ReferenceFile]:
    for name in workspace.chronicles():
        path = workspace.reference_file(name)
        try:
            if workspace.is_query(name):
                yield ReferenceFile(path, workspace.reference(name))
            else:
                rows = read_entries(path, workspace.settings.input)
                yield ReferenceFile(path, rows.reference(), rows.notes)
        except InputError as error:
            yield ReferenceFile(path, error)


def entry_matches(workspace: Workspace, name: str) -> list[EntryMatches]:
    reference, settings = workspace.dated_reference(name), workspace.settings.labels
    if not label.is_current(workspace, name):
        raise WorkspaceError(
            f"The news has not been labelled for {name} as it is now. "
            "Run `chronicle update` or `chronicle backfill` first."
        )
    labels = label.read_labels(workspace, name)
    counts, keys = Counter(match.example for match in labels.matches), labels.best_keys(ARTICLES_SHOWN)
    shown = {key for each in keys.values() for key in each}
    cited = articles.read_citations(workspace.database, label.labelled_period(workspace, reference), shown)
    days, rows = analysed_days(workspace), []
    for number, example in enumerate(reference.examples):
        near = Period(example.date, example.date).widened(settings.days_before, settings.days_after)
        closest = [cited[key] for key in keys.get(number, ()) if key in cited]
        rows.append(
            EntryMatches(
                example.date, example.text, counts[number], any(day in days for day in near), closest
            )
        )
    return rows
