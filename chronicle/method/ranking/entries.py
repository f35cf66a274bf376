"""Make entries of the candidates that a ranker has chosen."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from math import ceil

import numpy as np

from chronicle.core.arrays import Indices, earlier_alike, positions
from chronicle.core.fingerprints import format_id, id_from
from chronicle.core.periods import Calendar
from chronicle.core.records import CITATIONS, Article, Citation, Entry, Facts, Period, Quote
from chronicle.method.editing.drafts import Item
from chronicle.method.ranking import Candidate
from chronicle.method.ranking.pool import ECHO_DAYS, FilteredPool, Pool, Storylines
from chronicle.method.telling import Report
from chronicle.method.telling.facts import FIRST_DAYS, Sequel, follow_up
from chronicle.method.telling.options import StoryLines


def name_candidates(
    candidates: Sequence[Candidate], pool: Pool, before: Sequence[Item]
) -> list[tuple[str, ...]]:
    """Each candidate's id, then its other events. None is given twice: the better candidate has it.

    An id of the draft before passes to the candidate with most of its articles. A new entry is named
    after its story, or failing that after an event or the article that it quotes.
    """
    reports = [pool.reports[each.reports] for each in candidates]
    was_in = {key: item.entry.id for item in reversed(before) for key in item.articles}
    overlaps = Counter(
        (number, was_in[key])
        for number, own in enumerate(reports)
        for key in own["key"].tolist()
        if key in was_in
    )
    claims = [pair for pair, _ in overlaps.most_common()]
    events = [list(dict.fromkeys(map(format_id, own["event"].tolist()))) for own in reports]
    for number, (each, own) in enumerate(zip(candidates, reports, strict=True)):
        quoted = int(own["key"][0])
        names = [
            format_id(pool.table["id"][each.stories[0]]),
            events[number][0],
            id_from(quoted),
            id_from(~quoted),
        ]
        claims += [(number, name) for name in names]
    ids: dict[int, str] = {}
    owners: dict[str, int] = {}
    for number, name in claims:
        if number not in ids and owners.setdefault(name, number) == number:
            ids[number] = name
    for most in (1, None):  # An event that two candidates draw on goes to the one that it leads.
        for number, own_events in enumerate(events):
            for event in own_events[:most]:
                owners.setdefault(event, number)
    return [
        tuple(dict.fromkeys([ids[number], *(event for event in own_events if owners[event] == number)]))
        for number, own_events in enumerate(events)
    ]


READ_A_DAY, MOST_READ = 20, 400
TWIN = 0.8
"""The likeness of a story that was joined from another language, and so shares no word."""


def follow(candidates: Sequence[Candidate], filtered: FilteredPool) -> Iterator[Sequel]:
    """The paper's ranker tells nothing but its line, and cites the closest articles."""
    if lines := [each.told.line.written for each in candidates if each.told]:
        yield from follow_lines(lines, candidates, filtered)
        return
    for each in candidates:
        closest = filtered.pool.read(filtered.pool.reports["key"][each.reports[:CITATIONS]].tolist())
        yield Sequel(each.date, Facts(), (), tuple(report.article for report in closest.values()))


def follow_lines(
    lines: Sequence[str], candidates: Sequence[Candidate], filtered: FilteredPool
) -> Iterator[Sequel]:
    """Each line is of its candidate's first report."""
    pool, stories = filtered.pool, list(_reports(candidates, filtered))
    options = StoryLines(stories, pool.vocabulary)
    return follow_up(
        [(e, each.date) for e, each in zip(lines, candidates, strict=True)], stories, options, pool.reader
    )


def _reports(candidates: Sequence[Candidate], filtered: FilteredPool) -> Iterator[list[Report]]:
    """Each one's own, the quoted one first, and those of its storyline."""
    pool = filtered.pool
    around = Storylines(pool, np.array([each.stories[0] for each in candidates])).similarities(
        -FIRST_DAYS, ECHO_DAYS
    )
    chosen = []
    for number, each in enumerate(candidates):
        own = slice(*around.indptr[number : number + 2])
        stories, likeness = around.indices[own], around.data[own]
        rows: Indices = np.union1d(pool.reports_of(stories.tolist()), each.reports)
        rows = rows[filtered.allowed[rows]]
        reports = pool.reports[rows]
        closeness = reports["closeness"] * np.append(likeness, 0)[positions(reports["story"], stories)]
        languages = np.unique(pool.languages[reports["story"]], return_inverse=True)[1]
        is_twin = pool.languages[reports["story"]] != pool.languages[each.stories[0]]
        closeness[is_twin] = TWIN * reports["closeness"][is_twin]
        order = np.argsort(-closeness - 2 * (rows == each.reports[0]), kind="stable")
        days = reports["day"][order] * (languages.max() + 1) + languages[order]
        order = order[earlier_alike(days) < READ_A_DAY][:MOST_READ]
        chosen.append(dict(zip(reports["key"][order].tolist(), closeness[order].tolist(), strict=True)))
    read = pool.read({key for keys in chosen for key in keys})
    for each, keys in zip(candidates, chosen, strict=True):
        members = set(pool.reports["key"][each.reports].tolist())
        yield [
            replace(read[key], closeness=closeness, is_own=key in members)
            for key, closeness in keys.items()
            if key in read
        ]


