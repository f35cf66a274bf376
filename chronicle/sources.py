"""News in: from files, and from sources that are polled. docs/collecting.md says how to write a source."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import date, datetime
from pkgutil import resolve_name
from typing import Any, Protocol
from zoneinfo import ZoneInfo

from chronicle.core.errors import WorkspaceError
from chronicle.core.records import Article, Period, SetAside
from chronicle.core.text import excerpt
from chronicle.inputs.formats import UnusableRecordError
from chronicle.inputs.formats.dates import date_text, parse_day, parse_instant
from chronicle.inputs.news import make_article

__all__ = ["Article", "Batch", "Poll", "SetAside", "Source"]


@dataclass(frozen=True)
class Poll:
    """What a source is told."""

    cursor: Mapping[str, Any]
    """That of its last stored batch. Empty the first time."""
    periods: Sequence[Period]
    """The days that the workspace has use for, the most urgent first. Only an archive need care."""
    now: datetime
    zone: ZoneInfo
    """The zone in which an article's `date` is meant."""

    @property
    def today(self) -> date:
        return self.now.astimezone(self.zone).date()


@dataclass(frozen=True)
class Batch:
    """Records and the place to carry on from after them. They are stored together or not at all."""

    records: Sequence[Article | SetAside]
    cursor: Mapping[str, Any] = field(default_factory=dict)
    """Anything that JSON can hold."""
    gap: bool = False
    """Whether news may have been missed since the last poll."""


class Source(Protocol):
    @property
    def name(self) -> str:
        """Unique in the workspace, and lasting: the cursor is kept under it."""

    def fetch(self, poll: Poll) -> Iterable[Batch]:
        """An article may come again: it is stored once. An exception keeps the batches before it."""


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
