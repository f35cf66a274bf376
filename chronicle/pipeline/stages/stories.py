"""Keep the stories in step with the checked event model. A night renews only the last days'."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, partial
from typing import Any

import numpy as np

from chronicle.core.codecs import stored
from chronicle.core.errors import WorkspaceError
from chronicle.core.fingerprints import fingerprint
from chronicle.core.periods import block_name, block_named, blocks_in, stretches
from chronicle.core.records import Period
from chronicle.method.reader.network import network
from chronicle.method.stories import AFTERMATH_DAYS, MEMBER, RUN_UP_DAYS, Stories, joining, within
from chronicle.method.stories.attention import DAYS_AHEAD, News
from chronicle.method.stories.vocabulary import Tally, Vocabulary
from chronicle.method.tahbm import Assignments
from chronicle.pipeline import runner
from chronicle.pipeline.readings import skim_version
from chronicle.pipeline.runner import Output, stage_settings
from chronicle.pipeline.scope import contents_of, parts, scope
from chronicle.pipeline.stages import bursts, embed, snapshots
from chronicle.pipeline.stages.snapshots import Snapshot
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles, caches, progress
from chronicle.store.database import Connection
from chronicle.store.objects import Objects

HEAD = "stories"
NOTABLE = 300


@stored("stories notable")
@dataclass(frozen=True)
class StoryBlock:
    """The stories whose leads are of one month."""

    stories: str
    notable: str
    """The largest of them once more, for later years to find precedents in."""


@stored("blocks tallies")
@dataclass(frozen=True)
class Manifest:
    blocks: dict[str, StoryBlock] = field(default_factory=dict)
    tallies: dict[str, str] = field(default_factory=dict)

    def blocks_of(self, period: Period) -> list[str]:
        return [block.stories for month, block in sorted(self.blocks.items()) if _touches(month, period)]

    def tallies_of(self, period: Period) -> list[str]:
        return [file for month, file in sorted(self.tallies.items()) if _touches(month, period)]

    def notable_before(self, day: date) -> list[str]:
        return [block.notable for month, block in sorted(self.blocks.items()) if month < block_name(day)]


def _touches(month: str, period: Period) -> bool:
    return block_name(period.first) <= month <= block_name(period.last)


def read_stories(objects: Objects, files: Iterable[str]) -> Stories:
    parts = [Stories.from_arrays(objects.arrays(file)) for file in files]
    return parts[0] if len(parts) == 1 else Stories.join(parts)


def write_stories(objects: Objects, stories: Stories) -> StoryBlock:
    is_notable = np.argsort(np.argsort(-stories.sizes, kind="stable")) < NOTABLE
    notable = stories.with_members(np.isin(stories.members["key"], stories.table["lead"])).take(is_notable)
    return StoryBlock(*(objects.put_arrays("stories", each.to_arrays()) for each in (stories, notable)))


def read_tally(objects: Objects, files: Iterable[str]) -> Tally:
    return Tally.sum([Tally.from_arrays(objects.arrays(file)) for file in files])


VOCABULARY_DAYS = 365
OPENING = 200
"""The characters of a text that are skimmed."""


class Singles:
    """The reports that lose their story when `days` are reopened, each worked out as a story of one.

    That is most of the stories' cost, and needs no other part.
    """

    def __init__(self, workspace: Workspace, snapshot: Snapshot, manifest: Manifest, days: Period) -> None:
        self._workspace, self._snapshot, self._subject = workspace, snapshot, f"singles of {days}"
        self.before = read_stories(workspace.objects, manifest.blocks_of(joining.reached(days)))
        self._days = joining.set_free(self.before, days)
        self._period = joining.news_needed(self._days)
        self._tallies = manifest.tallies_of(self._period.widened(VOCABULARY_DAYS, 0))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        tally = read_tally(self._workspace.objects, self._tallies)
        return Vocabulary(tally, embed.read_vectors(self._workspace))

    def prepare(self) -> str:
        workspace, period, database = self._workspace, self._period, self._workspace.database
        news = [contents_of(period, progress.days_done(database, stage)) for stage in ("analyse", "bursts")]
        words, events = (self._tallies, database.head(embed.HEAD)), self._snapshot.blocks_of(period)
        inputs = fingerprint(stage_settings(workspace.settings)["stories"], period, news, words, events)
        return caches.prepared_file(database, workspace.objects, self._subject, inputs, self._work_out)

    def take(self) -> dict[str, Any]:
        """The arrays of `Stories`, and `copies`. Their file is needed no more."""
        arrays = self._workspace.objects.arrays(name := self.prepare())
        caches.discard_prepared(self._workspace.database, self._workspace.objects, self._subject, name)
        return arrays

    def _work_out(self) -> dict[str, Any]:
        news = _news(self._workspace, self._snapshot, self._period, self.vocabulary)
        reader = network() if skim_version(self._workspace.settings) else None
        stored = articles.read(self._workspace.database, self._days) if reader else ()
        openings = {each.key: each.article.text.partition("\n")[0][:OPENING] for each in stored}
        return joining.on_their_own(news, self._days, reader, openings).to_arrays() | {"copies": news.copies}


def _news(workspace: Workspace, snapshot: Snapshot, period: Period, vocabulary: Vocabulary) -> News:
    model = snapshots.read_period(workspace.objects, snapshot, period)
    leads = {each.key: each for each in articles.read_leads(workspace.database, period)}
    # A correction that arrived after the snapshot may have taken an article's place.
    model = model.take(np.array([key in leads for key in model.keys.tolist()], bool))
    originals = {key: key for key in model.keys.tolist()}
    for key, each in leads.items():
        if key not in originals and each.duplicate_of in originals:
            originals[key] = originals[each.duplicate_of]

    members, found = np.zeros(len(originals), MEMBER), [leads[key] for key in originals]
    members["key"], members["original"] = list(originals), list(originals.values())
    members["day"] = [each.day.toordinal() for each in found]
    sources, members["source"] = np.unique(
        np.array([each.source for each in found], object), return_inverse=True
    )
    reports, copies = np.split(members, [len(model)])
    reports["event"], reports["topic"], reports["relevant"] = model.events, model.topics, model.relevant
    lemmas = [each.lead.split() for each in found[: len(model)]]
    weights = _burst_weights(workspace, period, [each.day for each in found[: len(model)]], lemmas)
    titles = [each.title for each in found[: len(model)]]
    return News(
        reports,
        copies,
        list(sources),
        titles,
        lemmas,
        model.lengths,
        np.array(weights, float),
        vocabulary,
    )


def _burst_weights(
    workspace: Workspace, period: Period, days: Sequence[date], leads: Sequence[Sequence[str]]
) -> list[float]:
    words = {day: found.words for day, found in bursts.read_bursts(workspace.database, period).items()}
    return [
        sum(max(bursting[word], 0) for word in sorted(bursting.keys() & lead))
        for bursting, lead in zip((words.get(day, {}) for day in days), leads, strict=True)
    ]


def tally(workspace: Workspace, month: Period) -> dict[str, Any]:
    originals = {
        each.key: each.lead for each in articles.read_analyses(workspace.database, month) if each.is_original
    }
    return Tally.of(
        [each.article for each in articles.read(workspace.database, month) if each.key in originals],
        [lead.split() for lead in originals.values()],
        workspace.settings.text,
    ).to_arrays()


STAGE = "stories"
"""Its progress is by month."""
DAYS = "story days"


def update_stories(workspace: Workspace) -> str:
    """Returns the version of the stories."""
    runner.update(workspace, STAGE, partial(_inputs, workspace), partial(_update, workspace), lease=STAGE)
    return workspace.database.head(HEAD) or workspace.objects.put_record("stories", Manifest())


def pending_parts(workspace: Workspace) -> list[Period]:
    snapshot = _checked(workspace)
    months = (block_named(month) for month in _pending_months(workspace))
    models = ((snapshots.read_period(workspace.objects, snapshot, month), month) for month in months)
    return _parts(workspace, [day for model, month in models for day in _changed(workspace, model, month)])


def prepare(workspace: Workspace, part: Period) -> None:
    """Do ahead what `update_stories` can do for one of the pending parts without the others."""
    snapshot = _checked(workspace)
    manifest = _manifest(workspace, _pending_months(workspace))
    Singles(workspace, snapshot, manifest, joining.reopened(part)).prepare()


def _checked(workspace: Workspace) -> Snapshot:
    if (version := workspace.database.head(snapshots.CHECKED)) is None:
        raise WorkspaceError("No event model has passed its checks yet. Run the earlier stages first.")
    return workspace.objects.record(version, Snapshot)


def _inputs(workspace: Workspace) -> dict[str, tuple[object, ...]]:
    database, snapshot = workspace.database, _checked(workspace)
    contents, days = progress.days_done(database, "analyse"), scope(workspace)  # Another run may load more.
    months = (month for month in snapshot.blocks if any(day in days for day in block_named(month)))
    return {
        month: (snapshot.blocks.get(month), [contents.get(day) for day in block_named(month)])
        for month in sorted({*months, *progress.done(database, STAGE)})
    }


def _pending_months(workspace: Workspace) -> dict[str, str]:
    """Only these months' events are read."""
    return runner.pending(workspace, STAGE, _inputs(workspace))


