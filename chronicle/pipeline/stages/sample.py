"""Warm-start the event model from its last snapshot, on the days that have changed.

They are sampled in rounds. The parts of a round share no event and all start from one snapshot, so any
number of workers may take them, in any order. Each adds its changes to the shared counts when it is done
(Newman et al. 2009). That merge is why this stage commits for itself, and not through the runner.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from datetime import date

import numpy as np

from chronicle.core.errors import WorkspaceError
from chronicle.core.fingerprints import fingerprint
from chronicle.core.periods import by_block
from chronicle.core.records import Period
from chronicle.method.labels import POSITIVE, UNLABELLED
from chronicle.method.tahbm import Assignments, SharedCounts
from chronicle.pipeline.runner import stage_settings
from chronicle.pipeline.scope import analysed_days, parts
from chronicle.pipeline.stages import bursts, label, snapshots
from chronicle.pipeline.stages.analyse import analyse
from chronicle.pipeline.stages.bursts import update_bursts
from chronicle.pipeline.stages.snapshots import Snapshot
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles, census, progress, registry
from chronicle.store.database import advance
from chronicle.store.progress import lease

STAGE = "sample"
REOPEN_DAYS = 3
"""Articles this close to a changed day are resampled with it."""


def sample(workspace: Workspace) -> str:
    """Returns the current snapshot's version."""
    while round_ := next_round(workspace):
        for part in round_:
            sample_part(workspace, part)
    if (version := workspace.database.head(snapshots.HEAD)) is None:
        raise WorkspaceError(
            "There is no news to find events in. Add some, and run the earlier stages first."
        )
    return version


def pending(workspace: Workspace) -> dict[date, str]:
    contents, settings = analysed_days(workspace), _settings_id(workspace)
    filtered_by = progress.days_done(workspace.database, "bursts") if workspace.settings.bursts.filter else {}
    wanted = {day: fingerprint(settings, content, filtered_by.get(day)) for day, content in contents.items()}
    if supervisor := supervising_chronicle(workspace):
        period = label.labelled_period(workspace, workspace.reference(supervisor))
        labels = label.version(workspace, supervisor)
        wanted |= {day: fingerprint(inputs, labels) for day, inputs in wanted.items() if day in period}
    version = workspace.database.head(snapshots.HEAD)
    if version and workspace.objects.record(version, Snapshot).settings != settings:
        return wanted
    return progress.pending(workspace.database, STAGE, wanted)


def supervising_chronicle(workspace: Workspace) -> str | None:
    """The chronicle whose s is sampled inside the model, as in the paper."""
    if not workspace.settings.model.sample_relevance:
        return None
    names = [name for name in workspace.chronicles() if not workspace.is_query(name)]
    return names[0] if len(names) == 1 else None


def _settings_id(workspace: Workspace) -> str:
    return fingerprint(stage_settings(workspace.settings)[STAGE], supervising_chronicle(workspace))


def next_round(workspace: Workspace) -> list[Period]:
    """What is left of the round that is under way, or else the parts of a new one."""
    if not pending(workspace):
        return []
    # This stage may be run by itself. Words from other settings would stay in the model for good.
    analyse(workspace, date.min)
    if workspace.settings.bursts.filter:
        update_bursts(workspace)
    database, objects, settings = workspace.database, workspace.objects, _settings_id(workspace)
    with lease(database, STAGE):
        todo, parent = pending(workspace), database.head(snapshots.HEAD)
        snapshot = objects.record(parent, Snapshot) if parent else Snapshot("", 0)
        if is_refit := snapshot.settings != settings:
            snapshot = Snapshot(settings, workspace.settings.model.topics, snapshot.generation)
        elif left := [part for part in snapshots.round_of(database) if any(day in todo for day in part)]:
            return left
        chosen = _apart(workspace, parts(workspace, todo)) if snapshot.blocks else _largest(workspace, todo)
        version = objects.put_record("snapshots", snapshot) if is_refit else str(parent)
        with database.transaction() as connection:
            advance(connection, snapshots.HEAD, parent, version)
            snapshots.begin_round(connection, chosen, version)
            if is_refit:
                progress.forget(connection, STAGE)
        return chosen


def sample_part(workspace: Workspace, part: Period) -> None:
    database, objects = workspace.database, workspace.objects
    with lease(database, f"{STAGE} {part}"):
        start = snapshots.round_of(database).get(part)
        while todo := {day: inputs for day, inputs in pending(workspace).items() if day in part}:
            snapshot = objects.record(start or str(database.head(snapshots.HEAD)), Snapshot)
            if snapshot.settings != _settings_id(workspace):
                return  # They have changed since the round began.
            _resample(workspace, snapshot, part, todo)
            start = None


def _largest(workspace: Workspace, days: Collection[date]) -> list[Period]:
    """The first round has one part, or each would find topics of its own."""
    sizes = {part: sum(census.analysed(workspace.database, part).values()) for part in parts(workspace, days)}
    return sorted(sizes, key=sizes.__getitem__)[-1:]


