"""Record an editor's changes, and publish them at once."""

import logging
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, wraps
from typing import Concatenate, ParamSpec

from chronicle.editing import corrections
from chronicle.editing.corrections import Correction
from chronicle.editing.drafts import Draft, Item
from chronicle.editing.forms import ChangedError, DisplacingError, Form, state
from chronicle.editing.log import Action, Edit, in_force
from chronicle.editing.revision import Revision, revise
from chronicle.errors import InputError
from chronicle.fingerprints import article_handle, article_key, fingerprint, hash_text, id_from
from chronicle.records import Citation, Edition, Entry, Period, Quote
from chronicle.stages.publish import publish, read_draft
from chronicle.store import articles, drafts, editions, edits, unfinished
from chronicle.store.leases import lease
from chronicle.telling.lines import headline
from chronicle.workspace import Workspace

logger = logging.getLogger(__name__)
LONGEST_TEXT = 1000
SHOWN = 5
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
        log = self.log()
        return {year: revise(draft, log) for year, draft in self._drafts.items()}

    def made_before(self) -> Edit | None:
        """The edit that this very request has made, unless that was undone."""
        log = self.log()
        if unfinished.command(self.workspace.database, self.name) == self.request:
            return log[-1]
        undone = {edit.undoes for edit in log}
        return next((each for each in log if each.key == self.request and each.number not in undone), None)

    def require_as_seen(self, action: str) -> None:
        if not (form := self.form) or not form.seen:
            return
        items = {name: item for year in self.years().values() for name, item in year.items.items()}
        for name in filter(None, (form.entry, form.other)):
            if name not in items or (name == form.entry and state(items[name], action) != form.seen):
                raise ChangedError(self._what_became_of(name, items))

    def _what_became_of(self, name: str, items: Mapping[str, Item]) -> str:
        own = [each for each in self.log() if name in {item.entry.id for item in each.items}]
        parts = ["The entry has changed since you opened the page, so nothing was done."]
        parts += [f"The last edit of it: {edit.who} {edit}." for edit in own[-1:]]
        if name not in items:
            return " ".join([*parts, "It is no longer an entry of its own."])
        entry = items[name].entry
        return " ".join([*parts, f"It is now “{entry.text}”, on {entry.date}. To change that, ask again."])

    def find(self, entry: str) -> tuple[Revision, Item]:
        """Among the entries and the near misses."""
        every = [(year, item) for year in self.years().values() for item in year.items.values()]
        words = " ".join(entry.split()).casefold()
        found = [pair for pair in every if words in pair[1].entry.events] or [
            pair for pair in every if words and words in pair[1].entry.text.casefold()
        ]
        if len(found) == 1:
            return found[0]
        if not found:
            raise InputError(
                f"{self.name} has no entry or near miss with the id or the words {entry!r}. "
                f"`chronicle edit list` shows those that it has."
            )
        lines = "".join(f"\n  {e.id}  {e.date}  {e.text}" for e in (item.entry for _, item in found[:SHOWN]))
        raise InputError(f"{len(found)} entries have the words {entry!r}. Give the id of one:{lines}")

    def articles(self, item: Item) -> list[Citation]:
        """All that are behind an entry, by date."""
        days = [day for day, _ in item.articles.values()]
        period = Period(min(days, default=date.max), max(days, default=date.min))
        found = articles.read_citations(self.workspace.database, period, item.articles).values()
        return sorted(found, key=lambda each: (each.date, each.source, each.id))

    @_once
    def pin(self, entry: str) -> Edit:
        return self._record("pin", self._unedited(entry))

    @_once
    def hide(self, entry: str) -> Edit:
        return self._record("hide", self._unedited(entry))

    @_once
    def reword(self, entry: str, text: str) -> Edit:
        return self._record("reword", self._unedited(entry), text=_line(text))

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
        return self._record("split", host, self._new(day, title, parted), text and _line(text), day)

    @_once
    def add(self, day: date, text: str, named: Sequence[str] = ()) -> Edit:
        database, line = self.workspace.database, _line(text)
        stored = {name: [Citation.of(each) for each in articles.named(database, name)] for name in named}
        cited = list(dict.fromkeys(_one_of(found, name, "The store") for name, found in stored.items()))
        item = self._new(self._covered(day), line, cited)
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
        users = [n for n, e in log.items() if n > undone.number and made in {i.entry.id for i in e.items}]
        if users:
            raise InputError(f"Edit {users[-1]} is of the entry that this one made. Undo that first.")
        return self._record("undo", undone.item, undoes=undone.number)

    @cached_property
    def _drafts(self) -> dict[int, Draft]:
        versions = drafts.versions(self.workspace.database, self.name)
        return {year: read_draft(self.workspace, version) for year, version in versions.items()}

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
    ) -> Edit:
        workspace, as_of = self.workspace, max(draft.frame.as_of for draft in self._drafts.values())
        log, before = self.log(), self.years()
        made, key = (len(log) + 1, self.who, workspace.timestamp()), self.request if self.form else ""
        edit = Edit(*made, action, as_of, item, other, text, day, undoes, quote, correction, key)
        after = {year: revise(draft, [*log, edit]).edition for year, draft in self._drafts.items()}
        for year in after:
            if _repeats(after[year].entries) > _repeats(before[year].edition.entries):
                raise InputError("Another entry has that date and text already. Merge the two instead.")
            if action == "add":
                self._warn_of_displaced(item, before[year].edition, after[year])
        with workspace.database.transaction() as connection:
            edits.write(connection, self.name, edit)
            unfinished.begin(connection, self.name, self.request)
        return edit

    def _warn_of_displaced(self, added: Item, before: Edition, after: Edition) -> None:
        """A page can ask first. A command goes on."""
        kept = {entry.id for entry in after.entries}
        for entry in before.entries:
            if entry.id not in kept and any(article_key(e) in added.articles for e in entry.articles[:1]):
                warning = (
                    f"The new entry takes the place of “{entry.text}”, which quotes an article that it cites."
                )
                if self.form and not self.form.may_displace:
                    raise DisplacingError(
                        f"{warning} Cite another, reword that entry instead, or confirm it."
                    )
                logger.warning("%s `chronicle edit undo` brings that back.", warning)

    def publish(self, edit: Edit) -> Receipt:
        """Only the years that the edit changes."""
        earlier = self.log()[: edit.number - 1]
        changed = {
            year
            for year, draft in self._drafts.items()
            if revise(draft, earlier).edition != revise(draft, [*earlier, edit]).edition
        }
        publish(self.workspace, self.name, changed)
        return Receipt(edit, tuple(sorted(changed & editions.held(self.workspace.database, self.name))))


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
