"""An editor's actions. Each is recorded in the chronicle's log, and published at once."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from chronicle.core.errors import InputError
from chronicle.core.fingerprints import article_handle, article_key, fingerprint, hash_text, id_from
from chronicle.core.records import Citation, Entry, Facts, Period
from chronicle.core.text.languages import sure_language
from chronicle.method.editing import Action, Edit, Form, UnconfirmedError, corrections, in_force, subjects
from chronicle.method.editing.drafts import Item
from chronicle.method.editing.removal import barred_by
from chronicle.method.telling import headline
from chronicle.method.telling.facts import facts
from chronicle.pipeline.readings import StoredReader, reader_version
from chronicle.pipeline.stages import lookup
from chronicle.pipeline.workspace import Workspace
from chronicle.service.edit.review import SHOWN, Receipt, Review, Submission
from chronicle.service.inspection import hear
from chronicle.store import articles

LONGEST_TEXT = 1000
LIKELY_MATCH, FEWEST_WORDS, NEAR_DAYS = 0.5, 3, 3
"""When an added line may repeat an article: by the share of its words, their number, and the days between."""
Arguments = ParamSpec("Arguments")


def _submitted(
    compose: Callable[Concatenate["Editor", Arguments], Edit],
) -> Callable[Concatenate["Editor", Arguments], Receipt]:
    """Record and publish the edit that a method composes."""

    @wraps(compose)
    def make(editor: "Editor", /, *arguments: Arguments.args, **named: Arguments.kwargs) -> Receipt:
        action, form = compose.__name__, editor.form
        request = fingerprint(action, editor.who, repr((arguments, named)), form and form.key)
        return Submission(editor, request, form).make(action, lambda: compose(editor, *arguments, **named))

    return make


class Editor(Review):
    """One person's edits of a chronicle. `form` is given if they come from a page, which may be stale."""

    def __init__(self, workspace: Workspace, name: str, who: str = "", form: Form | None = None) -> None:
        super().__init__(workspace, name)
        self.who, self.form = who, form

    @_submitted
    def pin(self, entry: str) -> Edit:
        """Also a story further down, by the words that `explain` finds it with."""
        if not (item := self.named(entry, self.items())):
            keys = lookup.matching(self.workspace, self.period, lookup.words_of(self.workspace, entry))
            story = self.story_with(keys) or self.refuse(entry)
            if not (item := self.standing_for(story)):
                if any(each.claim(story) for each in subjects(self.log()).values()):
                    raise InputError(f"“{story.entry.text}” is hidden. `chronicle edit undo` brings it back.")
                return self._edit("pin", story)
        return self._edit("pin", self.unedited(item.entry.id))

    @_submitted
    def hide(self, entry: str) -> Edit:
        """Also one that only past editions have, or an earlier line alone."""
        if self.named(entry, self.items()):
            return self._edit("hide", self.unedited(entry))
        if item := self.named(entry, self.past()):
            return self._edit("hide", item)
        return self._edit("hide", self.named(entry, self.lines()) or self.refuse(entry), is_of_line=True)

    @_submitted
    def takedown(self, entry: str) -> Edit:
        """Hide it in every chronicle, those that are yet to come included. It may be hidden here already."""
        hidden = (e for e in subjects(self.log()).values() if e.is_hidden)
        shown = (replace(each.item, entry=each.applied(each.item.entry)) for each in hidden)
        found = (self.named(entry, each) for each in (self.items(), shown, self.past()))
        if not (item := next(filter(None, found), None)):
            lines = [e.item for e in in_force(self.log()) if e.is_of_line and e.action == "hide"]
            line = self.named(entry, [*lines, *self.lines()]) or self.refuse(entry)
            return self._edit("takedown", line, is_of_line=True)
        # Another chronicle may tell the story under another id, from another article.
        trial = Edit(0, "", "", "takedown", self.as_of, item)
        twins = [e.entry for other in self.others() for e in other.items() if trial.takes_down(e)]
        events = tuple(dict.fromkeys([*item.entry.events, *(each.id for each in twins)]))
        quoted = {article_key(a): (a.date, a.source) for each in twins for a in each.articles[:1]}
        return self._edit(
            "takedown", item.counted({**item.articles, **quoted}, replace(item.entry, events=events))
        )

    @_submitted
    def reword(self, entry: str, text: str) -> Edit:
        return self._edit("reword", self.unedited(entry), text=_line(text))

    @_submitted
    def amend(self, entry: str, text: str | None, day: date | None) -> Edit:
        """Its line, its date or both: whichever differs."""
        shown = self.find(entry)[1].entry
        moved = self._covered(day) if day and day != shown.date else None
        if text is not None and text.split() != shown.text.split():
            return self._edit("reword", self.unedited(entry), text=_line(text), date=moved)
        if not moved:
            raise InputError("The entry has that line and that date already. Change one of them.")
        return self._edit("redate", self.unedited(entry), date=moved)

    @_submitted
    def requote(self, entry: str, number: int) -> Edit:
        """Choose another of its candidate lines, counted from 1."""
        lines = (item := self.unedited(entry)).other_lines
        if not 1 <= number <= len(lines):
            raise InputError(
                f"This entry has {len(lines) or 'no'} other lines, so none is number {number}. "
                "`chronicle edit list NAME ENTRY` shows them."
            )
        return self._edit("requote", item, quote=lines[number - 1])

    @_submitted
    def correct(self, entry: str, fact: str, value: str) -> Edit:
        year, shown = self.find(entry)
        said = corrections.correction(shown.entry, fact, _line(value), year.edition.as_of)
        return self._edit("correct", self.unedited(entry), correction=said)

    @_submitted
    def remove(self, entry: str, fact: str) -> Edit:
        said = corrections.removal(self.find(entry)[1].entry, fact)
        return self._edit("remove", self.unedited(entry), correction=said)

    @_submitted
    def redate(self, entry: str, day: date) -> Edit:
        return self._edit("redate", self.unedited(entry), date=self._covered(day))

    @_submitted
    def merge(self, entry: str, other: str) -> Edit:
        """`entry` keeps its line, and takes in `other`."""
        host, guest = self.unedited(entry), self.unedited(other)
        if host.entry.id == guest.entry.id:
            raise InputError("An entry cannot be merged with itself. Name two entries.")
        return self._edit("merge", host, guest)

    @_submitted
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
        told = replace(new.entry, facts=self._facts_in(parted), language=parted[0].language)
        for each in subjects(self.log()).values():  # It may be one that was merged in.
            if each.merged_into and each.corrections and each.item.quoted in new.articles:
                told = replace(each.corrected(told), edits=("corrected",))
        return self._edit("split", host, replace(new, entry=told), text=text and _line(text), date=day)

    @_submitted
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
        added = replace(item, entry=replace(item.entry, edits=("added",)))
        return self._edit("add", added, text=line, date=day)

    @_submitted
    def undo(self, number: int | None = None) -> Edit:
        """By default the latest edit that stands."""
        log = self.in_force()
        if (undone := log.get(max(log, default=0) if number is None else number)) is None:
            which = "no edit" if number is None else f"no edit {number}"
            raise InputError(f"{self.name} has {which} to undo. `chronicle edit log` shows those that stand.")
        made = undone.items[-1].entry.id if undone.action in ("add", "split") else None
        users = [n for n, e in log.items() if n > undone.number and made and e.is_of(made)]
        if users:
            raise InputError(f"Edit {users[-1]} is of the entry that this one made. Undo that first.")
        return self._edit("undo", undone.item, undoes=undone.number)

    def _story_to_tell(self, article: Citation) -> Item | None:
        """The one that an added entry takes over, so that the ranker never lists it a second time."""
        if (key := article_key(article)) in self.withdrawn() or not (story := self.story_with([key])):
            return None
        if (item := self.standing_for(story)) and item.entry.edits:
            raise InputError(
                f"That article is of “{item.entry.text}”, which an editor has worked on. "
                "Reword that entry, or split it."
            )
        return story

    def _require_new(self, day: date, line: str) -> None:
        """Like words are no proof, so the editor decides."""
        words, near = lookup.words_of(self.workspace, line), Period(day, day).widened(NEAR_DAYS, NEAR_DAYS)
        keys = lookup.matching(
            self.workspace, near, [e for e in words if len(e) >= FEWEST_WORDS], LIKELY_MATCH
        )
        if keys and keys[0] not in self.withdrawn() and (article := lookup.cited(self.workspace, keys[0])):
            raise UnconfirmedError(
                f"The news has this story, it seems: “{article.title}”, of {article.date}. "
                f"So that it is listed once, cite the article {article_handle(article)}. "
                "Or confirm that yours is another event: on the command line, with --new."
            )

    def _facts_in(self, cited: Sequence[Citation]) -> Facts:
        """What these articles say by themselves. The first leads."""
        database, keys = self.workspace.database, list(map(article_key, cited))
        stored = sorted(articles.read_by_key(database, keys), key=lambda each: keys.index(each.key))
        if not stored or not reader_version(self.workspace, self.name):
            return Facts()
        [heard] = hear([[each.article for each in stored]], StoredReader(database))
        return facts(heard)

    def _covered(self, day: date) -> date:
        periods = [draft.frame.period for draft in self.drafts.values()]
        if not any(day in period for period in periods):
            covered = ", ".join(map(str, periods))
            raise InputError(f"{day} lies outside {self.name}, which covers {covered}. Backfill it first.")
        return day

    def _new(self, day: date, text: str, cited: Sequence[Citation]) -> Item:
        name = id_from(hash_text(self.name, str(len(self.log())), str(day), text))
        return Item.of(Entry(name, 0, day, text, 0.0, (), 0, (name,)), cited)

    def _edit(self, action: Action, item: Item, other: Item | None = None, **details: Any) -> Edit:
        number, made = len(self.log()) + 1, self.workspace.timestamp()
        language = sure_language(text) if (text := details.get("text")) else ""
        return Edit(number, self.who, made, action, self.as_of, item, other, language=language, **details)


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
