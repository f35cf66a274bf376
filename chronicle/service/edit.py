"""Record an editor's changes, and publish them at once."""

import logging
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, wraps
from typing import Concatenate, NoReturn, ParamSpec

from chronicle.core.errors import CheckFailedError, ChronicleError, InputError
from chronicle.core.fingerprints import article_handle, article_key, fingerprint, hash_text, id_from
from chronicle.core.records import REMOVED, Citation, Edition, Entry, Facts, Period, Quote
from chronicle.core.text.sentences import opening
from chronicle.method.editing import (
    Action,
    ChangedError,
    Edit,
    Form,
    UnconfirmedError,
    corrections,
    in_force,
    overtaking,
    state,
    subjects,
)
from chronicle.method.editing.corrections import Correction
from chronicle.method.editing.drafts import Draft, Item
from chronicle.method.editing.removal import barred_by
from chronicle.method.editing.revision import Revision, Withdrawn, revise
from chronicle.method.telling import SENTENCES, headline
from chronicle.method.telling.facts import facts
from chronicle.method.telling.witnesses import Said, witnesses
from chronicle.pipeline import edits
from chronicle.pipeline.scope import LOOK_AHEAD_DAYS
from chronicle.pipeline.stages import lookup, site
from chronicle.pipeline.stages.pools import StoredReader, reader_version
from chronicle.pipeline.stages.publish import publish, read_draft
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles, editions, takedowns
from chronicle.store.progress import lease

logger = logging.getLogger(__name__)
LONGEST_TEXT = 1000
SHOWN = 5
LIKELY_MATCH, FEWEST_WORDS, NEAR_DAYS = 0.5, 3, 3
"""When an added line may repeat an article: by the share of its words, their number, and the days between."""
Arguments = ParamSpec("Arguments")


@dataclass(frozen=True)
class Receipt:
    edit: Edit
    held: tuple[int, ...]
    """The years that it changes, but that a rollback holds as they are."""


def _once(
    edit: Callable[Concatenate["Editor", Arguments], Edit],
) -> Callable[Concatenate["Editor", Arguments], Receipt]:
    """Make an edit and publish it. A request that has made its edit already only publishes."""

    @wraps(edit)
    def make(editor: "Editor", /, *arguments: Arguments.args, **named: Arguments.kwargs) -> Receipt:
        key = editor.form and editor.form.key
        editor.request = fingerprint(edit.__name__, editor.who, repr((arguments, named)), key)
        with lease(editor.workspace.database, f"edits of {editor.name}"):
            if not (made := editor.made_before()):
                editor.require_as_seen(edit.__name__)
                made = edit(editor, *arguments, **named)
        return editor.publish(made)

    return make


