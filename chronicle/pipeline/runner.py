"""Run the table's stages. Work is pending wherever the fingerprint of its inputs is not the one on record."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from inspect import signature
from pkgutil import resolve_name
from typing import Any, TypeVar

from chronicle.core.errors import ChronicleError, WorkspaceError
from chronicle.core.fingerprints import fingerprint
from chronicle.core.periods import block_name, block_named
from chronicle.core.process import release_memory
from chronicle.core.records import Period
from chronicle.core.settings import Settings
from chronicle.pipeline import table
from chronicle.pipeline.readings import skim_version
from chronicle.pipeline.scope import ALWAYS, analysed_days
from chronicle.pipeline.table import Stage
from chronicle.pipeline.workspace import Workspace
from chronicle.store import progress, runs
from chronicle.store.database import Connection, advance, drop_heads

Subject = TypeVar("Subject", date, str)


@dataclass(frozen=True)
class Job:
    """What a run is for."""

    kind: runs.JobKind = "maintenance"
    period: Period | None = None
    names: Sequence[str] = ()
    """Its chronicles, if not all."""

    @property
    def days(self) -> Period:
        if not self.period:
            raise WorkspaceError("This run's record has been pruned. Start a new run.")
        return self.period


UPKEEP = Job()


@dataclass(frozen=True)
class Output:
    """What a stage commits, together with its progress."""

    heads: Mapping[str, str] = field(default_factory=dict)
    """The files that are now current."""
    write: Callable[[Connection], object] = lambda connection: None


def stage_settings(settings: Settings) -> dict[str, str]:
    """For each stage that has a version, a fingerprint of that and of the settings that it depends on."""
    own = {"skimmer": skim_version(settings)}
    for stage in table.STAGES:
        own[stage.name] = fingerprint(*stage.settings(settings, own))
    return {
        stage.name: own[stage.name] if stage.version == 1 else fingerprint(own[stage.name], stage.version)
        for stage in table.STAGES
        if stage.version
    }


def code_version() -> int:
    """Grows with any stage's version."""
    return table.LINES + sum(stage.version for stage in table.STAGES)


def pending(
    workspace: Workspace, stage: str, inputs: Mapping[Subject, Sequence[object]], ledger: str = ""
) -> dict[Subject, str]:
    """The subjects that are to be done, each with its fingerprint. `ledger` is for a stage that keeps two."""
    settings = stage_settings(workspace.settings)
    own, done = (
        [settings[stage]] if stage in settings else [],
        progress.done(workspace.database, ledger or stage),
    )
    wanted = {subject: fingerprint(*own, *parts) for subject, parts in inputs.items()}
    return {subject: now for subject, now in wanted.items() if done.get(str(subject)) != now}


def update(
    workspace: Workspace,
    stage: str,
    inputs: Callable[[], Mapping[Subject, Sequence[object]]],
    compute: Callable[[dict[Subject, str]], Output],
    *,
    lease: str | None,
    ledger: str = "",
) -> dict[Subject, str]:
    """Compute what is pending, commit it once, and return it. Without a `lease`, the caller holds one."""
    database = workspace.database
    if lease and not pending(workspace, stage, inputs(), ledger):
        return {}
    with progress.lease(database, lease) if lease else nullcontext():
        if todo := pending(workspace, stage, inputs(), ledger):
            parents, output = database.heads(), compute(todo)
            with database.transaction() as connection:
                for head, version in output.heads.items():
                    advance(connection, head, parents.get(head), version)
                output.write(connection)
                progress.record(
                    connection, ledger or stage, todo, stage_settings(workspace.settings).get(stage, "")
                )
    return todo


def call(function: str, workspace: Workspace, job: Job = UPKEEP, **arguments: object) -> Any:
    """Call a function that the table names."""
    found = resolve_name(f"chronicle.pipeline.{function}")
    return found(workspace, **arguments, **({"job": job} if "job" in signature(found).parameters else {}))


