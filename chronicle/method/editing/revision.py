"""Apply the log of edits to a draft, and take what it has withdrawn out of past editions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

from chronicle.core.fingerprints import article_key, hash_text, id_from
from chronicle.core.method_settings import ChronicleSettings
from chronicle.core.records import REMOVED, Citation, Edition, Entry
from chronicle.method.editing import Edit, Subject, host_of, in_force, subjects, takedowns_in
from chronicle.method.editing.corrections import Correction, listed, typed
from chronicle.method.editing.drafts import Draft, Item, with_entries
from chronicle.method.editing.removal import (
    IsForgotten,
    barred_by,
    emptied,
    from_draft,
    from_edit,
    from_entry,
    retold,
)

ROLLED_BACK = "This edition was rolled back. What it added or changed is no longer shown."


@dataclass(frozen=True)
class Revision:
    edition: Edition
    near_misses: tuple[Entry, ...]
    """The best first."""
    items: Mapping[str, Item]
    """The entries and near misses, by id."""
    unedited: Mapping[str, Item]
    """The same, as the ranker has them."""


def revise(
    draft: Draft, log: Sequence[Edit], elsewhere: Sequence[Edit] = (), rules: ChronicleSettings | None = None
) -> Revision:
    """An entry that an editor has worked on stays until it is hidden. The ranker fills the other places.

    `elsewhere` are the takedowns in other chronicles. The draft obeys `rules`, but edits may be older.
    """
    if withdrawn := Withdrawn.of_lines([*in_force(log), *elsewhere]):
        draft = from_draft(draft.mapped(lambda item: retold(item, withdrawn.covers)), withdrawn.covers)
    is_barred = barred_by(rules or ChronicleSettings(), (item.entry for each in log for item in each.items))
    obeying = [_obeying(each, lambda said: is_barred(said) or withdrawn.covers(said)) for each in log]
    edited = _with_own_articles(subjects(obeying))
    taken = {key for each in edited.values() if each.is_own for key in each.item.articles}
    takedowns = [*takedowns_in(log), *elsewhere]
    for each in edited.values():
        if any(one.takes_down(replace(each.item, entry=each.applied(each.item.entry))) for one in takedowns):
            each.marks.append("hidden")
    stories, free = _share_out(
        draft, edited, lambda item: any(one.takes_down(item.without(taken)) for one in takedowns)
    )
    unedited = {
        name: each.item if each.is_own else _named(stories.get(name) or each.item, name).without(taken)
        for name, each in edited.items()
    }
    for each in edited.values():  # Forgetting one entry sets free those that it had taken in.
        host = each.merged_into
        if host and edited[host].applied(unedited[host].entry).text == REMOVED:
            each.merged_into = ""
    kept = _kept(draft, edited, unedited)
    lines = {(item.entry.date, item.entry.text) for item in kept.values()}
    free = [item.without(taken) for item in free if (item.entry.date, item.entry.text) not in lines]
    items = _with_unique_events(kept, free, edited)

    chosen = {item.entry.id for item in draft.chosen}
    held = sum(name in stories and stories[name].entry.id in chosen for name in kept)
    listed = len(kept) + max(0, min(len(chosen) - held, draft.top - len(kept)))
    entries = [item.entry for item in items.values()]
    last = min((e.score for e in entries[:listed] if e.id not in kept or not edited[e.id].is_own), default=0)
    ranked = sorted((_placed(entry, edited, stories, last) for entry in entries[:listed]), key=_order)
    misses = tuple(replace(entry, rank=rank) for rank, entry in enumerate(entries[listed:], listed + 1))
    return Revision(with_entries(draft.frame, ranked), misses, items, items | {n: unedited[n] for n in kept})


class Withdrawn(frozenset[int]):
    """What no page shows, although the store keeps it so that an undo can bring it back.

    It holds the keys of articles, and hashes of entries' ids, of lines, of editors' words and of facts.
    """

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


def _obeying(edit: Edit, is_barred: IsForgotten) -> Edit:
    other = edit.other and retold(edit.other, is_barred)
    return from_edit(replace(edit, item=retold(edit.item, is_barred), other=other), is_barred)


def _with_own_articles(edited: dict[str, Subject]) -> dict[str, Subject]:
    """An article that an editor has given to an entry belongs to no other. The latest gift counts."""
    taken: set[int] = set()
    own = [each for each in reversed(edited.values()) if each.is_own]
    for each in [*own, *(each for each in edited.values() if not each.is_own)]:
        each.item = each.item.without(taken)
        taken.update(each.item.articles if each.is_own else ())
    return edited


def _share_out(
    draft: Draft, edited: Mapping[str, Subject], is_taken_down: Callable[[Item], bool]
) -> tuple[dict[str, Item], list[Item]]:
    """The best story of each subject, and the qualified stories that are nobody's."""
    stories: dict[str, Item] = {}
    free, qualified = [], (*draft.chosen, *draft.runners_up)
    for place, item in enumerate((*qualified, *draft.outsiders)):
        if is_taken_down(item):
            continue
        claims = {name: claim for name, each in edited.items() if (claim := each.claim(item))}
        if claims:
            stories.setdefault(max(claims, key=claims.__getitem__), item)
        elif place < len(qualified):
            free.append(item)
    return stories, free


def _kept(draft: Draft, edited: Mapping[str, Subject], unedited: Mapping[str, Item]) -> dict[str, Item]:
    """The edited entries of the draft's year, as they are to be shown."""

    def whole(name: str) -> Item:
        item = replace(unedited[name], entry=edited[name].applied(unedited[name].entry))
        for guest, each in edited.items():
            if each.merged_into == name and not each.is_hidden:
                item = item.joined(whole(guest))
        return replace(item, entry=edited[name].corrected(item.entry))

    year = draft.frame.period.first.year
    shown = (name for name, e in edited.items() if e.year == year and not e.is_hidden and not e.merged_into)
    return {name: item for name in shown if (item := whole(name)).entry.text != REMOVED}


def _with_unique_events(
    kept: Mapping[str, Item], free: Sequence[Item], edited: Mapping[str, Subject]
) -> dict[str, Item]:
    """The editor's entries first. A refit may have passed one's id to another story, which gets a new one."""
    owners = {name: host_of(name, edited) for name in edited}
    items = dict(kept)
    for item in free:
        names = (item.entry.id, id_from(item.quoted or 0), id_from(~(item.quoted or 0)))
        name = next(name for name in names if name not in owners)
        owners[name], items[name] = name, _named(item, name)
    for name, item in items.items():
        events = tuple(event for event in item.entry.events if owners.setdefault(event, name) == name)
        items[name] = replace(item, entry=replace(item.entry, events=events))
    return items


def _named(item: Item, name: str) -> Item:
    events = item.entry.events if name in item.entry.events else (name, *item.entry.events)
    return replace(item, entry=replace(item.entry, id=name, events=events))


def _placed(entry: Entry, edited: Mapping[str, Subject], stories: Mapping[str, Item], last: float) -> Entry:
    """The editor's own entry has no score. It takes that of the story that it replaces, or stands last."""
    if entry.id not in edited or not edited[entry.id].is_own:
        return entry
    return replace(
        entry, score=max(entry.score, stories[entry.id].entry.score if entry.id in stories else last)
    )


def _order(entry: Entry) -> tuple[float, bool, int]:
    return -entry.score, not entry.rank, entry.rank