class Editor:
    """One person's view of a chronicle. An entry is named by its id, or by words that only it has."""

    def __init__(self, workspace: Workspace, name: str, who: str = "", form: Form | None = None) -> None:
        workspace.reference(name)
        self.workspace, self.name, self.who, self.form = workspace, name, who, form
        self.request = ""

    def log(self) -> list[Edit]:
        return edits.read(self.workspace.database, self.name)

    def years(self) -> dict[int, Revision]:
        return self._revised(self.log())

    def withdrawn(self) -> Withdrawn:
        return site.withdrawn(self.workspace, self.name)

    def made_before(self) -> Edit | None:
        """The edit that this very request has made. It is never made again, whatever has become of it."""
        log = self.log()
        if editions.unfinished_command(self.workspace.database, self.name) == self.request:
            return log[-1]
        made = next((each for each in log if each.key == self.request), None)
        if made and (later := overtaking(log, made)):
            raise ChangedError(
                f"This form was sent before, as edit {made.number}, so nothing was done. "
                f"Since then, {later.who} {later}. To change that, ask again."
            )
        return made

    def require_as_seen(self, action: str) -> None:
        if not (form := self.form) or not form.seen:
            return
        items = {item.entry.id: item for item in self._items()}
        unseen = [] if form.edits_seen is None else self.log()[form.edits_seen :]
        for name in filter(None, (form.entry, form.other)):
            is_edited = name not in items or any(each.is_of(name) for each in unseen)
            if is_edited or (name == form.entry and state(items[name], action) != form.seen):
                raise ChangedError(self._what_became_of(name, items))

    def _what_became_of(self, name: str, items: Mapping[str, Item]) -> str:
        own = [each for each in self.log() if each.is_of(name)]
        parts = ["The entry has changed since you opened the page, so nothing was done."]
        parts += [f"The last edit of it: {edit.who} {edit}." for edit in own[-1:]]
        if name not in items:
            return " ".join([*parts, "It is no longer an entry of its own."])
        entry = items[name].entry
        return " ".join([*parts, f"It is now “{entry.text}”, on {entry.date}. To change that, ask again."])

    def find(self, entry: str) -> tuple[Revision, Item]:
        """Among the entries and the near misses."""
        years = self.years().values()
        item = self._named(entry, (each for year in years for each in year.items.values())) or self._refuse(
            entry
        )
        return next(year for year in years if year.items.get(item.entry.id) is item), item

    def articles(self, item: Item) -> list[Citation]:
        """All that are behind an entry, by date."""
        days = [day for day, _ in item.articles.values()]
        period = Period(min(days, default=date.max), max(days, default=date.min))
        found = articles.read_citations(self.workspace.database, period, item.articles).values()
        return sorted(found, key=lambda each: (each.date, each.source, each.id))

    @_once
    def pin(self, entry: str) -> Edit:
        """Also a story further down, by the words that `explain` finds it with."""
        if not (item := self._named(entry, self._items())):
            keys = lookup.matching(self.workspace, self._period, lookup.words_of(self.workspace, entry))
            story = self._story_with(keys) or self._refuse(entry)
            if not (item := self._standing_for(story)):
                if any(each.claim(story) for each in subjects(self.log()).values()):
                    raise InputError(f"“{story.entry.text}” is hidden. `chronicle edit undo` brings it back.")
                return self._record("pin", story)
        return self._record("pin", self._unedited(item.entry.id))

    @_once
    def hide(self, entry: str) -> Edit:
        """Also one that only past editions have, or an earlier line alone."""
        if self._named(entry, self._items()):
            return self._record("hide", self._unedited(entry))
        if item := self._named(entry, self._past()):
            return self._record("hide", item)
        return self._record("hide", self._named(entry, self._lines()) or self._refuse(entry), is_of_line=True)

    @_once
    def takedown(self, entry: str) -> Edit:
        """Hide it in every chronicle, those that are yet to come included. It may be hidden here already."""
        hidden = (e for e in subjects(self.log()).values() if e.is_hidden)
        shown = (replace(each.item, entry=each.applied(each.item.entry)) for each in hidden)
        found = (self._named(entry, each) for each in (self._items(), shown, self._past()))
        if not (item := next(filter(None, found), None)):
            lines = [e.item for e in in_force(self.log()) if e.is_of_line and e.action == "hide"]
            line = self._named(entry, [*lines, *self._lines()]) or self._refuse(entry)
            return self._record("takedown", line, is_of_line=True)
        # Another chronicle may tell the story under another id, from another article.
        trial = Edit(0, "", "", "takedown", self._as_of, item)
        twins = [e.entry for other in self._others() for e in other._items() if trial.takes_down(e)]
        events = tuple(dict.fromkeys([*item.entry.events, *(each.id for each in twins)]))
        quoted = {article_key(a): (a.date, a.source) for each in twins for a in each.articles[:1]}
        return self._record(
            "takedown", item.counted({**item.articles, **quoted}, replace(item.entry, events=events))
        )

    @_once
    def reword(self, entry: str, text: str) -> Edit:
        return self._record("reword", self._unedited(entry), text=_line(text))

    @_once
    def amend(self, entry: str, text: str | None, day: date | None) -> Edit:
        """Its line, its date or both: whichever differs."""
        shown = self.find(entry)[1].entry
        moved = self._covered(day) if day and day != shown.date else None
        if text is not None and text.split() != shown.text.split():
            return self._record("reword", self._unedited(entry), text=_line(text), day=moved)
        if not moved:
            raise InputError("The entry has that line and that date already. Change one of them.")
        return self._record("redate", self._unedited(entry), day=moved)

    @_once
    def requote(self, entry: str, number: int) -> Edit:
        """Choose another of its candidate lines, counted from 1."""
        lines = (item := self._unedited(entry)).other_lines
        if not 1 <= number <= len(lines):
            raise InputError(
                f"This entry has {len(lines) or 'no'} other lines, so none is number {number}. "
                "`chronicle edit list NAME ENTRY` shows them."
            )
        return self._record("requote", item, quote=lines[number - 1])

    @_once
    def correct(self, entry: str, fact: str, value: str) -> Edit:
        year, shown = self.find(entry)
        said = corrections.correction(shown.entry, fact, _line(value), year.edition.as_of)
        return self._record("correct", self._unedited(entry), correction=said)

    @_once
    def remove(self, entry: str, fact: str) -> Edit:
        said = corrections.removal(self.find(entry)[1].entry, fact)
        return self._record("remove", self._unedited(entry), correction=said)

    @_once
    def redate(self, entry: str, day: date) -> Edit:
        return self._record("redate", self._unedited(entry), day=self._covered(day))

    @_once
    def merge(self, entry: str, other: str) -> Edit:
        """`entry` keeps its line, and takes in `other`."""
        host, guest = self._unedited(entry), self._unedited(other)
        if host.entry.id == guest.entry.id:
            raise InputError("An entry cannot be merged with itself. Name two entries.")
        return self._record("merge", host, guest)

    @_once
    def split(self, entry: str, named: Sequence[str], text: str = "", day: date | None = None) -> Edit:
        """Make a new entry of some of an entry's articles: by default with the first one's title and day."""
        year, shown = self.find(entry)
        host, own = year.unedited[shown.entry.id], self.articles(shown)
        parted = list(dict.fromkeys(_one_of(own, name, "This entry") for name in named))
        if not parted:
            raise InputError("Name the articles that are to become an entry of their own.")
        if {host.quoted, shown.quoted}.intersection(map(article_key, parted)):
            raise InputError(
                "The article that the entry quotes has to stay with it. Name those of the other event."
            )
        if not (title := headline(parted[0].title)) and not text:
            raise InputError(f"The article {parted[0].id} has no title. Give the new entry a text.")
        day = self._covered(day or min(each.date for each in parted))
        new = self._new(day, title, parted)
        told = replace(new.entry, facts=self._facts_in(parted))
        for each in subjects(self.log()).values():  # It may be one that was merged in.
            if each.merged_into and each.corrections and each.item.quoted in new.articles:
                told = replace(each.corrected(told), edits=("corrected",))
        return self._record("split", host, replace(new, entry=told), text and _line(text), day)

    @_once
    def add(self, day: date, text: str, named: Sequence[str] = (), *, is_new: bool = False) -> Edit:
        """It stands for the story of the first article that it cites. `is_new` if the news has none."""
        database, line = self.workspace.database, _line(text)
        stored = {name: [Citation.of(each) for each in articles.named(database, name)] for name in named}
        cited = list(dict.fromkeys(_one_of(found, name, "The store") for name, found in stored.items()))
        if barred := next(filter(barred_by(self.workspace.settings.chronicle(self.name)), cited), None):
            raise InputError(f"The rules of {self.name} do not admit {barred.source}. Cite another article.")
        item = self._new(self._covered(day), line, cited)
        if cited and (story := self._story_to_tell(cited[0])):
            item = item.counted({**story.articles, **item.articles})
        elif not cited and not is_new:
            self._require_new(day, line)
        return self._record(
            "add", replace(item, entry=replace(item.entry, edits=("added",))), None, line, day
        )

    @_once
    def undo(self, number: int | None = None) -> Edit:
        """By default the latest edit that stands."""
        log = {edit.number: edit for edit in in_force(self.log())}
        if (undone := log.get(max(log, default=0) if number is None else number)) is None:
            which = "no edit" if number is None else f"no edit {number}"
            raise InputError(f"{self.name} has {which} to undo. `chronicle edit log` shows those that stand.")
        made = undone.items[-1].entry.id if undone.action in ("add", "split") else None
        users = [n for n, e in log.items() if n > undone.number and made and e.is_of(made)]
        if users:
            raise InputError(f"Edit {users[-1]} is of the entry that this one made. Undo that first.")
        return self._record("undo", undone.item, undoes=undone.number)

    @cached_property
    def _drafts(self) -> dict[int, Draft]:
        versions = editions.draft_versions(self.workspace.database, self.name)
        return {year: read_draft(self.workspace, version) for year, version in versions.items()}

    @property
    def _period(self) -> Period:
        own = [draft.frame.period for draft in self._drafts.values()]
        return Period(min(own).first, max(own).last)

    @property
    def _as_of(self) -> date:
        return max(draft.frame.as_of for draft in self._drafts.values())

    def _revised(self, log: Sequence[Edit], elsewhere: Sequence[Edit] | None = None) -> dict[int, Revision]:
        elsewhere = (
            edits.takedowns(self.workspace.database, but=self.name) if elsewhere is None else elsewhere
        )
        rules = self.workspace.settings.chronicle(self.name)
        return {year: revise(draft, log, elsewhere, rules) for year, draft in self._drafts.items()}

    def _items(self) -> list[Item]:
        return [item for year in self.years().values() for item in year.items.values()]

    def _past(self) -> Iterator[Item]:
        """The entries that have left the chronicle, each as it last stood."""
        seen = {event for item in self._items() for event in item.entry.events}
        for entry in self._printed():
            if entry.id not in seen:
                seen.add(entry.id)
                yield Item.of(entry, entry.articles)

    def _lines(self) -> Iterator[Item]:
        """Every line on the site, with the articles that it was quoted from, under an id of its own."""
        printings: dict[str, dict[Citation | None, Entry]] = {}
        for entry in self._printed():
            printings.setdefault(entry.text, {})[entry.articles[0] if entry.is_quoted else None] = entry
        for text, own in printings.items():
            name, day = id_from(hash_text("line", text)), min(each.date for each in own.values())
            yield Item.of(Entry(name, 0, day, text, 0.0, (), 0, (name,)), list(filter(None, own)))

    def _printed(self) -> Iterator[Entry]:
        """The entries of every edition as the site has them, each year's latest first."""
        for volume in site.volumes(self.workspace, self.name).values():
            for _, edition in volume.backwards(volume.latest):
                yield from (entry for entry in edition.entries if entry.text != REMOVED)

    def _others(self) -> list["Editor"]:
        """Of the other chronicles that runs still write. The site alone sees to the rest."""
        found = []
        for name in sorted(
            {*self.workspace.chronicles()} & {*editions.names(self.workspace.database)} - {self.name}
        ):
            with suppress(ChronicleError):  # Its own runs report what is wrong with it.
                if (other := Editor(self.workspace, name))._drafts:
                    found.append(other)
        return found

    def _named(self, entry: str, among: Iterable[Item]) -> Item | None:
        words, every = " ".join(entry.split()).casefold(), list(among)
        found = [each for each in every if words in each.entry.events] or [
            each for each in every if words and words in each.entry.text.casefold()
        ]
        if len(found) > 1:
            lines = "".join(f"\n  {e.entry.id}  {e.entry.date}  {e.entry.text}" for e in found[:SHOWN])
            raise InputError(f"{len(found)} entries have the words {entry!r}. Give the id of one:{lines}")
        return found[0] if found else None

    def _refuse(self, entry: str) -> NoReturn:
        raise InputError(
            f"{self.name} has no entry or near miss with the id or the words {entry!r}. "
            f"`chronicle edit list` shows those that it has."
        )

    def _story_with(self, keys: Sequence[int]) -> Item | None:
        """As the ranker has it. Only for one that no draft has is the year ranked again."""
        drafted = [item for draft in self._drafts.values() for item in draft.items]
        if not keys or not (article := lookup.cited(self.workspace, keys[0])):
            return None
        if story := next((item for item in drafted if keys[0] in item.articles), None):
            return story
        for year, draft in reversed(self._drafts.items()):
            is_near = article.date in draft.frame.period.widened(0, LOOK_AHEAD_DAYS)
            if is_near and (story := lookup.Ranking(self.workspace, self.name, year).story_with(keys)):
                taken = {*subjects(self.log()), *(event for item in drafted for event in item.entry.events)}
                events = tuple(e for e in story.entry.events if e not in taken) or (id_from(keys[0]),)
                return replace(story, entry=replace(story.entry, id=events[0], events=events))
        return None

    def _standing_for(self, story: Item) -> Item | None:
        """The entry or near miss that tells a story."""
        return next((item for item in self._items() if story.quoted in item.articles), None)

    def _story_to_tell(self, article: Citation) -> Item | None:
        """The one that an added entry takes over, so that the ranker never lists it a second time."""
        if (key := article_key(article)) in self.withdrawn() or not (story := self._story_with([key])):
            return None
        if (item := self._standing_for(story)) and item.entry.edits:
            raise InputError(
                f"That article is of “{item.entry.text}”, which an editor has worked on. "
                "Reword that entry, or split it."
            )
        return story

    def _require_new(self, day: date, line: str) -> None:
        """Like words are no proof, so the editor decides."""
        words, near = lookup.words_of(self.workspace, line), Period(day, day).widened(NEAR_DAYS, NEAR_DAYS)
        keys = (
            lookup.matching(self.workspace, near, words, LIKELY_MATCH) if len(words) >= FEWEST_WORDS else []
        )
        if keys and keys[0] not in self.withdrawn() and (article := lookup.cited(self.workspace, keys[0])):
            raise UnconfirmedError(
                f"The news has this story, it seems: “{article.title}”, of {article.date}. "
                f"So that it is listed once, cite the article {article_handle(article)}. "
                "Or confirm that yours is another event: on the command line, with --new."
            )

    def _facts_in(self, cited: Sequence[Citation]) -> Facts:
        """What these articles say by themselves. The first leads."""
        workspace, keys = self.workspace, list(map(article_key, cited))
        stored = sorted(articles.read_by_key(workspace.database, keys), key=lambda each: keys.index(each.key))
        said = [
            Said(article, line)
            for article in (each.article for each in stored)
            for line in (
                headline(article.title),
                *opening(article, workspace.settings.text.language, SENTENCES),
            )
            if line
        ]
        if not said or not reader_version(workspace, self.name):
            return Facts()
        return facts(witnesses([said], StoredReader(workspace.database))[0])

    def _unedited(self, entry: str) -> Item:
        year, item = self.find(entry)
        return year.unedited[item.entry.id]

    def _covered(self, day: date) -> date:
        periods = [draft.frame.period for draft in self._drafts.values()]
        if not any(day in period for period in periods):
            covered = ", ".join(map(str, periods))
            raise InputError(f"{day} lies outside {self.name}, which covers {covered}. Backfill it first.")
        return day

    def _new(self, day: date, text: str, cited: Sequence[Citation]) -> Item:
        name = id_from(hash_text(self.name, str(len(self.log())), str(day), text))
        return Item.of(Entry(name, 0, day, text, 0.0, (), 0, (name,)), cited)

    def _record(
        self,
        action: Action,
        item: Item,
        other: Item | None = None,
        text: str = "",
        day: date | None = None,
        undoes: int | None = None,
        quote: Quote | None = None,
        correction: Correction | None = None,
        is_of_line: bool = False,
    ) -> Edit:
        workspace, log, before = self.workspace, self.log(), self.years()
        made, key = (len(log) + 1, self.who, workspace.timestamp()), self.request if self.form else ""
        edit = Edit(
            *made, action, self._as_of, item, other, text, day, undoes, quote, correction, key, is_of_line
        )
        if any(map(takedowns.marks(workspace.database).covers, edit.written)):
            raise InputError("Those words were forgotten, so they cannot be published again. Write others.")
        after = {year: each.edition for year, each in self._revised([*log, edit]).items()}
        if action in ("add", "pin") and all(
            e.id != item.entry.id for each in after.values() for e in each.entries
        ):
            raise InputError("That story was taken down in every chronicle. Undo the takedown first.")
        for year in after:
            if _repeats(after[year].entries) > _repeats(before[year].edition.entries):
                raise InputError("Another entry has that date and text already. Merge the two instead.")
            if action == "add":
                self._warn_of_displaced(item, before[year].edition, after[year])
        with workspace.database.transaction() as connection:
            edits.write(connection, self.name, edit)
            editions.begin_command(connection, self.name, self.request)
        return edit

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
                logger.warning("%s `chronicle edit undo` brings that back.", warning)

    def publish(self, edit: Edit) -> Receipt:
        """Only the years that the edit changes."""
        earlier = self.log()[: edit.number - 1]
        if (takedown := earlier[edit.undoes - 1] if edit.undoes else edit).action == "takedown":
            for other in self._others():
                other._heed(takedown)
        changed = _changed(self._revised(earlier), self._revised([*earlier, edit]))
        publish(self.workspace, self.name, changed)
        return Receipt(edit, tuple(sorted(changed & editions.held(self.workspace.database, self.name))))

    def _heed(self, takedown: Edit) -> None:
        """Another chronicle's, or its undoing. If this edition must wait, the site withholds it anyway."""
        log, standing = self.log(), edits.takedowns(self.workspace.database, but=self.name)
        rest = [each for each in standing if each != takedown]
        try:
            publish(
                self.workspace,
                self.name,
                _changed(self._revised(log, rest), self._revised(log, [*rest, takedown])),
            )
        except CheckFailedError as failure:
            logger.warning("%s: %s", self.name, failure)


