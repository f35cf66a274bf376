"""A small workspace on the sample news, and ways to change it and to look at it."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import asdict, dataclass
from datetime import date
from functools import cache
from pathlib import Path

import tomlkit

import chronicle
from chronicle.core.records import Period
from chronicle.fiction import generate, write_reference
from chronicle.pipeline.stages import snapshots
from chronicle.pipeline.stages.snapshots import Snapshot
from chronicle.pipeline.workspace import Workspace
from chronicle.store import progress, registry

PAST = Period(date(2020, 10, 1), date(2020, 12, 31))
BUILT = Period(date(2021, 1, 1), date(2021, 2, 28))
NIGHTS = Period(date(2021, 3, 1), date(2021, 3, 7))
LATER = Period(date(2021, 5, 1), date(2021, 6, 30))
MONDAY, TUESDAY, *_ = NIGHTS
NAMES = ("disasters", "sports")


@cache
def sample():
    return generate(Period(PAST.first, LATER.last), seed=1)


def news(period):
    return [article for article in sample().articles if article.date in period]


@dataclass
class World:
    root: Path

    @classmethod
    def create(cls, root, names=NAMES):
        """With the news up to the end of BUILT, not yet read."""
        chronicle.init(root, top=15)
        world = cls(root)
        world.deliver("archive", news(PAST) + news(BUILT))
        for name in names:
            world.refer(name, PAST)
        return world

    def copy(self, root):
        return World(shutil.copytree(self.root, root))

    def open(self):
        return Workspace(self.root)

    def deliver(self, name, articles, *raw_lines):
        lines = [*(json.dumps(asdict(article), default=str) for article in articles), *raw_lines]
        path = self.root / "inbox" / f"{name}.jsonl"
        path.write_text("\n".join(lines) + "\n")
        return path

    def refer(self, topic, period):
        return write_reference(sample().reference(topic, period), self.root / "references")

    def only(self, name):
        """Remove the other references. Ranking and publishing them is a third of a night."""
        for other in set(NAMES) - {name}:
            (self.root / "references" / f"{other}.csv").unlink()
        return self

    def configure(self, **settings):
        path = self.root / "chronicle.toml"
        path.write_text(tomlkit.dumps(tomlkit.loads(path.read_text()).unwrap() | settings))

    def build(self):
        chronicle.backfill(self.root, BUILT.first, BUILT.last)

    def night(self, day):
        """Deliver a day's news and run its night."""
        self.deliver(day, news([day]))
        chronicle.update(self.root, day)

    def status(self):
        return chronicle.status(self.root)

    def published(self, name):
        return json.loads((self.root / "site" / name / "chronicle.json").read_text("utf-8"))

    def files(self, *folders):
        """Each file's content and when it was written."""
        paths = (path for folder in folders for path in (self.root / folder).rglob("*") if path.is_file())
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in paths}

    def state(self):
        with closing(sqlite3.connect(self.root / "state" / "store.sqlite")) as connection:
            return list(connection.iterdump()), self.files("site", "state/objects")

    def done(self, stage):
        with self.open() as workspace:
            return progress.done(workspace.database, stage)

    def snapshot(self):
        with self.open() as workspace:
            return workspace.objects.record(workspace.database.head(snapshots.HEAD), Snapshot)

    def model(self):
        with self.open() as workspace:
            files = [block.file for block in self.snapshot().blocks.values()]
            return snapshots.read_blocks(workspace.objects, files)

    def event_ids(self):
        """By article key."""
        with self.open() as workspace:
            members = registry.read(workspace.database, Period(date.min, date.max))
        return {key: member.event for key, member in members.items()}

    def events(self):
        """Each event's id, by the set of its articles."""
        members = {}
        for key, event in self.event_ids().items():
            members.setdefault(event, set()).add(key)
        return {frozenset(keys): event for event, keys in members.items()}
