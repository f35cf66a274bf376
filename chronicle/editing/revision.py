"""Apply the log of edits to a draft."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from chronicle.config.method import ChronicleSettings
from chronicle.editing.drafts import Draft, Item, with_entries
from chronicle.editing.log import Edit, Subject, host_of, in_force, subjects, takedowns_in
from chronicle.editing.removal import IsForgotten, barred_by, from_draft, from_edit, retold
from chronicle.editing.withdrawal import Withdrawn
from chronicle.fingerprints import id_from
from chronicle.records import REMOVED, Edition, Entry, Facts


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
        name: each.item
        if each.is_own
        else _named(stories.get(name) or _as_kept(each.item), name).without(taken)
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


def _obeying(edit: Edit, is_barred: IsForgotten) -> Edit:
    other = edit.other and retold(edit.other, is_barred)
    return from_edit(replace(edit, item=retold(edit.item, is_barred), other=other), is_barred)


def _as_kept(item: Item) -> Item:
    """An edit's own copy of an entry is never read again, so it states only what it can quote."""
    facts = item.entry.facts
    figures = {kind: each for kind, each in facts.figures.items() if each.quote}
    quoted = Facts(tuple(each for each in facts.places if each.quote), figures, facts.day)
    return replace(item, entry=replace(item.entry, facts=quoted))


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
