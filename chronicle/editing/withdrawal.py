"""What editors have withdrawn. The store keeps it, so that an undo brings it back, but no page shows it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from typing import Self

from chronicle.editing.corrections import Correction, listed, typed
from chronicle.editing.log import Edit, host_of, in_force, subjects, takedowns_in
from chronicle.editing.removal import emptied, from_entry
from chronicle.fingerprints import article_key, hash_text
from chronicle.records import Citation, Edition, Entry

ROLLED_BACK = "This edition was rolled back. What it added or changed is no longer shown."


class Withdrawn(frozenset[int]):
    """The keys of articles, and hashes of entries' ids, of lines, of editors' words and of facts."""

    @classmethod
    def of(cls, log: Sequence[Edit], elsewhere: Sequence[Edit]) -> Self:
        """`elsewhere` are the takedowns in other chronicles."""
        edited, marks = subjects(log), set[int]()
        hidden = {name for name, each in edited.items() if edited[host_of(name, edited)].is_hidden}
        words = {text for edit in log for text in edit.written}
        for name in hidden:
            marks |= {hash_text("entry", name), *edited[name].item.articles}
        for name in edited.keys() - hidden:
            marks -= (subject := edited[name]).item.articles.keys()
            last = {each.fact: each.value for each in subject.corrections}
            words -= {subject.text, *(typed(value) for value in last.values() if value)}
            marks |= {hash_text("fact", name, fact) for fact, value in last.items() if not value}
        for each in (*takedowns_in(log), *elsewhere):
            marks |= {hash_text("entry", name) for name in each.item.entry.events}
            marks |= {hash_text("line", each.item.entry.text), *each.item.articles}
        marks |= cls.of_lines([*in_force(log), *elsewhere])
        return cls(marks | {hash_text("words", text) for text in words})

    @classmethod
    def of_lines(cls, standing: Iterable[Edit]) -> Self:
        """The earlier lines that were withdrawn alone, with their articles."""
        items = [edit.item for edit in standing if edit.is_of_line]
        texts = {hash_text(kind, each.entry.text) for each in items for kind in ("line", "words")}
        return cls(texts.union(*(each.articles for each in items)))

    def applied(self, edition: Edition) -> Edition:
        return replace(edition, entries=tuple(map(self._shown, edition.entries))) if self else edition

    def covers(self, said: Citation | str) -> bool:
        if isinstance(said, str):
            return hash_text("words", said) in self
        return article_key(said) in self or hash_text("line", said.title) in self

    def _shown(self, entry: Entry) -> Entry:
        if hash_text("entry", entry.id) in self or hash_text("line", entry.text) in self:
            return emptied(entry)
        for fact in listed(entry):
            if hash_text("fact", entry.id, fact) in self:
                entry = Correction(fact).applied(entry)
        return from_entry(entry, self.covers)


def first_day(marks: Iterable[int], log: Sequence[Edit]) -> date:
    """Of the news that these marks bear on. A withdrawn line may have been printed at any time."""
    days: dict[int, date] = {}
    for edit in log:
        words = [hash_text("words", text) for text in edit.written]
        facts = [hash_text("fact", edit.item.entry.id, edit.correction.fact)] if edit.correction else []
        for item in edit.items:
            day = min([item.entry.date, edit.as_of, *(day for day, _ in item.articles.values())])
            for mark in (hash_text("entry", item.entry.id), *item.articles, *words, *facts):
                days[mark] = min(day, days.get(mark, day))
    return min((days.get(mark, date.min) for mark in marks), default=date.max)


def rolled_back(edition: Edition, restored: Edition) -> Edition:
    """Its entries read as they do in the edition that was put in its place."""
    kept = {entry.id: entry for entry in restored.entries}
    entries = (
        replace(kept.get(each.id) or emptied(each), rank=each.rank, score=each.score)
        for each in edition.entries
    )
    in_order = tuple(sorted(entries, key=lambda entry: (entry.date, entry.rank)))
    return replace(edition, entries=in_order, provisional=False, notes=(ROLLED_BACK,))
