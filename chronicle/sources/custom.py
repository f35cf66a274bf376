"""A source that a user wrote, held to the same rules as ours."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from datetime import date
from pkgutil import resolve_name

from chronicle.errors import WorkspaceError
from chronicle.formats.dates import date_text, parse_day, parse_instant
from chronicle.formats.records import UnusableRecordError
from chronicle.formats.text import excerpt
from chronicle.records import Article, SetAside
from chronicle.sources.articles import make_article
from chronicle.sources.protocol import Batch, Poll, Source


@dataclass(frozen=True)
class CustomSource:
    name: str
    source: Source

    def fetch(self, poll: Poll) -> Iterator[Batch]:
        for batch in self.source.fetch(poll):
            yield replace(batch, records=[_checked(record, poll) for record in batch.records])


def load_source(reference: str) -> Source:
    """`reference` is "module:Class"."""
    try:
        source = resolve_name(reference)()
        return CustomSource(str(source.name), source)
    except Exception as error:
        raise WorkspaceError(
            f"The source {reference} cannot be loaded ({type(error).__name__}: {error}). Install its module "
            "where Chronicle runs, or correct `sources` under [news] in chronicle.toml."
        ) from error


def _checked(record: Article | SetAside, poll: Poll) -> Article | SetAside:
    if isinstance(record, SetAside):
        return record
    try:
        if not isinstance(record.date, date):
            raise UnusableRecordError("no date")
        written = date_text(record.instant or record.date)
        day = parse_day(written, None, poll.zone)
        return make_article(asdict(record), day, poll.today, instant=parse_instant(written, None))
    except UnusableRecordError as fault:
        return SetAside(0, str(fault), excerpt(f"{record.id} {record.title}"))
