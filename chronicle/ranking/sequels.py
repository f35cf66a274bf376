"""What later reports add to the stories that were chosen: their facts, developments and citations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from chronicle.arrays import Indices, earlier_alike, positions
from chronicle.ranking.protocol import Candidate, Offer
from chronicle.ranking.storylines import ECHO_DAYS, Storylines
from chronicle.records import CITATIONS, Facts
from chronicle.telling.follow_up import FIRST_DAYS, Sequel, follow_up
from chronicle.telling.options import Options
from chronicle.telling.protocol import Report

READ_A_DAY, MOST_READ = 20, 400


def follow(candidates: Sequence[Candidate], offer: Offer) -> Iterator[Sequel]:
    """The paper's ranker tells nothing but its line, and cites the closest articles."""
    if lines := [each.told.line.written for each in candidates if each.told]:
        yield from follow_lines(lines, candidates, offer)
        return
    for each in candidates:
        closest = offer.pool.read(offer.pool.reports["key"][each.reports[:CITATIONS]].tolist())
        yield Sequel(each.date, Facts(), (), tuple(report.article for report in closest.values()))


def follow_lines(lines: Sequence[str], candidates: Sequence[Candidate], offer: Offer) -> Iterator[Sequel]:
    """Each line is of its candidate's first report."""
    pool, stories = offer.pool, list(_reports(candidates, offer))
    options = Options(stories, pool.vocabulary, pool.phrasing, lambda lines, days: {})
    return follow_up(
        [(e, each.date) for e, each in zip(lines, candidates, strict=True)], stories, options, pool.reader
    )


def _reports(candidates: Sequence[Candidate], offer: Offer) -> Iterator[list[Report]]:
    """Each one's own, the quoted one first, and those of its storyline."""
    pool = offer.pool
    around = Storylines(pool, np.array([each.stories[0] for each in candidates])).similarities(
        -FIRST_DAYS, ECHO_DAYS
    )
    chosen = []
    for number, each in enumerate(candidates):
        own = slice(*around.indptr[number : number + 2])
        stories, likeness = around.indices[own], around.data[own]
        rows: Indices = np.union1d(pool.reports_of(stories.tolist()), each.reports)
        rows = rows[offer.allowed[rows]]
        reports = pool.reports[rows]
        closeness = reports["closeness"] * np.append(likeness, 0)[positions(reports["story"], stories)]
        order = np.argsort(-closeness - 2 * (rows == each.reports[0]), kind="stable")
        order = order[earlier_alike(reports["day"][order]) < READ_A_DAY][:MOST_READ]
        chosen.append(dict(zip(reports["key"][order].tolist(), closeness[order].tolist(), strict=True)))
    read = pool.read({key for keys in chosen for key in keys})
    for each, keys in zip(candidates, chosen, strict=True):
        members = set(pool.reports["key"][each.reports].tolist())
        yield [
            replace(read[key], closeness=closeness, is_own=key in members)
            for key, closeness in keys.items()
            if key in read
        ]
