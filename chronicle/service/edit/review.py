"""The review of a chronicle: what its editors are shown, and what they submit."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import NoReturn

from chronicle.core.errors import CheckFailedError, ChronicleError, InputError
from chronicle.core.fingerprints import article_handle, article_key, hash_text, id_from
from chronicle.core.records import KINDS, REMOVED, Citation, Edition, Entry, Period
from chronicle.method.editing import (
    ChangedError,
    Edit,
    Form,
    UnconfirmedError,
    in_force,
    overtaking,
    state,
    subjects,
)
from chronicle.method.editing.corrections import PLACE, listed
from chronicle.method.editing.drafts import Draft, Item
from chronicle.method.editing.revision import Revision, Withdrawn, revise
from chronicle.pipeline import edits
from chronicle.pipeline.scope import LOOK_AHEAD_DAYS
from chronicle.pipeline.stages import lookup, site
from chronicle.pipeline.stages.publish import publish, read_draft, replaced_reports
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles, editions, takedowns
from chronicle.store.corrections import Replaced
from chronicle.store.progress import lease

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


log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Receipt:
    edit: Edit
    held: tuple[int, ...]
    """The years that it changes, but that a rollback holds as they are."""


class Submission:
    """`request` is a fingerprint of who asks for what. `form` is given if they ask from a page."""

    def __init__(self, review: Review, request: str, form: Form | None) -> None:
        self.review, self.request, self.form = review, request, form
        self.workspace, self.name = review.workspace, review.name

    def make(self, action: str, compose: Callable[[], Edit]) -> Receipt:
        """A request that has made its edit already only publishes."""
        with lease(self.workspace.database, f"edits of {self.name}"):
            if not (edit := self._made_before()):
                self._require_as_seen(action)
                self._record(edit := replace(compose(), key=self.request if self.form else ""))
        return self._publish(edit)

    def _made_before(self) -> Edit | None:
        """The edit that this very request has made. It is never made again, whatever has become of it."""
        history = self.review.log()
        if editions.unfinished_command(self.workspace.database, self.name) == self.request:
            return history[-1]
        made = next((each for each in history if each.key == self.request), None)
        if made and (later := overtaking(history, made)):
            raise ChangedError(
                f"This form was sent before, as edit {made.number}, so nothing was done. "
                f"Since then, {later.who} {later}. To change that, ask again."
            )
        return made

    def _require_as_seen(self, action: str) -> None:
        if not (form := self.form) or not form.seen:
            return
        items = {item.entry.id: item for item in self.review.items()}
        unseen = [] if form.edits_seen is None else self.review.log()[form.edits_seen :]
        for name in filter(None, (form.entry, form.other)):
            is_edited = name not in items or any(each.is_of(name) for each in unseen)
            if is_edited or (name == form.entry and state(items[name], action) != form.seen):
                raise ChangedError(self._what_became_of(name, items))

    def _what_became_of(self, name: str, items: Mapping[str, Item]) -> str:
        own = [each for each in self.review.log() if each.is_of(name)]
        parts = ["The entry has changed since you opened the page, so nothing was done."]
        parts += [f"The last edit of it: {edit.who} {edit}." for edit in own[-1:]]
        if name not in items:
            return " ".join([*parts, "It is no longer an entry of its own."])
        entry = items[name].entry
        return " ".join([*parts, f"It is now “{entry.text}”, on {entry.date}. To change that, ask again."])

    def _record(self, edit: Edit) -> None:
        database, before = self.workspace.database, self.review.years()
        if any(map(takedowns.marks(database).covers, edit.written)):
            raise InputError("Those words were forgotten, so they cannot be published again. Write others.")
        after = {year: each.edition for year, each in self.review.revised([*self.review.log(), edit]).items()}
        is_listed = any(e.id == edit.item.entry.id for each in after.values() for e in each.entries)
        if edit.action in ("add", "pin") and not is_listed:
            raise InputError("That story was taken down in every chronicle. Undo the takedown first.")
        for year in after:
            if _repeats(after[year].entries) > _repeats(before[year].edition.entries):
                raise InputError("Another entry has that date and text already. Merge the two instead.")
            if edit.action == "add":
                self._warn_of_displaced(edit.item, before[year].edition, after[year])
        with database.transaction() as connection:
            edits.write(connection, self.name, edit)
            editions.begin_command(connection, self.name, self.request)

    def _warn_of_displaced(self, added: Item, before: Edition, after: Edition) -> None:
        """A page can ask first. A command goes on."""
        kept = {entry.id for entry in after.entries}
        for entry in before.entries:
            if entry.id not in kept and any(article_key(e) in added.articles for e in entry.articles[:1]):
                warning = f"The new entry takes the place of “{entry.text}”, whose article it cites."
                if self.form and not self.form.is_confirmed:
                    raise UnconfirmedError(
                        f"{warning} Cite another, reword that entry instead, or confirm it."
                    )
                log.warning("%s `chronicle edit undo` brings that back.", warning)

    def _publish(self, edit: Edit) -> Receipt:
        """Only the years that the edit changes."""
        earlier = self.review.log()[: edit.number - 1]
        if (takedown := earlier[edit.undoes - 1] if edit.undoes else edit).action == "takedown":
            for other in self.review.others():
                _heed(other, takedown)
        changed = _changed(self.review.revised(earlier), self.review.revised([*earlier, edit]))
        publish(self.workspace, self.name, changed)
        return Receipt(edit, tuple(sorted(changed & editions.held(self.workspace.database, self.name))))


def _heed(review: Review, takedown: Edit) -> None:
    """Another chronicle's, or its undoing. If this edition must wait, the site withholds it anyway."""
    own, standing = review.log(), edits.takedowns(review.workspace.database, but=review.name)
    rest = [each for each in standing if each != takedown]
    changed = _changed(review.revised(own, rest), review.revised(own, [*rest, takedown]))
    try:
        publish(review.workspace, review.name, changed)
    except CheckFailedError as failure:
        log.warning("%s: %s", review.name, failure)


def _changed(before: Mapping[int, Revision], after: Mapping[int, Revision]) -> set[int]:
    return {year for year in after if before[year].edition != after[year].edition}


def _repeats(entries: Sequence[Entry]) -> int:
    return len(entries) - len({(entry.date, entry.text) for entry in entries})
