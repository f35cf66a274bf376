"""Have the likeliest groups of a shortlist told, and work out all their features."""

import math
from collections.abc import Sequence
from datetime import timedelta

import numpy as np

from chronicle.arrays import Floats, Indices
from chronicle.embeddings.words import unit
from chronicle.fitted import Linear
from chronicle.ranking.kinds import Kinds
from chronicle.ranking.pool import Pool
from chronicle.ranking.protocol import Candidate
from chronicle.ranking.reading import Reading
from chronicle.ranking.shortlist import Shortlist
from chronicle.ranking.storylines import BACKGROUND_DAYS, ECHO_DAYS, Storylines
from chronicle.stories.records import AFTERMATH_DAYS
from chronicle.telling.best_line import BestLine
from chronicle.telling.lines import Line
from chronicle.telling.options import apparent_toll
from chronicle.telling.protocol import Report, Told
from chronicle.text.gazetteer import gazetteer

LINES = 4
FIRST_WEEK = 7
SERIES_DAYS, SAME_SERIES = 21, 0.1


def describe(shortlist: Shortlist, readings: Sequence[Reading], line_model: Linear) -> list[Candidate]:
    """They have no scores yet."""
    if not readings:
        return []
    pool, leads = shortlist.pool, np.array([each.group.stories[0] for each in readings])
    teller = BestLine(pool.vocabulary, pool.phrasing, shortlist.of_lines, line_model)
    told = teller.tell([each.read for each in readings])
    features = (
        {name: values[leads] for name, values in shortlist.features.items() if name != "relevance"}
        | _of_kind(shortlist, told, leads)
        | of_coverage(pool, readings, shortlist.capacity[leads])
        | _of_storylines(shortlist, leads)
        | _of_outcome(shortlist, readings, told, leads)
        | {
            "line": np.array([each.score for each in told]),
            "figure": np.array([_greatest_figure(shortlist, each.read) for each in readings]),
            "overlap": np.array([each.group.overlap for each in readings]),
        }
    )
    return [
        each.candidate(own, {name: float(values[number]) for name, values in features.items()})
        for number, (each, own) in enumerate(zip(readings, told, strict=True))
    ]


def _of_kind(shortlist: Shortlist, told: Sequence[Told], leads: Indices) -> dict[str, Floats]:
    pool, days = shortlist.pool, shortlist.pool.days[leads]
    kinds = Kinds(pool, shortlist.profile, shortlist.rows)
    lemmas = [[lemma for line in each.best_lines[:LINES] for lemma in line.lemmas] for each in told]
    return {
        "line's belonging": shortlist.of_lines([each.line for each in told], days)["belonging"],
        "kind": kinds.of(pool.words[leads], days),
        "lines' kind": kinds.of(pool.vocabulary.bags(lemmas), days),
    }


def of_coverage(pool: Pool, readings: Sequence[Reading], capacity: Floats) -> dict[str, Floats]:
    members = [pool.with_copies(each.rows.tolist()) for each in readings]
    return {
        "reports": np.log([len(each.rows) for each in readings] / capacity),
        "outlets": np.log([len(set(each["source"])) for each in members] / capacity),
        "days in the news": np.log([len(set(each["day"])) for each in members]),
        "days as an outlet's top story": np.log1p(
            [pool.days_led[e.group.stories].sum() for e in readings] / capacity
        ),
    }


def _of_storylines(shortlist: Shortlist, leads: Indices) -> dict[str, Floats]:
    pool, capacity = shortlist.pool, shortlist.capacity[leads]
    storylines, days = Storylines(pool, leads), pool.days[leads]
    # A quake and a battle both start with a toll. What follows tells them apart.
    following = storylines.articles(0, AFTERMATH_DAYS)
    meanings = unit(following @ pool.meanings + pool.meanings[leads])
    relevance = shortlist.profile.relevance(following @ pool.lead_words + pool.words[leads], meanings, days)
    # Recent stories have had less time to be recalled. What is missing counts as usual.
    seen = np.clip((pool.days[-1] - days - FIRST_WEEK) / (ECHO_DAYS - FIRST_WEEK), 0, 1)
    echoes = storylines.amount(FIRST_WEEK + 1, ECHO_DAYS) / capacity
    return {
        "storyline's belonging": shortlist.belonging(relevance),
        "storyline": np.log1p(following.sum(axis=1) / capacity),
        "background": np.log1p(storylines.amount(-BACKGROUND_DAYS, -1) / capacity),
        "echoes": np.log1p(echoes + (1 - seen) * np.median(echoes)),
    }


def _of_outcome(
    shortlist: Shortlist, readings: Sequence[Reading], told: Sequence[Told], leads: Indices
) -> dict[str, Floats]:
    """What English lines say of it: whether it decides something, and what it cost."""
    pool = shortlist.pool
    if not (phrased := pool.phrasing.of([each.line.written for each in told])):
        return {}
    best = [each.best_lines for each in told]
    momentous = np.array(
        [pool.phrasing.of([line.written for line in own])["momentous"].mean() for own in best]
    )
    # Of any series of steps, such as rounds or hearings, a later and weightier one tells how it ended.
    days = np.array([each.date.toordinal() for each in told])
    gaps, likeness = days - days[:, None], (pool.vectors[leads] @ pool.vectors[leads].T).toarray()
    is_later_step = (gaps > 0) & (gaps <= SERIES_DAYS) & (likeness > SAME_SERIES)
    outdone = (is_later_step * np.sqrt(likeness) * (momentous - momentous[:, None])).max(axis=1)
    dead = np.array(
        [apparent_toll(r.read, e.date - timedelta(1)) for r, e in zip(readings, told, strict=True)]
    )
    return {
        "momentous line": phrased["momentous"],
        "momentous reports": momentous,
        "outdone by a later step": outdone,
        "dead": np.log1p(np.minimum(dead, 300)),
        "ten dead": 1.0 * (dead >= 10),
        "names a country": np.array([np.mean([_names_a_country(line) for line in own]) for own in best]),
    }


def _names_a_country(line: Line) -> bool:
    """An outlet seldom names its own, so this tells world news from local."""
    meant = (named for each in line.places for named in gazetteer().get(each.name, ())[:1])
    return any(each.rank in ("country", "people") for each in meant)


def _greatest_figure(shortlist: Shortlist, reports: Sequence[Report]) -> float:
    """A first report gives a low toll or none, so those of the next days count for it.

    Only an article's title counts, or without one its first sentence. Later ones are full of other figures.
    """
    later = (
        each for each in reports if 0 <= (each.article.date - reports[0].article.date).days <= FIRST_WEEK
    )
    figures = (shortlist.profile.scale.of(each.lines[0].counts) for each in later)
    return max((figure for figure in figures if not math.isnan(figure)), default=0.0)
