"""Ask a language model about the stories that it has not judged. Ranking then finds its answers stored."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from uuid import uuid4

from chronicle.core.fingerprints import fingerprint
from chronicle.core.records import Period
from chronicle.method.subediting import Exchange, Question, Usage
from chronicle.method.subediting.grounding import Grounding
from chronicle.pipeline import questions
from chronicle.pipeline.checks.gates import check_answers
from chronicle.pipeline.stages import answers, closed_years, label, rank, train
from chronicle.pipeline.stages.pools import periods_of, read_for, read_pool
from chronicle.pipeline.stages.stories import Manifest, update_stories
from chronicle.pipeline.workspace import Workspace
from chronicle.store import editions, progress
from chronicle.store.progress import lease

STAGE = "subedit"


@dataclass(frozen=True)
class Unanswered:
    """Of one year of a chronicle."""

    questions: list[Question]
    """The most pressing first."""
    grounding: Grounding | None


def subedit(workspace: Workspace, name: str) -> None:
    """No lease is held while the model is waited for."""
    if not (endpoint := workspace.endpoint):
        return
    from chronicle.pipeline.language_model import (
        Asker,
        Service,  # Slow to import.
    )

    settings, brief, usage = workspace.settings.subeditor, answers.brief(workspace, name), Usage(name)
    with closing(Service(endpoint, settings.timeout_seconds)) as service:
        asker = Asker(service.complete, endpoint.name, settings, share(workspace), usage)
        try:
            for year in unanswered(workspace, name, endpoint.name):
                for question, answer in asker.ask(brief, year.questions):
                    exchange = Exchange(question, answer, endpoint.name)
                    questions.add(workspace.database, [exchange])
                    if year.grounding and answer.belongs and answer.text:
                        usage.rejected_lines += bool(year.grounding.fault(answer.text, exchange.sources))
        finally:
            if usage != Usage(name):
                workspace.note("usage", usage, f"{name} {uuid4().hex}")
    check_answers(workspace, usage)


def share(workspace: Workspace) -> int:
    """One chronicle's part of a run's budget. It is fixed, as their tasks may run on different machines."""
    return workspace.settings.subeditor.budget // len(workspace.chronicles())


def unanswered(
    workspace: Workspace, name: str, model: str = "", exported: Sequence[Question] = ()
) -> Iterator[Unanswered]:
    """For each year that would be published, the latest first."""
    database = workspace.database
    if workspace.settings.ranking.method == "paper":
        return
    left_alone = {*closed_years.kept(workspace, name), *editions.held(database, name)}
    for year, period in reversed(periods_of(workspace, name).items()):
        if year not in left_alone:
            with lease(database, rank.lease_name(name)):
                found = _unanswered(workspace, name, period, model, exported)
            if found:
                yield found


def _unanswered(
    workspace: Workspace, name: str, period: Period, model: str, exported: Sequence[Question]
) -> Unanswered | None:
    database, head = workspace.database, editions.draft_head(name, period.first.year)
    label.label(workspace, name)
    manifest = workspace.objects.record(update_stories(workspace), Manifest)
    ranker = train.ranker(workspace, name, manifest)
    inputs = fingerprint(rank.draft_inputs(workspace, name, manifest, period), model)
    if progress.done(database, STAGE).get(head) == inputs:
        return None
    if not (filtered := read_pool(workspace, manifest, read_for(workspace, name, period), name)):
        return None
    top, edited = rank.top_of(workspace, name), rank.feedback(workspace, name)
    candidates = ranker.candidates(filtered, period, top, edited, workspace.settings)
    room = ranker.room(top, filtered.pool.days_in(period))
    matching = answers.match(workspace, name, candidates, filtered, period, room, edited, exported)
    places = {at: place for place, at in enumerate(matching.questions) if matching.is_open(at, model)}
    if not places:
        with database.transaction() as connection:
            progress.record(connection, STAGE, {head: inputs})
        return None
    # A fault shows most at the top, and an answer changes most at the cut.
    order = sorted(places, key=lambda at: min(places[at], 2 * abs(places[at] - room)))
    return Unanswered(
        [matching.questions[at] for at in order], answers.grounding(workspace, name, filtered.pool)
    )