def _apart(workspace: Workspace, pending_parts: Iterable[Period]) -> list[Period]:
    chosen: list[Period] = []
    for part in pending_parts:
        if not chosen or not _reach(workspace, part).overlaps(_reach(workspace, chosen[-1])):
            chosen.append(part)
    return chosen


def _reach(workspace: Workspace, days: Period) -> Period:
    """Where the events lie that sampling these days may change."""
    margin = REOPEN_DAYS + workspace.settings.model.max_span_days
    return days.widened(margin, margin)


def _resample(workspace: Workspace, snapshot: Snapshot, part: Period, todo: Mapping[date, str]) -> None:
    """The days stay pending if another run has changed their events since `snapshot`."""
    database, objects, topics = workspace.database, workspace.objects, workspace.settings.model.topics
    reach, span = _reach(workspace, Period(min(todo), max(todo))), workspace.settings.model.max_span_days
    # An event that the window's edge cuts is more than a span away from every article that may move.
    before = snapshots.read_period(objects, snapshot, reach.widened(span, span))
    arrived, changed = _read_news(workspace, todo), np.array([day.toordinal() for day in todo])
    kept = before.take(~np.isin(before.days, changed) | np.isin(before.contents, arrived.contents))
    current = Assignments.join([kept, arrived.take(~np.isin(arrived.digests, kept.digests))])
    lost, gained = (
        SharedCounts.of(each.take(np.isin(each.days, changed)), topics) for each in (before, current)
    )
    counts = snapshots.read_counts(objects, snapshot) - lost + gained
    free = np.isin(current.days, changed[:, None] + np.arange(-REOPEN_DAYS, REOPEN_DAYS + 1))
    after, trace = _run_sampler(workspace, current, free, counts, sorted(todo))
    before, after, generation = before.within(reach), after.within(reach), snapshot.generation + 1

    members = registry.read(database, reach)
    succession = registry.pass_on_ids(after.keys.tolist(), after.events.tolist(), members, generation)
    after = replace(
        after, events=np.array([succession.ids[slot] for slot in after.events.tolist()], np.int64)
    )
    now = dict(
        zip(after.keys.tolist(), zip(after.days.tolist(), after.events.tolist(), strict=True), strict=True)
    )
    moved = [
        (date.fromordinal(day), key, event)
        for key, (day, event) in now.items()
        if key not in members or members[key].event != event
    ]
    gone = [(member.day, key) for key, member in members.items() if member.day in todo and key not in now]

    with lease(database, STAGE, is_brief=True):
        parent = str(database.head(snapshots.HEAD))
        latest = objects.record(parent, Snapshot)
        if latest.settings != snapshot.settings or not (
            successor := snapshots.replaced(objects, latest, reach, before, after)
        ):
            return
        successor = replace(successor, generation=max(generation, latest.generation), trace=tuple(trace))
        version = objects.put_record("snapshots", successor)
        with database.transaction() as connection:
            advance(connection, snapshots.HEAD, parent, version)
            registry.write(connection, succession, generation, moved, gone)
            progress.record(connection, STAGE, todo, stage_settings(workspace.settings)[STAGE])
            snapshots.leave_round(connection, part)
    workspace.note("trace", successor.trace, "the last window")


def _read_news(workspace: Workspace, days: Mapping[date, str]) -> Assignments:
    settings, months = workspace.settings, []
    for block in by_block(days):
        period = Period(block[0], block[-1])
        news = [
            a for a in articles.read_analyses(workspace.database, period) if a.day in days and a.is_original
        ]
        if settings.bursts.filter:
            burst_days = bursts.read_bursts(workspace.database, period)
            news = [a for a in news if burst_days[a.day].passes(a.lead.split())]
        months.append(
            Assignments.unsampled(
                [a.key for a in news],
                [a.digest for a in news],
                [a.day.toordinal() for a in news],
                [a.lemmas[: settings.model.max_words] for a in news],
            )
        )
    return Assignments.join(months)


def _run_sampler(
    workspace: Workspace, current: Assignments, free: np.ndarray, counts: SharedCounts, days: list[date]
) -> tuple[Assignments, list[float]]:
    from chronicle.method.tahbm.sampler import Sampler  # Loading the kernels takes a second.

    if not free.any():
        return current, []
    unlabelled = np.zeros(len(current), bool)
    if supervisor := supervising_chronicle(workspace):
        labels = label.read_labels(workspace, supervisor).of(current.keys, current.days)
        unlabelled = labels == UNLABELLED
        current = replace(
            current, relevant=np.where(unlabelled, current.relevant, labels == POSITIVE).astype(np.int8)
        )
    random = np.random.default_rng([workspace.settings.seed, days[0].toordinal(), days[-1].toordinal()])
    sampler = Sampler(current, free, unlabelled, counts, workspace.settings.model, random)
    return sampler.run(
        lambda sweeps: workspace.track(sweeps, f"Sampling events, {Period(days[0], days[-1])}")
    )


def end_round(workspace: Workspace) -> None:
    """Its parts would keep the snapshot that they start from."""
    with workspace.database.transaction() as connection:
        snapshots.end_round(connection)
