"""What says that an editor wants a story: what it tells, what it cost, and how much was made of it."""

from collections.abc import Sequence
from datetime import timedelta

import numpy as np
from scipy.special import log_expit

from chronicle.core.arrays import Floats, Indices
from chronicle.core.text.places import gazetteer
from chronicle.method.ranking.pool import BACKGROUND_DAYS, ECHO_DAYS, Pool, Storylines
from chronicle.method.ranking.shortlist import Retrieved, Shortlist
from chronicle.method.stories import AFTERMATH_DAYS, ATTENTION
from chronicle.method.telling import Line, Told
from chronicle.method.telling.options import apparent_toll

FIRST_WEEK = 7
SERIES_DAYS, SAME_SERIES = 21, 0.1
MOST_DEAD = 1000


def value(odds: Floats) -> Floats:
    """The logarithm of what an entry is worth, from the log odds that an editor wants it.

    For most it is that chance. It goes on rising beyond certainty, so a great event outlasts a poor line.
    """
    return np.asarray(np.log(np.logaddexp(0, odds)))


def of_lines(told: Sequence[Told]) -> dict[str, Floats]:
    """What the judge makes of each one's best lines."""
    return {
        "line matters": np.array([each.judged.matters[0] for each in told]),
        "its greatest line matters": np.array([each.judged.matters.max() for each in told]),
        "its lines matter": np.array([each.judged.matters.mean() for each in told]),
        "a direct line": np.array([log_expit(each.judged.direct.max()) for each in told]),
    }


def of_stories(
    pool: Pool, shortlist: Shortlist, found: Sequence[Retrieved], told: Sequence[Told], chances: Floats
) -> dict[str, Floats]:
    """`chances` are those that each belongs."""
    leads = np.array([each.stories[0] for each in found])
    features = {name: shortlist.features[name][leads] for name in ATTENTION}
    return (
        features
        | _of_coverage(pool, found, shortlist.capacity[leads])
        | _of_storylines(pool, leads, shortlist.capacity[leads])
        | _of_outcome(pool, found, told, chances)
    )


def _of_coverage(pool: Pool, found: Sequence[Retrieved], capacity: Floats) -> dict[str, Floats]:
    members = [pool.with_copies(each.rows.tolist()) for each in found]
    return {
        "reports": np.log([len(each.rows) for each in found] / capacity),
        "outlets": np.log([len(set(each["source"])) for each in members] / capacity),
        "days in the news": np.log([len(set(each["day"])) for each in members]),
        "days as an outlet's top story": np.log1p([pool.days_led[e.stories].sum() for e in found] / capacity),
    }


def _of_storylines(pool: Pool, leads: Indices, capacity: Floats) -> dict[str, Floats]:
    storylines = Storylines(pool, leads)
    # Recent stories have had less time to be recalled. What is missing counts as usual.
    seen = np.clip((pool.days[-1] - pool.days[leads] - FIRST_WEEK) / (ECHO_DAYS - FIRST_WEEK), 0, 1)
    echoes = storylines.amount(FIRST_WEEK + 1, ECHO_DAYS) / capacity
    return {
        "storyline": np.log1p(storylines.articles(0, AFTERMATH_DAYS).sum(axis=1) / capacity),
        "background": np.log1p(storylines.amount(-BACKGROUND_DAYS, -1) / capacity),
        "echoes": np.log1p(echoes + (1 - seen) * np.median(echoes)),
    }


def _of_outcome(
    pool: Pool, found: Sequence[Retrieved], told: Sequence[Told], chances: Floats
) -> dict[str, Floats]:
    vectors = pool.vectors[[each.stories[0] for each in found]]
    days, matters = (
        np.array([e.date.toordinal() for e in told]),
        np.array([e.judged.matters[0] for e in told]),
    )
    gaps, likeness = days - days[:, None], (vectors @ vectors.T).toarray()
    # Of any series of steps, such as rounds or a failure and its sequels, the weightiest tells the story.
    greater = (likeness > SAME_SERIES) * np.sqrt(likeness) * (matters - matters[:, None])
    dead = np.array([apparent_toll(e.read, t.date - timedelta(1)) for e, t in zip(found, told, strict=True)])
    # Tolls tell large from small in a list of disasters, and little in one of elections.
    deadly, toll = np.average(dead > 0, weights=chances + 1e-9), np.log1p(np.minimum(dead, MOST_DEAD))
    return {
        "outdone by a later step": (greater * (gaps > 0) * (gaps <= SERIES_DAYS)).max(axis=1),
        "outdone by an earlier step": (greater * (gaps <= 0) * (gaps >= -AFTERMATH_DAYS)).max(axis=1),
        "dead": toll,
        "dead, where that is usual": deadly * (toll - np.average(toll, weights=chances + 1e-9)),
        "ten dead": 1.0 * (dead >= 10),
        "names a country": np.array([np.mean([*map(_names_a_country, each.best_lines)]) for each in told]),
    }


def _names_a_country(line: Line) -> bool:
    """An outlet seldom names its own, so this tells world news from local."""
    meant = (named for each in line.places for named in gazetteer().get(each.name, ())[:1])
    return any(each.rank in ("country", "people") for each in meant)
