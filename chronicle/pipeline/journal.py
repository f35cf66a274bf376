"""Keep the journal of a run: when it began, each step's time and error, and at its end the report."""

import logging
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from time import monotonic, sleep
from typing import Literal
from uuid import uuid4

from babel import Locale

from chronicle.core.codecs import from_plain, stored, to_plain
from chronicle.core.errors import ChronicleError
from chronicle.core.periods import stretches
from chronicle.core.records import Entry, Period
from chronicle.method.subediting import Usage
from chronicle.pipeline.workspace import Workspace
from chronicle.store import census, checks, editions, progress, runs
from chronicle.store.census import SourceCensus
from chronicle.store.checks import Outcome
from chronicle.store.editions import read_edition
from chronicle.store.runs import JobKind, Run, Step

log = logging.getLogger(__name__)
NIGHT, COMMAND = "night ", "command/"
RUNS_SHOWN = 400
UNATTENDED = ("night", "maintenance", "poll", "watch")
MEASURED = frozenset({"de", "en", "es", "pl", "ru", "zh"})
"""The languages on whose news the chronicles have been judged."""
KNOWN = frozenset({
    "ar", "bg", "ca", "cs", "da", "de", "el", "en", "es", "et", "fa", "fi", "fr", "gl", "gu", "he", "hi",
    "hr", "hu", "hy", "id", "it", "ja", "ka", "ko", "ku", "lt", "lv", "mk", "mn", "mr", "ms", "my", "nb",
    "nl", "no", "pl", "pt", "ro", "ru", "sk", "sl", "sq", "sr", "sv", "th", "tr", "uk", "ur", "vi", "zh",
})  # fmt: skip
"""To the reader, by its base model's card."""
_CAVEATS = {
    "measured": "",
    "unmeasured": ": never measured, so it may be read badly",
    "unknown": ": the reader does not know it, so expect its stories to be missed or misjudged",
}


@stored("name examples examples_found positives negatives")
@dataclass(frozen=True)
class LabelCounts:
    name: str
    examples: int
    examples_found: int
    positives: int
    negatives: int


@stored("name year number as_of entries added removed reworded")
@dataclass(frozen=True)
class NewEdition:
    """A new edition, against the one before it."""

    name: str
    year: int
    number: int
    as_of: date
    entries: int
    added: list[str]
    removed: list[str]
    reworded: list[str]


@stored("code articles reading")
@dataclass(frozen=True)
class LanguageCount:
    code: str
    articles: int
    reading: Literal["measured", "unmeasured", "unknown"]
    """Whether the chronicles of such news have been measured, or the reader does not even know it."""

    def __str__(self) -> str:
        return (
            f"{self.articles:,} in {Locale('en').languages.get(self.code, self.code)}{_CAVEATS[self.reading]}"
        )


def language_counts(articles: Mapping[str, int]) -> list[LanguageCount]:
    return [
        LanguageCount(
            code, n, "measured" if code in MEASURED else "unmeasured" if code in KNOWN else "unknown"
        )
        for code, n in Counter(articles).most_common()
    ]


@stored("sources unusable checks labels trace changes usages languages")
@dataclass(frozen=True)
class Findings:
    sources: list[SourceCensus]
    unusable: list[tuple[str, str, int]]
    checks: list[Outcome]
    labels: list[LabelCounts]
    trace: list[float]
    changes: list[NewEdition]
    usages: list[Usage] = field(default_factory=list)
    languages: list[LanguageCount] = field(default_factory=list)


@stored("notes work findings")
@dataclass(frozen=True)
class RunReport:
    notes: list[str] = field(default_factory=list)
    work: float = 0
    """What a backfill had to do, by which the next one's time is estimated."""
    findings: Findings | None = None


def begin(workspace: Workspace, run: str, job: JobKind, period: Period | None = None) -> None:
    """A run that is cleared and begins again keeps its start, and what it has done."""
    database = workspace.database
    if known := runs.find(database, run):
        runs.write(database, replace(known, period=period or known.period, finished=None, state="running"))
        _write_report(workspace, run, replace(report(workspace, run), notes=[]))
    else:
        runs.write(database, Run(run, job, period, workspace.timestamp()))


def find(workspace: Workspace, run: str) -> Run | None:
    return runs.find(workspace.database, run)


def report(workspace: Workspace, run: str) -> RunReport:
    return from_plain(RunReport, runs.read_report(workspace.database, run))


def note(workspace: Workspace, run: str, lines: Sequence[str], work: float = 0) -> None:
    if find(workspace, run):
        known = report(workspace, run)
        notes = list(dict.fromkeys([*known.notes, *lines]))
        _write_report(workspace, run, replace(known, notes=notes, work=work or known.work))


@contextmanager
def step(workspace: Workspace, run: str, task: str, between: float = 0) -> Iterator[None]:
    """Does nothing for a run that keeps no journal.

    A night counts as running during each step, and for `between` seconds while the next one is started.
    """
    database = workspace.database
    entry, start = Step(task, workspace.clock().isoformat()), monotonic()
    with ExitStack() as stack:
        if record := runs.find(database, run):
            if record.finished:  # One of its tasks was cleared.
                runs.write(database, replace(record, finished=None, state="running"))
            workspace.run = run
            stack.callback(setattr, workspace, "run", "")
            runs.write_step(database, run, entry)
            if record.job == "night":
                stack.enter_context(progress.lease(database, f"{NIGHT}{run} {uuid4().hex}"))
        try:
            yield
        except (Exception, KeyboardInterrupt) as error:
            entry = replace(entry, error=str(error) or type(error).__name__)
            raise
        finally:
            # On a full disk, the step's own error is the one to tell.
            with suppress(ChronicleError):
                if record := runs.find(database, run):
                    runs.write_step(database, run, replace(entry, seconds=monotonic() - start))
                    if between and record.job == "night":
                        progress.reserve(database, NIGHT + run, 0 if record.finished else between)


