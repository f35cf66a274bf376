"""Of the scored candidates, reject those that repeat a better one or happened elsewhere.

A story that names no place is not guessed to be in one.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chronicle.core.arrays import Flags, Floats
from chronicle.core.records import Period
from chronicle.core.text.languages import ENGLISH
from chronicle.core.text.places import gazetteer
from chronicle.core.text.translations import territories
from chronicle.method.ranking import Candidate
from chronicle.method.ranking.entries import follow
from chronicle.method.ranking.intent import Intent
from chronicle.method.ranking.pool import FilteredPool, Pool
from chronicle.method.reader import SURE, Pair
from chronicle.method.stories import AFTERMATH_DAYS
from chronicle.method.telling import Line


def may_be_there(intent: Intent, pool: Pool) -> Flags:
    """For retrieval: the stories with any word of any name of those places."""
    if not (wanted := intent.inside.countries):
        return np.ones(len(pool), bool)
    names = (name for name, own in gazetteer().items() if any(each.place.country in wanted for each in own))
    words = pool.vocabulary.bags([[word for name in names for word in name.lower().split()]]).indices
    others = (each for each in pool.lemmas_of.languages if each != ENGLISH)
    abroad = [
        w for e in others for name, code in territories(e) if code in wanted for w in pool.lemmas_of(name, e)
    ]
    words = np.append(words[pool.vocabulary.is_name[words]], pool.vocabulary.bags([abroad]).indices)
    return np.asarray(pool.all_words[:, words].sum(axis=1) > 0)


def named_country(lines: Sequence[Line]) -> str | None:
    """A first guess, for the stories whose scene the reader has not read or is unsure of."""
    votes: Counter[str] = Counter()
    for at, line in enumerate(lines):
        for each in line.places:
            votes[gazetteer()[each.name][0].place.country] += (1 + 2 * each.says_where) * (1 + (not at))
    return next((country for country, _ in votes.most_common(1)), None)


def is_elsewhere(intent: Intent, country: str | None) -> bool:
    wanted = intent.inside.countries
    return country in intent.outside.countries or (bool(wanted) and country not in wanted)


REPEAT, ELSEWHERE = "a repeat", "elsewhere"
SPARE = 30
"""So many beyond `top` are looked at too, as they may move up."""
RIVALS, SOME_WORDS = 2, 0.15
"""The reader is asked whether a candidate repeats so many better ones, if they are at least this alike."""
SAME_WORDS, FORGOTTEN_DAYS = 0.5, 30


def of_stories(found: list[Candidate], intent: Intent, filtered: FilteredPool, top: int) -> list[Candidate]:
    """The best come first."""
    best: dict[int, Candidate] = {}
    for each in found:  # A toll may tell two groups, which are then one story.
        best.setdefault(each.reports[0], each)
    found = list(best.values())
    if intent.inside.countries or intent.outside.countries:
        found = _placed(found, intent, filtered, top)
    return _each_line_once(found)


def of_turns(
    found: Sequence[Candidate], likeness: Floats | None, pool: Pool, top: int, span: Period
) -> list[Candidate]:
    """A turn shares its chance with the better ones of its day, and loses as much as it is like one."""
    if likeness is None or not found:
        return []
    found = [_within(each, span, pool) for each in found]
    days, alone = np.array([e.date.toordinal() for e in found]), np.array([each.score for each in found])
    is_free, crowd, alike, order = np.ones(len(found), bool), np.ones(len(found)), np.zeros(len(found)), []
    while is_free.any():
        scores = alone - np.log(crowd) + np.log1p(-alike)
        at = int(np.argmax(np.where(is_free, scores, -np.inf)))
        is_free[at], gaps = False, np.abs(days - days[at])
        rejection = found[at].rejection or (REPEAT if alike[at] > SAME_WORDS else None)
        found[at] = replace(found[at], score=float(scores[at]), rejection=rejection)
        order.append(at)
        if not rejection:
            crowd += 2 * (gaps == 0) + (gaps == 1)
            alike = np.maximum(alike, np.minimum(likeness[at], 0.99) * np.exp(-gaps / FORGOTTEN_DAYS))
    return _from_the_beginning(
        _each_turn_once([found[at] for at in order], likeness[np.ix_(order, order)], pool, top), top
    )


def _within(turn: Candidate, span: Period, pool: Pool) -> Candidate:
    """The opening event must not be lost because another time zone had it on the eve of the first day."""
    if (span.first - turn.date).days == 1 and pool.reports["day"][turn.reports[0]] >= span.first.toordinal():
        return replace(turn, date=span.first)
    return turn if turn.date in span else replace(turn, rejection="another year")


def _from_the_beginning(turns: list[Candidate], top: int) -> list[Candidate]:
    """A story is quiet when it begins. Its first sure turn takes the last place, if it has none."""
    fit = [each for each in turns if not each.rejection]
    if len(fit) <= top or top < 2:
        return turns
    first = min(fit[: 2 * top], key=lambda each: each.date)
    if first.date >= min(each.date for each in fit[:top]):
        return turns
    last = next(at for at, each in enumerate(turns) if each is fit[top - 1])
    rest = [each for each in turns[last:] if each is not first]
    return [*turns[:last], replace(first, score=turns[last].score), *rest]


def _placed(found: list[Candidate], intent: Intent, filtered: FilteredPool, top: int) -> list[Candidate]:
    """The scene that an entry will state decides. It is read for as many as there is room for."""
    countries = {at: named_country(e.told.best_lines) for at, e in enumerate(found) if e.told}
    unread = [at for at, e in enumerate(found) if not e.rejection and not is_elsewhere(intent, countries[at])]
    room = top + SPARE
    while room > 0 and (some := unread[:room]):
        for at, sequel in zip(some, follow([found[at] for at in some], filtered), strict=True):
            countries[at] = sequel.facts.places[0].country if sequel.facts.places else countries[at]
        unread, room = unread[room:], room - sum(not is_elsewhere(intent, countries[at]) for at in some)
    return [
        replace(each, rejection=each.rejection or ELSEWHERE) if is_elsewhere(intent, countries[at]) else each
        for at, each in enumerate(found)
    ]


def _each_turn_once(found: list[Candidate], likeness: Floats, pool: Pool, top: int) -> list[Candidate]:
    fit = np.flatnonzero([not each.rejection for each in found])[: top + SPARE + top // 4]
    days, pairs = np.array([each.date.toordinal() for each in found]), []
    for number, at in enumerate(fit.tolist()):
        better = fit[:number][np.abs(days[fit[:number]] - days[at]) <= AFTERMATH_DAYS]
        nearest = better[np.argsort(-likeness[at, better], kind="stable")[:RIVALS]]
        pairs += [(other, at) for other in nearest.tolist() if likeness[at, other] >= SOME_WORDS]
    asked = [Pair(found[a].text, found[b].text, int(days[b] - days[a])) for a, b in pairs]
    repeats = set[int]()
    for (better, at), relation in zip(pairs, pool.reader.relate(asked), strict=True):
        if relation.same >= SURE and better not in repeats:
            repeats.add(at)
    return _each_line_once(
        [replace(e, rejection=REPEAT) if at in repeats else e for at, e in enumerate(found)]
    )


def _each_line_once(found: list[Candidate]) -> list[Candidate]:
    firsts = {(each.date, each.text): each for each in reversed(found) if not each.rejection}
    return [e if e.rejection or firsts[e.date, e.text] is e else replace(e, rejection=REPEAT) for e in found]
