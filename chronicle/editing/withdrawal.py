"""What editors have withdrawn. The store keeps it, so that an undo brings it back, but no page shows it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Self

from chronicle.editing.corrections import Correction, listed, typed
from chronicle.editing.log import Edit, host_of, subjects, takedowns_in
from chronicle.editing.removal import emptied, from_entry
from chronicle.fingerprints import article_key, hash_text
from chronicle.records import Citation, Edition, Entry

ROLLED_BACK = "This edition was rolled back. What it added or changed is no longer shown."


class Withdrawn(frozenset[int]):
    """The keys of articles, and hashes of entries' ids, of lines, of editors' words and of facts."""

    @classmethod
    def of(cls, log: Sequence[Edit], elsewhere: Iterable[Edit]) -> Self:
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
        return cls(marks | {hash_text("words", text) for text in words})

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


def rolled_back(edition: Edition, restored: Edition) -> Edition:
    """Its entries read as they do in the edition that was put in its place."""
    kept = {entry.id: entry for entry in restored.entries}
    entries = (
        replace(kept.get(each.id) or emptied(each), rank=each.rank, score=each.score)
        for each in edition.entries
    )
    in_order = tuple(sorted(entries, key=lambda entry: (entry.date, entry.rank)))
    return replace(edition, entries=in_order, provisional=False, notes=(ROLLED_BACK,))
