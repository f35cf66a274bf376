"""Take forgotten articles and editors' words out of entries, wherever those are kept."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date

from chronicle.config.method import ChronicleSettings, is_from
from chronicle.editing.corrections import typed
from chronicle.editing.drafts import Draft, Item, Successor, entry_citing, quotes_citing
from chronicle.editing.log import Edit
from chronicle.records import CITATIONS, REMOVED, Citation, Edition, Entry, Facts, Quote

IsForgotten = Callable[[Citation | str], bool]
"""Of an article, or of what an editor typed."""


def emptied(entry: Entry) -> Entry:
    """It keeps only its place, so that its address still leads somewhere."""
    silent = replace(entry, facts=Facts(), developments=(), written_by=None, rests_on=())
    return replace(silent, text=REMOVED, articles=(), words=(), related=(), precedents=())


def from_entry(entry: Entry, is_forgotten: IsForgotten) -> Entry:
    entry = _without_words(entry, is_forgotten)
    related, precedents = (
        tuple(each for each in relatives if not is_forgotten(each.article))
        for relatives in (entry.related, entry.precedents)
    )
    outlets = {name: count for name, count in entry.outlets.items() if not _is_silenced(name, is_forgotten)}
    entry = replace(entry, related=related, precedents=precedents, outlets=outlets)
    cleaned = entry_citing(entry, _unless(is_forgotten))
    sources = entry.articles[:1] if entry.is_quoted else [each.article for each in entry.rests_on]
    if any(map(is_forgotten, sources)):
        return emptied(cleaned)
    return cleaned if cleaned.articles == entry.articles else replace(cleaned, words=())


def from_edition(edition: Edition, is_forgotten: IsForgotten) -> Edition:
    return replace(edition, entries=tuple(from_entry(entry, is_forgotten) for entry in edition.entries))


def from_draft(draft: Draft, is_forgotten: IsForgotten) -> Draft:
    """Nothing is published yet, so a story that quotes one simply goes."""

    def left(items: tuple[Item, ...]) -> tuple[Item, ...]:
        cleaned = (_from_item(item, is_forgotten) for item in items)
        return tuple(item for item in cleaned if item.entry.text != REMOVED)

    return replace(
        draft, chosen=left(draft.chosen), runners_up=left(draft.runners_up), outsiders=left(draft.outsiders)
    )


def from_edit(edit: Edit, is_forgotten: IsForgotten) -> Edit:
    other = edit.other and _from_item(edit.other, is_forgotten)
    edit = replace(edit, item=_from_item(edit.item, is_forgotten), other=other)
    if edit.quote and is_forgotten(edit.quote.article):
        return replace(edit, quote=None)
    is_unsaid = any(map(is_forgotten, edit.written))
    if (said := edit.correction) and (
        is_unsaid or (isinstance(said.value, Quote) and is_forgotten(said.value.article))
    ):
        return replace(edit, correction=replace(said, value=None))
    if is_unsaid:  # An entry that was split off goes back to its article's title.
        return replace(edit, text="" if other and other.entry.text else REMOVED)
    return edit


def retold(item: Item, is_barred: IsForgotten) -> Item:
    """In the first of its lines that may be shown. It is emptied if it has none."""
    entry, lines = item.entry, tuple(each for each in item.other_lines if not is_barred(each.text))
    left = _from_item(replace(item, other_lines=lines), is_barred)
    if entry.text == REMOVED or (left.entry.text != REMOVED and not is_barred(entry.text)):
        return left
    if not left.other_lines:
        return replace(left, entry=emptied(left.entry))
    line, *others = left.other_lines
    cited = tuple(dict.fromkeys([line.article, *entry.articles]))[:CITATIONS]
    entry = replace(entry, text=line.text, articles=cited, written_by=None, rests_on=())
    return _from_item(Item(entry, item.articles, tuple(others)), is_barred)


def barred_by(rules: ChronicleSettings, entries: Iterable[Entry] = ()) -> IsForgotten:
    """Entries count their articles by the source's name alone. Their links show whose a domain is."""
    names = {a.source for each in entries for a in each.articles if not rules.admits(a.source, a.url)}

    def is_barred(said: Citation | str) -> bool:
        if isinstance(said, str):
            return False
        if said.id:
            return not rules.admits(said.source, said.url)
        return said.source in names or any(is_from(each, said.source, "") for each in rules.exclude_sources)

    return is_barred


def _without_words(entry: Entry, is_forgotten: IsForgotten) -> Entry:
    if {"reworded", "added"}.intersection(entry.edits) and is_forgotten(entry.text):
        entry = replace(entry, text=REMOVED)
    if "corrected" not in entry.edits:
        return entry
    places = tuple(each for each in entry.facts.places if each.article or not is_forgotten(typed(each)))
    figures = {
        k: each for k, each in entry.facts.figures.items() if each.article or not is_forgotten(typed(each))
    }
    turns = tuple(each for each in entry.developments if not is_forgotten(typed(each)))
    return replace(entry, facts=Facts(places, figures, entry.facts.day), developments=turns)


def _unless(is_forgotten: IsForgotten) -> Successor:
    return lambda article: None if is_forgotten(article) else article


def _from_item(item: Item, is_forgotten: IsForgotten) -> Item:
    gone = {name for _, name in item.articles.values() if _is_silenced(name, is_forgotten)}
    articles = {key: (day, "" if name in gone else name) for key, (day, name) in item.articles.items()}
    return Item(
        from_entry(item.entry, is_forgotten), articles, quotes_citing(item.other_lines, _unless(is_forgotten))
    )


def _is_silenced(source: str, is_forgotten: IsForgotten) -> bool:
    """Whether any article at all from this source would be forgotten."""
    return is_forgotten(Citation("", "", date.min, source, ""))
