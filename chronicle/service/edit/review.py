"""A chronicle as its editors see it: the drafts with the edits applied, and how an entry is named."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import NoReturn

from chronicle.core.errors import ChronicleError, InputError
from chronicle.core.fingerprints import article_handle, hash_text, id_from
from chronicle.core.records import KINDS, REMOVED, Citation, Entry, Period
from chronicle.method.editing import (
    Edit,
    in_force,
    overtaking,
    subjects,
)
from chronicle.method.editing.corrections import PLACE, listed
from chronicle.method.editing.drafts import Draft, Item
from chronicle.method.editing.revision import Revision, Withdrawn, revise
from chronicle.pipeline import edits
from chronicle.pipeline.scope import LOOK_AHEAD_DAYS
from chronicle.pipeline.stages import lookup, site
from chronicle.pipeline.stages.publish import read_draft, replaced_reports
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles, editions
from chronicle.store.corrections import Replaced

SHOWN = 5
"""How many are listed, when words or an id fit more than one."""


@dataclass(frozen=True)
class EntryDetails:
    item: Item
    is_in_edition: bool
    """Or else it is a near miss."""
    facts: Mapping[str, str]
    """Its facts and developments, each as an editor would type it."""
    unknown: Sequence[str]
    """The facts that it lacks."""
    articles: Mapping[str, Citation]
    """By the handle that names each in an edit."""
    others: Sequence[Entry]
    """The rest of its year, the nearest in time first."""


class Review:
    """It changes nothing. An entry is named by its id, or by words that only it has."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        workspace.reference(name)
        self.workspace, self.name = workspace, name

    def log(self) -> list[Edit]:
        return edits.read(self.workspace.database, self.name)

    def in_force(self) -> dict[int, Edit]:
        """The edits that have not been undone, by number."""
        return {edit.number: edit for edit in in_force(self.log())}

    def is_overtaken(self, edit: Edit) -> bool:
        """Whether it has been undone, or its entry edited again."""
        return bool(overtaking(self.log(), edit))

    def years(self) -> dict[int, Revision]:
        return self.revised(self.log())

    def withdrawn(self) -> Withdrawn:
        return site.withdrawn(self.workspace, self.name)

    def replaced(self) -> list[Replaced]:
        """The reports that entries rested on, and that their publishers have lately replaced."""
        return replaced_reports(self.workspace, self.name)

    def find(self, entry: str) -> tuple[Revision, Item]:
        """Among the entries and the near misses."""
        years = self.years().values()
        items = (each for year in years for each in year.items.values())
        item = self.named(entry, items) or self.refuse(entry)
        return next(year for year in years if year.items.get(item.entry.id) is item), item

    def details(self, entry: str) -> EntryDetails:
        year, item = self.find(entry)
        facts, others = listed(item.entry), (each.entry for each in year.items.values() if each is not item)
        return EntryDetails(
            item,
            any(each.id == item.entry.id for each in year.edition.entries),
            facts,
            [name for name in (PLACE, *KINDS) if name not in facts],
            {article_handle(each): each for each in self.articles(item)},
            sorted(others, key=lambda each: abs(each.date - item.entry.date)),
        )

    def articles(self, item: Item) -> list[Citation]:
        """All that are behind an entry, by date."""
        days = [day for day, _ in item.articles.values()]
        period = Period(min(days, default=date.max), max(days, default=date.min))
        found = articles.read_citations(self.workspace.database, period, item.articles).values()
        return sorted(found, key=lambda each: (each.date, each.source, each.id))

    def unedited(self, entry: str) -> Item:
        year, item = self.find(entry)
        return year.unedited[item.entry.id]

    def named(self, entry: str, among: Iterable[Item]) -> Item | None:
        words, every = " ".join(entry.split()).casefold(), list(among)
        found = [each for each in every if words in each.entry.events] or [
            each for each in every if words and words in each.entry.text.casefold()
        ]
        if len(found) > 1:
            lines = "".join(f"\n  {e.entry.id}  {e.entry.date}  {e.entry.text}" for e in found[:SHOWN])
            raise InputError(f"{len(found)} entries have the words {entry!r}. Give the id of one:{lines}")
        return found[0] if found else None

    def refuse(self, entry: str) -> NoReturn:
        raise InputError(
            f"{self.name} has no entry or near miss with the id or the words {entry!r}. "
            f"`chronicle edit list` shows those that it has."
        )

    @cached_property
    def drafts(self) -> dict[int, Draft]:
        versions = editions.draft_versions(self.workspace.database, self.name)
        return {year: read_draft(self.workspace, version) for year, version in versions.items()}

    @property
    def period(self) -> Period:
        own = [draft.frame.period for draft in self.drafts.values()]
        return Period(min(own).first, max(own).last)

    @property
    def as_of(self) -> date:
        return max(draft.frame.as_of for draft in self.drafts.values())

    def revised(self, log: Sequence[Edit], elsewhere: Sequence[Edit] | None = None) -> dict[int, Revision]:
        elsewhere = (
            edits.takedowns(self.workspace.database, but=self.name) if elsewhere is None else elsewhere
        )
        rules = self.workspace.settings.chronicle(self.name)
        return {year: revise(draft, log, elsewhere, rules) for year, draft in self.drafts.items()}

    def items(self) -> list[Item]:
        return [item for year in self.years().values() for item in year.items.values()]

    def past(self) -> Iterator[Item]:
        """The entries that have left the chronicle, each as it last stood."""
        seen = {event for item in self.items() for event in item.entry.events}
        for entry in self._printed():
            if entry.id not in seen:
                seen.add(entry.id)
                yield Item.of(entry, entry.articles)

    def lines(self) -> Iterator[Item]:
        """Every line on the site, with the articles that it was quoted from, under an id of its own."""
        printings: dict[str, dict[Citation | None, Entry]] = {}
        for entry in self._printed():
            printings.setdefault(entry.text, {})[entry.articles[0] if entry.is_quoted else None] = entry
        for text, own in printings.items():
            name, day = id_from(hash_text("line", text)), min(each.date for each in own.values())
            yield Item.of(Entry(name, 0, day, text, 0.0, (), 0, (name,)), list(filter(None, own)))

    def others(self) -> list["Review"]:
        """Of the other chronicles that runs still write. The site alone sees to the rest."""
        found = []
        for name in sorted(
            {*self.workspace.chronicles()} & {*editions.names(self.workspace.database)} - {self.name}
        ):
            with suppress(ChronicleError):  # Its own runs report what is wrong with it.
                if (other := Review(self.workspace, name)).drafts:
                    found.append(other)
        return found

    def story_with(self, keys: Sequence[int]) -> Item | None:
        """As the ranker has it. Only for one that no draft has is the year ranked again."""
        drafted = [item for draft in self.drafts.values() for item in draft.items]
        if not keys or not (article := lookup.cited(self.workspace, keys[0])):
            return None
        if story := next((item for item in drafted if keys[0] in item.articles), None):
            return story
        for year, draft in reversed(self.drafts.items()):
            is_near = article.date in draft.frame.period.widened(0, LOOK_AHEAD_DAYS)
            if is_near and (story := lookup.Ranking(self.workspace, self.name, year).story_with(keys)):
                taken = {*subjects(self.log()), *(event for item in drafted for event in item.entry.events)}
                events = tuple(e for e in story.entry.events if e not in taken) or (id_from(keys[0]),)
                return replace(story, entry=replace(story.entry, id=events[0], events=events))
        return None

    def standing_for(self, story: Item) -> Item | None:
        """The entry or near miss that tells a story."""
        return next((item for item in self.items() if story.quoted in item.articles), None)

    def _printed(self) -> Iterator[Entry]:
        """The entries of every edition as the site has them, each year's latest first."""
        for volume in site.volumes(self.workspace, self.name).values():
            for _, edition in volume.backwards(volume.latest):
                yield from (entry for entry in edition.entries if entry.text != REMOVED)
