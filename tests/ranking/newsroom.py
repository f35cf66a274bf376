"""Chronicles of the fictional news, and the truth to judge them by."""

from dataclasses import dataclass
from datetime import date

import chronicle
from chronicle import fiction
from chronicle.core.method_settings import ChronicleSettings
from chronicle.core.records import Period
from chronicle.method.labels import Labels
from chronicle.method.ranking import Feedback
from chronicle.method.ranking.ranker import DefaultRanker, Lessons
from chronicle.pipeline.stages import rank, stories, train
from chronicle.pipeline.stages.pools import read_pool, surroundings
from chronicle.pipeline.workspace import Workspace

PAST = Period(date(2015, 5, 1), date(2015, 12, 31))
NOW = Period(date(2016, 1, 1), date(2016, 8, 31))
NAME = "politics"
"""Whose settings every ranker is run under."""
TOP = 15
NO_LABELS = Labels((), (), (), 0)


@dataclass
class Judgement:
    """Shares of the entries."""

    on_topic: float
    major: float
    direct: float
    on_the_day: float
    repeats: int


class Newsroom:
    def __init__(self, root):
        self.root, self.sample = root, fiction.generate(Period(PAST.first, NOW.last), seed=7)
        self.story_of = {article: story for story in self.sample.stories for article in story.article_ids}
        self.sample.write_news(root / "inbox")
        for topic in fiction.TOPICS:
            fiction.write_reference(self.sample.reference(topic, PAST), root / "references")
        chronicle.init(root, top=TOP)
        chronicle.backfill(root, NOW.first, NOW.last)
        self.workspace = workspace = Workspace(root)
        self.settings, heads = workspace.settings, workspace.database.heads()
        self.manifest = workspace.objects.record(heads[stories.HEAD], stories.Manifest)
        self.pool = self.filtered().pool
        self.rankers = {t: train.ranker(workspace, t, self.manifest) for t in fiction.TOPICS}

    def filtered(self, **rules):
        chronicles = {NAME: ChronicleSettings(**rules)}
        self.workspace.settings = self.settings.model_copy(update={"chronicles": chronicles})
        return read_pool(self.workspace, self.manifest, surroundings(self.workspace, NOW), NAME)

    def untrained(self, examples):
        return DefaultRanker(lessons=Lessons.train(examples, NO_LABELS, [], self.settings))

    def chosen(self, ranker, period=NOW, top=TOP, feedback=None, **rules):
        filtered = self.filtered(top=top, **rules)
        return rank.choose(self.workspace, NAME, ranker, filtered, period, feedback or Feedback()).chosen

    def asked(self, query, top=TOP):
        return self.chosen(DefaultRanker(query), top=top)

    def stories(self, chosen):
        return [self.story_of[self.cited(candidate)[0].id] for candidate in chosen]

    def cited(self, candidate):
        keys = self.pool.reports["key"][candidate.reports].tolist()
        read = self.pool.read(keys)
        return [read[key].article for key in keys]

    def judge(self, topic, chosen):
        quoted = [self.cited(candidate)[0].id for candidate in chosen]
        told = [
            (self.story_of[a], a, candidate)
            for a, candidate in zip(quoted, chosen, strict=True)
            if a in self.story_of
        ]
        return Judgement(
            on_topic=sum(story.topic == topic for story, _, _ in told) / len(chosen),
            major=sum(story.major for story, _, _ in told) / len(chosen),
            direct=sum(article in story.report_ids for story, article, _ in told) / len(chosen),
            on_the_day=sum(abs((candidate.date - story.date).days) <= 1 for story, _, candidate in told)
            / len(chosen),
            repeats=len(told) - len({story for story, _, _ in told}),
        )