def run(workspace: Workspace, stage: str, job: Job = UPKEEP, **arguments: Any) -> None:
    """Do what is pending of one stage: all of it, or that of a `part` or of the chronicle `name`."""
    if table.BY_NAME[stage].unit != "month":
        call(table.BY_NAME[stage].function, workspace, job, **arguments)
        return
    months = pending_months(workspace, stage, arguments.get("part", ALWAYS))
    for month in workspace.track(months, table.BY_NAME[stage].doing) if months else ():
        file_of(workspace, stage, month)


def pending_months(workspace: Workspace, stage: str, part: Period = ALWAYS) -> list[Period]:
    months = sorted({block_name(day) for day in analysed_days(workspace) if day in part})
    return list(map(block_named, pending(workspace, stage, _month_inputs(workspace, stage, months))))


def file_of(workspace: Workspace, stage: str, month: Period) -> str:
    """The name of the file with a monthly stage's arrays. It is made if need be."""
    name = block_name(month.first)
    head, inputs = f"{stage} {name}", partial(_month_inputs, workspace, stage, [name])

    def compute(_: object) -> Output:
        arrays = call(table.BY_NAME[stage].function, workspace, month=month)
        return Output({head: workspace.objects.put_arrays(stage, arrays)})

    update(workspace, stage, inputs, compute, lease=head)
    return str(workspace.database.head(head))


def _month_inputs(workspace: Workspace, stage: str, months: Iterable[str]) -> dict[str, list[object]]:
    """The month's articles, and what the stages before this one have done with them."""
    found: dict[str, list[object]] = {month: [] for month in months}
    for earlier in dict.fromkeys(("ingest", "analyse", *table.BY_NAME[stage].after)):
        for subject, inputs in progress.done(workspace.database, earlier).items():
            found.get(subject[: len("YYYY-MM")], []).append(inputs)
    return found


def forget(workspace: Workspace, stage: Stage) -> None:
    """Clear what a stage still has of forgotten articles."""
    if stage.unit == "month":
        done = progress.done(workspace.database, stage.name)
        outdated = pending(workspace, stage.name, _month_inputs(workspace, stage.name, done))
        with workspace.database.transaction() as connection:
            drop_heads(connection, [f"{stage.name} {month}" for month in outdated])
            progress.forget(connection, stage.name, outdated)
    if stage.forget:
        call(stage.forget, workspace)


class Runner:
    """Runs stages in turn. A chronicle that fails is left behind, and reported after the others are done."""

    def __init__(self, workspace: Workspace, job: Job = UPKEEP) -> None:
        self.workspace, self.job = workspace, job
        self.failures: dict[str, ChronicleError] = {}

    def run(self, stages: Iterable[Stage]) -> "Runner":
        for stage in stages:
            if stage.unit == "chronicle":
                self._each_chronicle(stage)
            else:
                run(self.workspace, stage.name, self.job)
            release_memory()
        return self

    def _each_chronicle(self, stage: Stage) -> None:
        """On threads they would take longer, and more memory: the work is mostly Python's."""
        names = [name for name in self.job.names or self.workspace.chronicles() if name not in self.failures]
        for name in self.workspace.track(names, stage.doing):
            try:
                run(self.workspace, stage.name, self.job, name=name)
            except ChronicleError as error:
                self.failures[name] = error
            release_memory()

    def excuse(self, kind: type[ChronicleError]) -> list[str]:
        """Turn the failures of one kind into notes."""
        names = [name for name, error in sorted(self.failures.items()) if isinstance(error, kind)]
        return [f"{name} was left as it is: {self.failures.pop(name)}" for name in names]

    def raise_failures(self) -> None:
        if self.failures:
            by_message: dict[str, list[str]] = {}
            for name, error in sorted(self.failures.items()):
                by_message.setdefault(str(error), []).append(name)
            first = self.failures[min(self.failures)]
            lines = (f"{', '.join(names)}: {message}" for message, names in by_message.items())
            raise type(first)("\n".join(lines)) from first
