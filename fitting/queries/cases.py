"""The labelled candidates of each query."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from chronicle.core.fingerprints import article_key
from chronicle.core.records import Period, Query
from chronicle.method.ranking import Candidate, FilteredPool
from chronicle.method.ranking.find import FindRanker
from chronicle.method.ranking.timeline import TimelineRanker
from chronicle.pipeline.stages.pools import read_offer, surroundings
from chronicle.pipeline.stages.stories import Manifest, update_stories
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles
from chronicle.store.progress import periods
from fitting.labels import read_labels

FOLDER = Path(__file__).parent
CANDIDATES = 200


class Case(NamedTuple):
    features: dict[str, float]
    grade: str
    corpus: str


class Questioned:
    """The latest year of a workspace that is named as its labels."""

    def __init__(self, workspace: Workspace) -> None:
        self.name, self.period = workspace.root.name, [*periods(workspace.database).values()][-1]
        manifest = workspace.objects.record(update_stories(workspace), Manifest)
        self.offer: FilteredPool = read_offer(workspace, manifest, surroundings(workspace, self.period), "")
        stored = articles.read(workspace.database, Period(date.min, date.max))
        keys = {each.article.id: article_key(each.article) for each in stored}
        self.grades: dict[str, dict[int, str]] = {}
        for each in read_labels(self.name, FOLDER / "labels"):
            self.grades.setdefault(each.chronicle, {})[keys[each.article]] = each.grade

    def lists(self) -> Iterator[Case]:
        """Each kind is asked for in words, and by examples."""
        for name, kind in tomllib.loads((FOLDER / "kinds.toml").read_text("utf-8")).items():
            for query in Query(kind["about"]), Query(like=tuple(kind["like"])):
                if name in self.grades:
                    yield from self._cases(
                        FindRanker(query).described(self.offer, CANDIDATES), self.grades[name]
                    )

    def timelines(self) -> Iterator[Case]:
        for name, words in tomllib.loads((FOLDER / "timelines.toml").read_text("utf-8"))[self.name].items():
            found, _ = TimelineRanker(Query(words, is_timeline=True)).described(
                self.offer, self.period, CANDIDATES
            )
            yield from self._cases(found, self.grades.get(f"timeline {name}", {}))

    def _cases(self, found: Sequence[Candidate], grades: Mapping[int, str]) -> Iterator[Case]:
        for each in found:
            if grade := grades.get(int(self.offer.pool.reports["key"][each.reports[0]])):
                yield Case(each.features, grade, self.name)
