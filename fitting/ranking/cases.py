"""Each labelled chronicle, question and running story as the ranker sees it, and the rows that this gives."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
from scipy.special import expit

from chronicle.core.fingerprints import article_key
from chronicle.core.records import Period, Query
from chronicle.inputs.references import read_reference
from chronicle.method.fitted import Weights
from chronicle.method.ranking import Feedback, repeats
from chronicle.method.ranking.belonging import NEVER, Belonging
from chronicle.method.ranking.ranker import DefaultRanker
from chronicle.method.ranking.shortlist import Shortlist
from chronicle.method.reader import from_bytes
from chronicle.method.telling import Told
from chronicle.pipeline.stages import label, pools, train
from chronicle.pipeline.stages.stories import Manifest, update_stories
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles, progress
from fitting import digest
from fitting.ranking.labels import Label, read_labels
from fitting.regression import Row

FOLDER = Path(__file__).parent
NARROW = FOLDER.parents[1] / "benchmarks" / "chronicles" / "narrow"
WORTH = {"off-topic": 0.0, "no-event": 0.0, "repeat": 0.0, "minor": 0.05, "listed": 0.55, "great": 1.0}
"""What each grade teaches, as the chance that an editor wants the story. The great must come first."""
OF_A_REFERENCE, OF_A_QUESTION = 300, 100
RIVALS = 0.95
"""Two candidates that are less alike in their words and kinds together teach nothing of repeats."""
UNLABELLED = 150
"""So many stories at random stand for the bulk of the news, which nobody labels."""
OF_STORY = (
    "relevance",
    "the query's",
    "its neighbours",
    "its story's",
    "line's relevance",
    "said ",
    "reports ",
)
"""How the features begin that say whether a turn is of a story."""
Rows = Iterator[tuple[str, Row]]
"""Each with the name of the model that it teaches."""


class Corpus:
    """The latest year of a workspace that is named as its labels. The judge has seen none of these years."""

    def __init__(self, folder: Path) -> None:
        self.name, self.workspace = folder.name, (workspace := Workspace(folder))
        self.period = [*progress.periods(workspace.database).values()][-1]
        self.manifest = workspace.objects.record(update_stories(workspace), Manifest)
        self.filtered = pools.read_pool(
            workspace, self.manifest, pools.surroundings(workspace, self.period), ""
        )
        stored = articles.read(workspace.database, Period(date.min, date.max))
        keys = {each.article.id: article_key(each.article) for each in stored}
        self.labels: dict[str, dict[int, list[Label]]] = defaultdict(lambda: defaultdict(list))
        for path in FOLDER.glob(f"*/{self.name}.tsv"):
            for each in read_labels(path):
                self.labels[each.chronicle][keys.get(each.article, 0)].append(each)

    def rankers(self) -> Iterator[tuple[str, DefaultRanker]]:
        """A kind is asked for in words, and by examples."""
        workspace = self.workspace
        for name in workspace.chronicles():
            label.label(workspace, name)
            yield name, train.ranker(workspace, name, self.manifest)
        for path in sorted(NARROW.glob("*.csv")):
            examples = read_reference(path, workspace.settings.input).examples
            yield path.stem, DefaultRanker(Query(like=tuple(each.text for each in examples)))
        for name, kind in tomllib.loads((FOLDER / "kinds.toml").read_text("utf-8")).items():
            yield name, DefaultRanker(Query(kind["about"]))
            if "like" in kind:
                yield name, DefaultRanker(Query(like=tuple(kind["like"])))
        for name, words in (
            tomllib.loads((FOLDER / "timelines.toml").read_text("utf-8")).get(self.name, {}).items()
        ):
            yield f"timeline {name}", DefaultRanker(Query(words, is_timeline=True))

    def rows(self, weights: Weights) -> Rows:
        for name, ranker in self.rankers():
            if name in self.labels:
                yield from Case(self, name, replace(ranker, weights=weights)).rows()


class Case:
    def __init__(self, corpus: Corpus, name: str, ranker: DefaultRanker) -> None:
        self.filtered, self.ranker, self.pool = corpus.filtered, ranker, corpus.filtered.pool
        self.name, self.intent = f"{corpus.name} {name}", ranker.intent(self.pool)
        most = OF_A_REFERENCE if ranker.lessons else OF_A_QUESTION
        if ranker.query.is_timeline:
            self.read = ranker.turns(self.filtered, self.intent, corpus.period, most)
        else:
            self.read = ranker.stories(
                self.filtered, self.intent, corpus.period, most, corpus.workspace.settings
            )
        keys = (self.pool.reports["key"][each.rows].tolist() for each in self.read.found)
        found = ([each for key in own for each in corpus.labels[name].get(key, ())] for own in keys)
        self.candidates = ranker.scored(self.read, self.intent, self.pool, Feedback())
        self.labels = {at: _of_its_line(own, self.read.told[at]) for at, own in enumerate(found) if own}

    def rows(self) -> Rows:
        read, is_timeline = self.read, self.ranker.query.is_timeline
        for at, labels in self.labels.items():
            for way, features in read.evidence.items() if read.odds[at] > NEVER else ():
                own = {
                    k: v for k, v in _row(features, at).items() if not is_timeline or k.startswith(OF_STORY)
                }
                yield f"judged {way}", Row(own, _belongs(labels), "")
            own = _row(read.features, at)
            if fit := [each for each in labels if each.grade not in ("off-topic", "repeat")]:
                yield "turn" if is_timeline else "story", Row(own, _worth(fit), self.name)
            kind = "story" if is_timeline else "reference" if self.ranker.lessons else "kind"
            yield f"least {kind}", Row({"": read.odds[at]}, _belongs(labels), "")
            if self.ranker.lessons and _worth(labels) >= WORTH["listed"]:
                yield "least line", Row({"": read.told[at].score}, 1, "")
                yield "least worth", Row({"": self.candidates[at].score}, 1, "")
        if self.labels and not is_timeline:
            belonging = Belonging(self.intent, self.pool, self.ranker.weights)
            yield from self._of_records(belonging)
            yield from self._of_lines(belonging)
            yield from self._of_repeats()

    def _of_repeats(self) -> Rows:
        """Of the candidates that were shown together, and given the names of their events."""
        named = {at: event for at, own in self.labels.items() if (event := max(e.event for e in own))}
        if not named:
            return
        found, events = [self.candidates[at] for at in named], np.array(list(named.values()))
        pairs, features = repeats.compared(found, self.pool)
        is_same = events[pairs[:, 0]] == events[pairs[:, 1]]
        asked = np.flatnonzero(features["their lines' words"] + features["their kinds"] > RIVALS)
        own = {name: e[asked] for name, e in features.items()} | repeats.read(found, pairs[asked], self.pool)
        yield from (("repeat", Row(_row(own, at), e, "")) for at, e in enumerate(is_same[asked]))

    def _of_records(self, belonging: Belonging) -> Rows:
        """A story that has no label belongs as far as the judge says that its title does."""
        pool, read = self.pool, self.read
        others = np.random.default_rng(0).permutation(len(pool))[:UNLABELLED]
        leads = pool.read(pool.table["lead"][others].tolist())
        others = others[np.isin(pool.table["lead"][others], list(leads))]
        kinds = pool.reader.judge([leads[key].lines[0].written for key in pool.table["lead"][others]]).kinds
        odds = belonging.judged(
            belonging.evidence(kinds, pool.lead_words[others], kinds), pool.lead_words[others]
        )
        rows = np.append([each.stories[0] for each in read.found], others)
        chances = expit(np.append(read.odds, odds))
        chances[list(self.labels)] = [*map(_belongs, self.labels.values())]
        evidence = belonging.evidence(from_bytes(pool.table["kind"][rows]), pool.all_words[rows])
        for way, features in evidence.items():
            yield from ((f"skimmed {way}", Row(_row(features, at), e, "")) for at, e in enumerate(chances))
        records = Shortlist(self.filtered, belonging, np.ones(len(pool), bool)).features
        worths = dict.fromkeys(others, 0.0) | {rows[at]: _worth(own) for at, own in self.labels.items()}
        yield from (("shortlist", Row(_row(records, story), e, self.name)) for story, e in worths.items())

    def _of_lines(self, belonging: Belonging) -> Rows:
        marks = {
            at: {e.digest: e.is_printable for each in own for e in each.lines}
            for at, own in self.labels.items()
        }
        if not (marks := {at: own for at, own in marks.items() if own}):
            return
        teller, by_story = self.ranker.teller(self.filtered, belonging), list(marks.values())
        options = teller.options([self.read.found[at].read for at in marks])
        rows, _, judged = teller.judge(options)
        for model, places, features in (
            ("line", range(len(options.lines)), options.features),
            ("judged line", rows, judged),
        ):
            for at, place in enumerate(places):
                if (
                    mark := by_story[options.stories[place]].get(digest(options.lines[place].written))
                ) is not None:
                    yield model, Row(_row(features, at), mark, self.name)


def _row(features: Mapping[str, np.ndarray], at: int) -> dict[str, float]:
    return {name: float(values[at]) for name, values in features.items()}


def _belongs(labels: Sequence[Label]) -> float:
    return float(np.mean([each.grade != "off-topic" for each in labels]))


def _worth(labels: Sequence[Label]) -> float:
    """A story counts for its greatest event."""
    return max(WORTH[each.grade] for each in labels)


def _of_its_line(labels: list[Label], told: Told) -> list[Label]:
    """A candidate may hold several events. Where the one that it tells has a label, that alone counts."""
    own = digest(told.line.written)
    found = [each for each in labels if any(line.digest == own for line in each.lines)]
    return [each for each in found if each.event] or found or labels
