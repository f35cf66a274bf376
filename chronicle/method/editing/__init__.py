"""What editors do to a chronicle. An edition is the ranker's draft with the log of edits applied to it."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from chronicle.core.codecs import UNLESS_EMPTY, stored
from chronicle.core.errors import InputError
from chronicle.core.fingerprints import article_key, fingerprint
from chronicle.core.records import REMOVED, Citation, Entry, Quote
from chronicle.method.editing.corrections import Correction, listed, typed, written
from chronicle.method.editing.drafts import Item, quoting, worded

Action = Literal[
    "pin",
    "hide",
    "reword",
    "requote",
    "redate",
    "correct",
    "remove",
    "merge",
    "split",
    "add",
    "takedown",
    "undo",
]
LEAST_SHARE = 1 / 3
_MARKS = {
    "pin": "pinned",
    "hide": "hidden",
    "reword": "reworded",
    "requote": "requoted",
    "redate": "redated",
    "correct": "corrected",
    "remove": "corrected",
    "merge": "merged",
    "split": "split",
    "add": "added",
}


@stored("number who made action as_of item other text date undoes quote correction key is_of_line language")
@dataclass(frozen=True)
class Edit:
    number: int
    who: str
    made: str
    action: Action
    as_of: datetime.date
    """The last news day that the editor had seen."""
    item: Item
    """The entry as it stood, before any edit. Its articles are the anchor: ids may change in a refit."""
    other: Item | None = None
    """The entry that is merged in, or the one that is split off."""
    text: str = ""
    date: datetime.date | None = None
    undoes: int | None = None
    quote: Quote | None = None
    """The line that was chosen instead, unless it is forgotten."""
    correction: Correction | None = None
    key: str = ""
    """Of the form that made it, which may be sent twice."""
    is_of_line: bool = False
    """A hide or a takedown of an earlier line and its article, which leaves the story standing."""
    language: str = field(default="", metadata=UNLESS_EMPTY)
    """That of `text`, if it is known."""

    @property
    def items(self) -> tuple[Item, ...]:
        return (self.item, self.other) if self.other else (self.item,)

    @property
    def keys(self) -> set[int]:
        """Of every article that it names."""
        quotes = (self.quote, self.correction and self.correction.value)
        own = {article_key(each.article) for each in quotes if isinstance(each, Quote)}
        return own.union(*(item.keys for item in self.items))

    @property
    def written(self) -> list[str]:
        """What its editor typed, other than the news's own words."""
        value = self.correction and self.correction.value
        is_new = value and not (isinstance(value, Quote) and value.text in listed(self.item.entry).values())
        return [
            text
            for text in (self.text, typed(value) if value and is_new else "")
            if text not in ("", REMOVED)
        ]

    def is_of(self, *names: str) -> bool:
        return any(item.entry.id in names for item in self.items)

    def takes_down(self, found: Item) -> bool:
        """For a takedown: whether this is its story, in any chronicle."""
        mine, entry = self.item.entry, found.entry
        is_named = entry.id in mine.events or entry.text == mine.text
        return not self.is_of_line and (is_named or bool(Subject(self.item, self.as_of).claim(found)))

    def following(self, moved: Mapping[int, Citation]) -> "Edit":
        def now(quote: Quote) -> Quote:
            return replace(quote, article=moved.get(article_key(quote.article), quote.article))

        if (said := self.correction) and isinstance(said.value, Quote):
            said = replace(said, value=now(said.value))
        item, other = self.item.following(moved), self.other and self.other.following(moved)
        return replace(self, item=item, other=other, quote=self.quote and now(self.quote), correction=said)

    def __str__(self) -> str:
        line, other = self.item.entry.text, self.other.entry.text if self.other else ""
        if said := self.correction:
            name = f"the development of {said.fact}" if said.fact[0].isdigit() else f"“{said.fact}”"
            return (
                f"corrected {name} in “{line}” to “{written(said.value)}”"
                if said.value
                else f"removed {name} from “{line}”"
            )
        which = "the earlier line " * self.is_of_line
        return {
            "pin": f"pinned “{line}”",
            "hide": f"hid {which}“{line}”",
            "reword": f"reworded “{line}” as “{self.text}”"
            + (f" and moved it to {self.date}" * bool(self.date)),
            "requote": f"replaced “{line}” by “{self.quote.text if self.quote else REMOVED}”",
            "redate": f"moved “{line}” to {self.date}",
            "merge": f"merged “{other}” into “{line}”",
            "split": f"split “{self.text or other}” off “{line}”",
            "add": f"added “{line}” on {self.date}",
            "takedown": f"took down {which}“{line}” in every chronicle",
            "undo": f"undid edit {self.undoes}",
        }[self.action]