def _changed(before: Mapping[int, Revision], after: Mapping[int, Revision]) -> set[int]:
    return {year for year in after if before[year].edition != after[year].edition}


def _line(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"The text has {len(text):,} characters. Shorten it to {LONGEST_TEXT:,}.")
    if not (line := " ".join(text.split())):
        raise InputError("The text is empty. Write a line, or hide the entry.")
    if odd := next((each for each in line if unicodedata.category(each) in ("Cc", "Cs")), None):
        raise InputError(f"The text has the unprintable character {odd!a}. Take it out.")
    return line


def _one_of(found: Sequence[Citation], name: str, where: str) -> Citation:
    """By its URL or its id, or where several have that id, by its handle."""
    named = [each for each in found if name.strip() in (each.url or None, each.id, article_handle(each))]
    if not named:
        raise InputError(f"{where} has no article with the id or URL {name!r}. Check it.")
    if len(named) > 1:
        lines = "".join(f"\n  {article_handle(each)}  {each.date}  {each.title}" for each in named[:SHOWN])
        raise InputError(f"{len(named)} articles have the id or URL {name!r}. Name one of them:{lines}")
    return named[0]


def _repeats(entries: Sequence[Entry]) -> int:
    return len(entries) - len({(entry.date, entry.text) for entry in entries})
