"""A built workspace's news of one period, with the articles' words that a pool leaves in the store."""

from chronicle.method.evaluation import compare
from chronicle.pipeline.stages import rank, train
from chronicle.pipeline.stages.pools import read_pool, surroundings
from chronicle.pipeline.stages.stories import Manifest, update_stories
from chronicle.store import articles


class News:
    def __init__(self, workspace, period):
        self.workspace, self.read = workspace, surroundings(workspace, period)
        self.manifest = workspace.objects.record(update_stories(workspace), Manifest)
        self.pool = self.filtered(workspace.chronicles()[0]).pool
        leads = {each.key: each.lead for each in articles.read_leads(workspace.database, self.read)}
        self.leads = [leads[key].split() for key in self.pool.reports["key"].tolist()]

    def filtered(self, name):
        return read_pool(self.workspace, self.manifest, self.read, name)

    def ranker(self, name):
        return train.ranker(self.workspace, name, self.manifest)

    def chosen(self, name, period, ranker=None):
        ranker, feedback = ranker or self.ranker(name), rank.feedback(self.workspace, name)
        return rank.choose(self.workspace, name, ranker, self.filtered(name), period, feedback).chosen

    def compare(self, chosen, expected):
        return compare(chosen, expected, self.pool, self.leads)