def _goes_on(workspace: Workspace) -> bool:
    """Whether the stored stories were made under the present settings."""
    settings = stage_settings(workspace.settings)[STAGE]
    return progress.settings_used(workspace.database, STAGE) == {settings}


def _manifest(workspace: Workspace, months: Iterable[str]) -> Manifest:
    """The stories to go on from, with the pending months' words counted."""
    version = workspace.database.head(HEAD)
    manifest = workspace.objects.record(version, Manifest) if version and _goes_on(workspace) else Manifest()
    manifest.tallies.update(
        {month: runner.file_of(workspace, "tally", block_named(month)) for month in months}
    )
    return manifest


def _changed(workspace: Workspace, model: Assignments, month: Period) -> dict[date, str]:
    done = progress.days_done(workspace.database, DAYS) if _goes_on(workspace) else {}
    contents = progress.days_done(workspace.database, "analyse")
    wanted = {
        day: fingerprint(contents.get(day), model.keys[model.days == day.toordinal()].tolist())
        for day in month
        if day in contents or day in done
    }
    return {day: now for day, now in wanted.items() if done.get(day) != now}


def _parts(workspace: Workspace, changed: Iterable[date]) -> list[Period]:
    """Days that lie close to each other are renewed together."""
    close = stretches(changed, RUN_UP_DAYS + 2 * DAYS_AHEAD)
    return [part for days in close for part in parts(workspace, list(days))]


