"""Take forgotten and replaced articles out of entries, wherever those are kept."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from chronicle.core.fingerprints import article_key
from chronicle.core.method_settings import ChronicleSettings, is_from
from chronicle.core.records import (
    REMOVED,
    Article,
    Citation,
    Edition,
    Entry,
    Facts,
    Quote,
    Relative,
)
from chronicle.core.text.sentences import all_sentences, clean_title, dateline
from chronicle.method.editing import Edit
from chronicle.method.editing.corrections import typed
from chronicle.method.editing.drafts import (
    Draft,
    Item,
    Successor,
    entry_citing,
    quotes_citing,
    quoting,
    worded,
)

IsForgotten = Callable[[Citation | str], bool]
"""Of an article, or of what an editor typed."""
_RETRACTED = re.compile(r"(?i)(^\W*|[(\[]|[-–—:|] )(retract(ed|ion)|withdrawn)( \w+)?\s*([-–—:|.)\]\n]|$)")


class _Wording(NamedTuple):
    title: str
    sentences: frozenset[str]
    """With the dateline, and the title as it was written."""
    paragraphs: frozenset[str]
    is_retracted: bool


def emptied(entry: Entry) -> Entry:
    """It keeps only its place, so that its address still leads somewhere."""
    silent = replace(worded(entry, REMOVED), facts=Facts(), developments=())
    return replace(silent, articles=(), words=(), related=(), precedents=())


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
        return replace(edit, text="" if other and other.entry.text else REMOVED, language="")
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
    return _from_item(Item(quoting(entry, line), item.articles, tuple(others)), is_barred)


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


def citations(entry: Entry) -> list[Citation]:
    """All the articles that it shows."""
    quotes, relatives = (*entry.developments, *entry.rests_on), (*entry.related, *entry.precedents)
    articles = (
        *entry.articles,
        *(each.article for each in quotes),
        *(each.article for each in relatives),
        *(each.article for each in entry.facts.each),
    )
    return [each for each in articles if each]


def cited(entry: Entry) -> set[int]:
    return set(map(article_key, citations(entry)))


def keys_in(items: Iterable[Item]) -> set[int]:
    """With the articles of their other lines."""
    return {
        key
        for item in items
        for key in (*cited(item.entry), *(article_key(e.article) for e in item.other_lines))
    }


@dataclass(frozen=True)
class Corrected:
    """Keeps entries in step with their articles. No words are quoted that a publisher took back."""

    versions: Mapping[int, Sequence[Article]]
    """By each key that a corrected article has had. The last is the current one."""

    def now(self, article: Citation) -> Citation:
        if not (versions := self.versions.get(article_key(article))):
            return article
        now = Citation.of(versions[-1])
        # An id with a secret in it gives way to a hash. No other new id, and no new day, is shown.
        is_hashed = ("//" in now.id) != ("//" in article.id)
        return now if is_hashed or (now.title, now.url) != (article.title, article.url) else article

    def has_replaced(self, article: Citation, words: str) -> bool:
        """Whether these words came from a title or a sentence that is no longer there unchanged."""
        if words == REMOVED or not (versions := self.versions.get(article_key(article))):
            return False
        *earlier, now = versions
        earlier = [each for each in earlier if not _is_excerpt(now, each)]
        # A fact's quote may have a headline or a dateline before it.
        parts = [words] if _words(words) in _wording(now).sentences else re.split(" [|—] ", words)
        return any(_is_dropped(_words(e), _wording(each), _wording(now)) for e in parts for each in earlier)

    def in_doubt(self, entry: Entry) -> Quote | None:
        """The replaced words that its line is or rests on. An editor's line rests on a headline."""
        own = [Quote(entry.date, entry.text if entry.is_quoted else e.title, e) for e in entry.articles[:1]]
        return next(filter(self._is_outdated, entry.rests_on or own), None)

    def retitled(self, entry: Entry) -> Quote | None:
        """The former title of a report behind its line. The new one may take back a text that has stayed."""
        behind = [each.article for each in entry.rests_on] or entry.articles[:1]
        changed = (each for each in behind if _words(self.now(each).title) != _words(each.title))
        return next((Quote(entry.date, each.title, each) for each in changed), None)

    def entry(self, entry: Entry) -> Entry:
        if self.versions.keys().isdisjoint(cited(entry)):
            return entry
        if self.in_doubt(entry) and (entry.is_quoted or entry.rests_on):
            entry = replace(worded(entry, REMOVED), words=(), facts=Facts(), developments=())
        stated = [
            Quote(entry.date, e.quote or e.article.title, e.article) for e in entry.facts.each if e.article
        ]
        gone = {each.article for each in (*stated, *entry.developments) if self._is_outdated(each)}
        return replace(
            entry_citing(entry, lambda each: None if each in gone else self.now(each)),
            articles=tuple(map(self.now, entry.articles)),
            related=self._relatives(entry.related),
            precedents=self._relatives(entry.precedents),
        )

    def item(self, item: Item) -> Item:
        """One that loses its line takes the next best."""
        entry = self.entry(item.entry)
        lines = quotes_citing([each for each in item.other_lines if not self._is_outdated(each)], self.now)
        if entry.text == REMOVED != item.entry.text and lines:
            entry, lines = quoting(entry, lines[0]), lines[1:]
        return replace(item, entry=entry, other_lines=lines)

    def draft(self, draft: Draft) -> Draft:
        """A story that has no line left goes."""
        return from_draft(draft.mapped(self.item), lambda _: False) if self.versions else draft

    def edit(self, edit: Edit) -> Edit:
        if not self.versions:
            return edit
        if (said := edit.correction) and isinstance(said.value, Quote):
            said = replace(said, value=self._quote(said.value))
        item, other = self.item(edit.item), edit.other and self.item(edit.other)
        return replace(
            edit, item=item, other=other, quote=edit.quote and self._quote(edit.quote), correction=said
        )

    def _is_outdated(self, quote: Quote) -> bool:
        return self.has_replaced(quote.article, quote.text)

    def _quote(self, quote: Quote) -> Quote | None:
        return None if self._is_outdated(quote) else replace(quote, article=self.now(quote.article))

    def _relatives(self, relatives: Sequence[Relative]) -> tuple[Relative, ...]:
        kept = (each for each in relatives if not self.has_replaced(each.article, each.article.title))
        return tuple(replace(each, article=self.now(each.article)) for each in kept)