WORDS = 8
_WORD = re.compile(r"\w+(?:[.-]\w+)*")


def to_items(
    candidates: Sequence[Candidate], filtered: FilteredPool, period: Period, before: Sequence[Item]
) -> list[Item]:
    """`before` are the items of the draft that these replace."""
    pool, items, uses = filtered.pool, [], Counter(each.text for each in candidates)
    names, sequels = name_candidates(candidates, pool, before), follow(candidates, filtered)
    for rank, (each, sequel, events) in enumerate(zip(candidates, sequels, names, strict=True), 1):
        day, facts, developments, cited = sequel
        # A language model's day stands. No entry leaves its year, or meets another of the same line.
        day = each.date if each.opinion or day not in period or uses[each.text] > 1 else day
        citations, words = tuple(map(Citation.of, cited)), _own_words(each, cited, pool)
        entry = Entry(events[0], rank, day, each.text, round(each.score, 3), citations, 0, events)
        entry = replace(entry, words=words, facts=facts, developments=developments, rests_on=each.rests_on)
        entry = replace(entry, language=each.written_in or next((e.language for e in cited), ""))
        item = Item(replace(entry, written_by="model" if each.rests_on else None), {}, other_lines(each))
        members = pool.with_copies(each.reports)[["key", "day", "source"]].tolist()
        own = {
            k: (date.fromordinal(day), pool.sources[at]) for k, day, at in members if k not in filtered.barred
        }
        items.append(item.counted(own))
    return items


def other_lines(candidate: Candidate) -> tuple[Quote, ...]:
    others = candidate.told.runners_up if candidate.told else ()
    quotes = (Quote(article.date, line.written, Citation.of(article)) for article, line in others)
    return tuple(dict.fromkeys([*candidate.rests_on, *quotes]))


def _own_words(candidate: Candidate, cited: Sequence[Article], pool: Pool) -> tuple[str, ...]:
    """As the articles write them: a lemma may be no word."""
    vocabulary, own = pool.vocabulary, pool.vectors[[candidate.stories[0]]]
    weights = own.data * ~vocabulary.is_number[own.indices]
    best = own.indices[
        np.argsort(-weights, kind="stable")[: min(np.count_nonzero(weights), 2 * WORDS)]
    ].tolist()
    starts = {vocabulary.lemmas[column][:2] for column in best}
    language, written = pool.languages[candidate.stories[0]], dict[int, str]()
    for word in dict.fromkeys(_WORD.findall(" ".join(f"{each.text[:300]} {each.title}" for each in cited))):
        lemmas = pool.lemmas_of(word, language) if word[:2].lower() in starts else []
        if len(lemmas) == 1 and (column := vocabulary.columns.get(lemmas[0])) is not None:
            written.setdefault(column, word if vocabulary.is_name[column] else word.lower())
    return tuple(written[column] for column in best if column in written)[:WORDS]


def by_period(
    qualified: Sequence[Candidate], calendar: Calendar, days: Period, top: int
) -> tuple[list[Candidate], list[Candidate]]:
    """Those that there is room for, and the others. A period that is only partly in `days` gets that part."""
    each = max(top * calendar.months // 12, 1)
    room = {whole: ceil(each * _length(whole.within(days)) / _length(whole)) for whole in calendar.over(days)}
    chosen, others = list[Candidate](), list[Candidate]()
    for candidate in qualified:
        own = next(whole for whole in room if candidate.date in whole)
        room[own] -= 1
        (chosen if room[own] >= 0 else others).append(candidate)
    return chosen, others


def by_shares(
    qualified: Sequence[Candidate], shares: Sequence[tuple[date, int]], days: Period, top: int
) -> tuple[list[Candidate], list[Candidate]]:
    """The same for a year that has only so many entries up to some day."""
    room = {last: most for last, most in shares if last.year == days.first.year}
    chosen, others = list[Candidate](), list[Candidate]()
    for candidate in qualified:
        own = [last for last in room if candidate.date <= last]
        room |= {last: room[last] - 1 for last in own}
        (chosen if len(chosen) < top and all(room[last] >= 0 for last in own) else others).append(candidate)
    return chosen, others


def _length(period: Period) -> int:
    return (period.last - period.first).days + 1