@dataclass
class Subject:
    """An entry that an editor has worked on. It keeps its id for good."""

    item: Item
    as_of: datetime.date
    is_own: bool = False
    """Added or split off: the editor says which articles it has, and the ranker does not."""
    text: str = ""
    date: datetime.date | None = None
    merged_into: str = ""
    marks: list[str] = field(default_factory=list)
    quote: Quote | None = None
    corrections: list[Correction] = field(default_factory=list)
    language: str = ""
    """That of `text`."""

    @property
    def is_hidden(self) -> bool:
        return "hidden" in self.marks

    @property
    def year(self) -> int:
        return (self.date or self.item.entry.date).year

    def corrected(self, entry: Entry) -> Entry:
        for each in self.corrections:
            entry = each.applied(entry)
        return entry

    def applied(self, entry: Entry) -> Entry:
        """The ranker's entry as the editors have left it."""
        if self.quote:
            entry = quoting(entry, self.quote)
        if self.text:
            entry = worded(entry, self.text, self.language)
        return replace(self.corrected(entry), date=self.date or entry.date, edits=tuple(self.marks))

    def claim(self, found: Item) -> tuple[bool, int] | None:
        """How strongly a story of a later ranking is this one, if at all.

        A story that has grown since is the same. A much larger one that has swallowed it is not.
        """
        mine = self.item
        shared = len(mine.articles.keys() & found.articles.keys())
        if found.quoted in mine.articles:
            return True, shared
        if (self.is_own and "added" not in self.marks) or not shared:
            return None
        is_heir = mine.quoted in found.articles or 2 * shared >= len(mine.articles)
        seen = sum(day <= self.as_of for day, _ in found.articles.values())
        is_same = found.entry.id == mine.entry.id or (is_heir and shared >= LEAST_SHARE * seen)
        return (False, shared) if is_same else None


def in_force(log: Sequence[Edit]) -> list[Edit]:
    undone = {edit.undoes for edit in log}
    return [edit for edit in log if edit.action != "undo" and edit.number not in undone]


def takedowns_in(log: Sequence[Edit]) -> list[Edit]:
    return [edit for edit in in_force(log) if edit.action == "takedown"]


def overtaking(log: Sequence[Edit], edit: Edit) -> Edit | None:
    """The latest edit that has undone this one, or that stands and has changed its entry since."""
    standing, names = {each.number for each in in_force(log)}, [item.entry.id for item in edit.items]
    later = reversed(log[edit.number :])
    return next(
        (e for e in later if e.undoes == edit.number or (e.number in standing and e.is_of(*names))), None
    )


def host_of(name: str, edited: Mapping[str, Subject]) -> str:
    """The entry that it is part of: itself, unless it was merged."""
    while edited[name].merged_into:
        name = edited[name].merged_into
    return name


def subjects(log: Sequence[Edit]) -> dict[str, Subject]:
    """By entry id. A takedown makes none: it belongs to no chronicle, and teaches the ranker nothing."""
    found: dict[str, Subject] = {}

    def touched(edit: Edit) -> Iterator[Subject]:
        for item in edit.items:
            subject = found.setdefault(item.entry.id, Subject(item, edit.as_of))
            subject.item, subject.as_of = item, edit.as_of
            yield subject

    for edit in in_force(log):
        if edit.action == "takedown" or edit.is_of_line:
            continue
        subject, *others = touched(edit)
        if edit.action == "reword" and edit.date:
            subject.date, subject.marks = edit.date, [*dict.fromkeys([*subject.marks, "redated"])]
        if (edit.action == "requote" and not edit.quote) or (
            edit.action == "reword" and edit.text == REMOVED
        ):
            continue
        if edit.action in ("reword", "requote"):  # The later of the two gives the line.
            subject.text, subject.quote = "", edit.quote
            subject.marks = [mark for mark in subject.marks if mark not in ("reworded", "requoted")]
        subject.corrections += [edit.correction] if edit.correction else []
        # A split's new entry is the one that gets the words and the date.
        told = others[0] if edit.action == "split" else subject
        if edit.text:
            told.text, told.language = edit.text, edit.language
        told.date = edit.date or told.date
        told.is_own |= edit.action in ("add", "split")
        for each in (subject, *others):
            each.marks = list(dict.fromkeys([*each.marks, _MARKS[edit.action]]))
        if edit.action == "merge":
            others[0].merged_into = edit.item.entry.id
        if edit.action == "split":
            told.marks += [*told.item.entry.edits, *["reworded"] * bool(edit.text)]
    return found


class ChangedError(InputError):
    """The entry is no longer as the page showed it."""


class UnconfirmedError(InputError):
    """A new entry would replace or repeat another, and the editor has not said that it may."""


@dataclass(frozen=True)
class Form:
    key: str
    """The same each time that one page is sent, so that its edit counts once."""
    entry: str = ""
    seen: str = ""
    """The `state` of that entry on the page."""
    other: str = ""
    is_confirmed: bool = False
    edits_seen: int | None = None
    """How long the log was when the page was made."""


def state(item: Item, action: str) -> str:
    """Of what an editor decides by. More articles or another rank change nothing."""
    entry, choices = item.entry, [each.text for each in item.other_lines if action == "requote"]
    return fingerprint(entry.id, entry.date, entry.text, entry.edits, listed(entry), choices)
