"""The turns of one running story: the reports of a day or two that say the same thing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import log_expit

from chronicle.core.arrays import Floats, Indices
from chronicle.core.records import Period
from chronicle.core.text.bags import inverse_frequency, unit_rows, without_light_words
from chronicle.core.text.sentences import clean_title
from chronicle.method.ranking.pool import Pool
from chronicle.method.ranking.shortlist import Retrieved
from chronicle.method.ranking.thread import Thread
from chronicle.method.stories import within

READ = 15
LINKED, SAME_TURN, THE_SAME = 0.1, 0.3, 0.4
WEEK = 7
LIKELY = {
    "support": 1,
    "said the week before": -0.4,
    "echoes": 0.2,
    "relevance": 1.2,
    "direct title": 0.7,
    "title matters": 0.4,
}
"""What makes a report worth reading. The fitted weights decide among those that are read."""
SAME_DAY = 0.3


class Turn(NamedTuple):
    reports: Indices
    """Places in the thread, the leading one first."""
    likeness: Floats


class Turns:
    """`vectors` and `features` are for each report of the thread."""

    def __init__(self, thread: Thread, pool: Pool) -> None:
        self._pool, self._rows = pool, thread.rows
        self._reports = reports = pool.reports[thread.rows]
        # All its reports have the story's names, so these tell no turn from another.
        own_rarity = inverse_frequency(thread.words.sum(axis=0), len(reports))
        self.vectors = without_light_words(
            unit_rows(thread.words, np.sqrt(pool.vocabulary.rarity) * own_rarity)
        )
        self._links = self.vectors @ self.vectors.T
        self._links.data *= self._links.data > LINKED
        self._links.eliminate_zeros()
        skimmed = pool.reader.skim([clean_title(each) for each in thread.titles])
        self.features = (
            self._of_links(thread)
            | self._of_days(thread)
            | {
                "direct title": log_expit(skimmed.direct),
                "title matters": skimmed.matters,
                "relevance": np.log(thread.relevance),
                "the query's words": thread.match,
                "its story's relevance": thread.of_story,
                "prominence": reports["prominence"],
            }
        )

    def likeliest(self, period: Period) -> Iterator[Turn]:
        days = self._reports["day"]
        scores = np.sum([weight * self.features[name] for name, weight in LIKELY.items()], axis=0)
        may_lead, is_free = within(self._reports, period), np.ones(len(days), bool)
        while (may_lead & is_free).any():
            lead = int(np.argmax(np.where(may_lead & is_free, scores, -np.inf)))
            likeness, gaps = self._links[[lead]].toarray()[0], days - days[lead]
            likeness[lead] = 1.001
            own = np.flatnonzero(is_free & (likeness > SAME_TURN) & (gaps >= -1) & (gaps <= 2))
            own = own[np.argsort(-likeness[own], kind="stable")]
            yield Turn(own, np.minimum(likeness[own], 1))
            is_free[own] = False
            scores -= SAME_DAY * (gaps == 0)

    def read(self, turns: Sequence[Turn]) -> tuple[list[Retrieved], Floats]:
        """Also how alike each two are."""
        keys, prominence = self._reports["key"].tolist(), self._reports["prominence"].tolist()
        read = self._pool.read({keys[at] for each in turns for at in each.reports[:READ]})
        # A takedown may have come since the stories were made.
        if not (turns := [each for each in turns if all(keys[at] in read for at in each.reports[:READ])]):
            return [], np.zeros((0, 0))
        found = [
            Retrieved(
                [int(self._reports["story"][own[0]])],
                self._rows[own],
                self._rows[own[:READ]],
                [
                    replace(read[keys[at]], closeness=close, prominence=prominence[at])
                    for at, close in zip(own[:READ], likeness.tolist(), strict=False)
                ],
                {name: float(values[own[0]]) for name, values in self.features.items()},
            )
            for own, likeness in turns
        ]
        sums = (sparse.csr_array([each.likeness]) @ self.vectors[each.reports] for each in turns)
        gists = unit_rows(sparse.vstack(list(sums), "csr"))
        return found, (gists @ gists.T).toarray()

    def _of_links(self, thread: Thread) -> dict[str, Floats]:
        links, days = self._links.tocoo(), self._reports["day"]
        gaps = days[links.col] - days[links.row]
        sameness = np.minimum(links.data / THE_SAME, 1) ** 2 * thread.relevance[links.col]

        def total(weights: Floats, first: float, last: float) -> Floats:
            return np.asarray(np.bincount(links.row, weights * (first <= gaps) * (gaps <= last), len(days)))

        nearness = links.data**2
        return {
            "support": np.log(total(sameness, 0, 1) + 0.5),
            "said the week before": np.log1p(total(sameness, -WEEK, -1)),
            "said earlier": np.log1p(total(sameness, -np.inf, -WEEK - 1)),
            "echoes": np.log1p(total(sameness, 2, 60)),
            "its neighbours have the query's words": total(nearness * thread.match[links.col], -10, 10)
            / (total(nearness, -10, 10) + 1e-9),
        }

    def _of_days(self, thread: Thread) -> dict[str, Floats]:
        days = self._reports["day"] - self._reports["day"][0] + WEEK
        sums = np.bincount(days, thread.relevance, days[-1] + WEEK + 2).cumsum()
        return {
            "reports that day": np.log1p(sums[days + 1] - sums[days - 1]),
            "reports the week before": np.log1p((sums[days - 1] - sums[days - WEEK]) / 3),
            "reports the week after": np.log1p((sums[days + WEEK + 1] - sums[days + 1]) / 3),
            "reports before": np.log1p(sums[days - 1]),
            "reports in all": np.full(len(days), np.log1p(sums[-1])),
        }