def is_night_running(workspace: Workspace) -> bool:
    return progress.any_held(workspace.database, NIGHT)


def wait_for_nights(workspace: Workspace) -> None:
    if is_night_running(workspace):
        log.warning("Waiting for the nightly run to finish.")
    while is_night_running(workspace):
        sleep(0.5)


def finish(workspace: Workspace, run: str, task: str = "") -> None:
    """`task` is the step that is doing this, if any."""
    database = workspace.database
    if not (record := runs.find(database, run)):
        return
    steps = [each for each in runs.steps(database, run) if each.task != task]
    has_failed = any(each.error or each.seconds is None for each in steps)
    record = replace(
        record,
        finished=workspace.timestamp(),
        state="failed" if has_failed else "succeeded",
        seconds=sum(each.seconds or 0 for each in steps),
    )
    runs.write(database, record)  # The verdict stands even if damaged files hide the details.
    _write_report(workspace, run, replace(report(workspace, run), findings=_findings(workspace, record)))


@contextmanager
def command(workspace: Workspace, job: JobKind, period: Period | None = None) -> Iterator[str]:
    """A run outside Airflow. One that changed nothing leaves no trace, unless it follows a failure."""
    run = f"{COMMAND}{workspace.timestamp()}-{uuid4().hex[:4]}"
    begin(workspace, run, job, period)
    try:
        with step(workspace, run, job):
            yield run
    except (Exception, KeyboardInterrupt):
        with suppress(ChronicleError):
            finish(workspace, run)
        raise
    if (
        job == "maintenance"
        or runs.changed_anything(workspace.database, run)
        or any(each.job == job for each in failed([each for each in latest(workspace) if each.id != run]))
    ):
        finish(workspace, run)
    else:
        runs.forget(workspace.database, run)


def latest(workspace: Workspace) -> list[Run]:
    """Newest first."""
    return [as_it_stands(workspace, each) for each in runs.latest(workspace.database, RUNS_SHOWN)]


def as_it_stands(workspace: Workspace, record: Run) -> Run:
    """A command that was killed could not note it, but a night's lease has lapsed."""
    is_open = record.id.startswith(COMMAND) and (record.job, record.state) == ("night", "running")
    is_killed = is_open and not progress.any_held(workspace.database, NIGHT + record.id)
    return replace(record, state="failed") if is_killed else record


def failed(records: Sequence[Run]) -> list[Run]:
    """Of each job that runs unattended, the last failure that no later run has made good."""

    def ended(run: Run) -> str:
        return run.finished or run.started

    def makes_good(run: Run, failure: Run) -> bool:
        falls_short = run.period and failure.period and run.period.last < failure.period.last
        is_later = run.job == failure.job and ended(run) > ended(failure)
        return run.state == "succeeded" and is_later and not falls_short

    failures = (each for each in records if each.state == "failed" and each.job in UNATTENDED)
    standing = (each for each in failures if not any(makes_good(run, each) for run in records))
    return list({each.job: each for each in sorted(standing, key=ended)}.values())


def changes(workspace: Workspace, run: str) -> Iterator[NewEdition]:
    for name, year, number in sorted(runs.read_events(workspace.database, run, "edition")):
        if number not in (versions := editions.numbered(workspace.database, name, year)):
            continue  # It has been renamed since.
        edition = read_edition(workspace.objects, versions[number])
        before = read_edition(workspace.objects, versions[number - 1]).entries if number > 1 else ()
        old, new = ({entry.id: _line(entry) for entry in each} for each in (before, edition.entries))
        yield NewEdition(
            name,
            year,
            number,
            edition.as_of,
            len(new),
            added=[line for entry, line in new.items() if entry not in old],
            removed=[line for entry, line in old.items() if entry not in new],
            reworded=[line for entry, line in new.items() if old.get(entry, line) != line],
        )


def _write_report(workspace: Workspace, run: str, written: RunReport) -> None:
    runs.write_report(workspace.database, run, to_plain(written))


def _findings(workspace: Workspace, record: Run) -> Findings:
    database, done = workspace.database, partial(runs.read_events, workspace.database, record.id)
    days = [date.fromisoformat(day) for month in done("days") for day in month]
    unusable: Counter[tuple[str, str]] = Counter()
    for origin, reason, count in done("unusable"):
        unusable[origin, reason] += count
    return Findings(
        census.census_by_source(database, days, done("articles")),
        [(*key, count) for key, count in sorted(unusable.items())],
        checks.on(database, done("check")),
        list(_label_counts(workspace, done("check"))),
        next(iter(done("trace")), []),
        list(changes(workspace, record.id)),
        [from_plain(Usage, each) for each in done("usage")],
        language_counts(sum((Counter(census.languages(database, e)) for e in stretches(days)), Counter())),
    )


def _line(entry: Entry) -> str:
    return f"{entry.date}: {entry.text}"


def _label_counts(workspace: Workspace, checked: Container[str]) -> Iterator[LabelCounts]:
    from chronicle.pipeline.stages.label import read_labels

    for name in (each for each in workspace.chronicles() if f"the labels of {each}" in checked):
        with suppress(ChronicleError):  # Its own step says why it has no labels.
            labels, examples = read_labels(workspace, name), workspace.reference(name).examples
            yield LabelCounts(
                name, len(examples), labels.examples_found, len(labels.positives), labels.negatives
            )