def _without_words(entry: Entry, is_forgotten: IsForgotten) -> Entry:
    if {"reworded", "added"}.intersection(entry.edits) and is_forgotten(entry.text):
        entry = worded(entry, REMOVED)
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


def _is_excerpt(later: Article, earlier: Article) -> bool:
    """A delivery that has less of the text takes nothing back."""
    return later.title == earlier.title and earlier.text.startswith(later.text.rstrip("…"))


@lru_cache(maxsize=1000)
def _wording(article: Article) -> _Wording:
    # Both versions are split alike, so one language's rules will do.
    sentences = [article.title, dateline(article), *all_sentences(article, "en")]
    return _Wording(
        _words(clean_title(article.title)),
        frozenset(map(_words, sentences)),
        frozenset(map(_words, article.text.split("\n"))),
        bool(_RETRACTED.search(article.title) or _RETRACTED.match(article.text)),
    )


def _is_dropped(line: str, earlier: _Wording, now: _Wording) -> bool:
    if not line.strip():
        return False
    origins = [each for each in (earlier.title, *earlier.sentences) if line in each]
    # A line that the rules of its own language split otherwise is traced to its paragraph.
    origins = origins or [each for each in earlier.paragraphs if _has_with_gaps(each, line)]
    if now.is_retracted and not earlier.is_retracted:
        return bool(origins)
    if line == earlier.title:
        return line != now.title
    kept = {now.title, *now.sentences, *now.paragraphs}
    return line not in kept and not kept.issuperset(origins)


def _has_with_gaps(text: str, line: str) -> bool:
    rest = iter(text.split())
    return all(word in rest for word in line.split())


def _words(text: str) -> str:
    """With a space at each end, so that one is found in another only by whole words."""
    return " ".join(["", *re.findall(r"\w+", text.casefold()), ""])