def _update(workspace: Workspace, months: dict[str, str]) -> Output:
    snapshot, objects, goes_on = _checked(workspace), workspace.objects, _goes_on(workspace)
    manifest, changed = _manifest(workspace, months), dict[date, str]()
    for month in map(block_named, months):
        model = snapshots.read_period(objects, snapshot, month)
        _relabel(workspace, manifest, model, month)
        changed |= _changed(workspace, model, month)
    for days in workspace.track(_parts(workspace, changed), "Joining events into stories"):
        _renew(workspace, snapshot, manifest, joining.reopened(days))

    def write(connection: Connection) -> None:
        if not goes_on:
            progress.forget(connection, DAYS)
        progress.record(connection, DAYS, changed)

    return Output({HEAD: objects.put_record("stories", manifest)}, write)


def _relabel(workspace: Workspace, manifest: Manifest, model: Assignments, month: Period) -> None:
    """A night merges some older events, and changes the topics of many. That reopens no story."""
    for name in (block_name(each.first) for each in blocks_in(month.widened(AFTERMATH_DAYS, RUN_UP_DAYS))):
        if block := manifest.blocks.get(name):
            stored = read_stories(workspace.objects, [block.stories])
            if renewed := joining.relabelled(stored, model):
                manifest.blocks[name] = write_stories(workspace.objects, renewed)


def _renew(workspace: Workspace, snapshot: Snapshot, manifest: Manifest, days: Period) -> None:
    singles = Singles(workspace, snapshot, manifest, days)
    arrays = singles.take()
    after = joining.renew(
        singles.before, Stories.from_arrays(arrays), arrays["copies"], singles.vocabulary, days
    )
    for month in blocks_in(joining.reached(days)):
        manifest.blocks.pop(block_name(month.first), None)
        if (is_its := within(after.table, month)).any():
            manifest.blocks[block_name(month.first)] = write_stories(workspace.objects, after.take(is_its))
