"""Match a ranking's stories with what a language model has answered. Nothing is asked here."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from chronicle.core.records import Period
from chronicle.core.text.languages import ENGLISH, language_of_lines
from chronicle.method.ranking import Candidate, Feedback
from chronicle.method.ranking.pool import FilteredPool, Pool
from chronicle.method.subediting import Brief, Exchange, Question, revising
from chronicle.method.subediting.grounding import Grounding
from chronicle.pipeline import questions
from chronicle.pipeline.stages.pools import surroundings
from chronicle.pipeline.workspace import Workspace


def brief(workspace: Workspace, name: str) -> Brief:
    return Brief.of(workspace.reference(name), workspace.settings.chronicle(name).guidance)


def inputs(workspace: Workspace, name: str, period: Period) -> tuple[object, ...] | None:
    """What the model has to do with a year's draft. None if nothing: it is neither set, nor has answered."""
    settings = workspace.settings
    if settings.subeditor.mode == "off" or settings.ranking.method == "paper":
        return None
    asked = brief(workspace, name).id
    count, latest = questions.version(workspace.database, asked, surroundings(workspace, period))
    return (asked, settings.subeditor.mode, count, latest) if count or workspace.endpoint else None


@dataclass(frozen=True)
class Matching:
    """Mappings are by a story's place among the candidates."""

    questions: dict[int, Question] = field(default_factory=dict)
    """On the likeliest stories, as they are now."""
    answers: dict[int, list[Exchange]] = field(default_factory=dict)
    """Those that still hold, the latest first."""

    def is_open(self, at: int, model: str) -> bool:
        """An answer that came in a batch counts as any model's."""
        own = (each for each in self.answers.get(at, ()) if not model or each.model in ("", model))
        return not any(each.question.covers(self.questions[at]) for each in own)

    @property
    def best(self) -> dict[int, Exchange]:
        return {
            at: max(own, key=lambda each: each.question.covers(self.questions[at]))
            for at, own in self.answers.items()
        }


def match(
    workspace: Workspace,
    name: str,
    candidates: Sequence[Candidate],
    filtered: FilteredPool,
    period: Period,
    room: int,
    edited: Feedback,
    exported: Sequence[Question] = (),
) -> Matching:
    asked = brief(workspace, name)
    earlier = questions.exchanges(workspace.database, asked.id, surroundings(workspace, period))
    subjects = np.array([each.question.subject for each in earlier], np.int64)
    known = {*subjects.tolist(), *(each.subject for each in exported)}
    places = revising.shortlisted(candidates, filtered.pool, period, room, known)
    language = written_in(workspace, name)
    drawn = revising.questions([candidates[at] for at in places], filtered, asked, edited, language)
    found = Matching(dict(zip(places, drawn, strict=True)))
    for at, now in found.questions.items():
        own = compress(earlier, np.isin(subjects, filtered.pool.reports["key"][candidates[at].reports]))
        if holding := [e for e in own if e.question.holds_for(now) and revising.is_intact(e, filtered)]:
            found.answers[at] = holding
    return found


def written_in(workspace: Workspace, name: str) -> str:
    """The chronicle's preferred language, if the model writes its lines."""
    settings, reference = workspace.settings, workspace.reference(name)
    if settings.subeditor.mode != "write":
        return ""
    lines = reference.query.lines if reference.query else [each.text for each in reference.examples]
    return settings.chronicle(name).language or language_of_lines(lines, settings.text.language or ENGLISH)


def grounding(workspace: Workspace, name: str, pool: Pool) -> Grounding | None:
    language = written_in(workspace, name)
    return Grounding(pool.lemmas_of, pool.vocabulary.is_common, pool.reader, language) if language else None
