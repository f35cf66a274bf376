"""A language model's work by way of files: its requests out, and its answers in."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from chronicle.core.errors import WorkspaceError
from chronicle.method.subediting import Answer, Brief, Exchange, Question, prompts, said
from chronicle.pipeline import questions, run
from chronicle.pipeline.stages import answers, subedit
from chronicle.pipeline.stages.embed import embed
from chronicle.pipeline.workspace import Workspace
from chronicle.store.progress import requested

UNNAMED = "unnamed"


@dataclass(frozen=True)
class Estimate:
    requests: int
    tokens: int
    """With their answers."""


@dataclass(frozen=True)
class Imported:
    """How many of a file's lines were of each kind."""

    answered: int = 0
    failed: int = 0
    """An error, a refusal or nonsense."""
    stale: int = 0
    """The story or the chronicle has changed since the export."""
    repeated: int = 0
    unknown: int = 0


def estimate(workspace: Workspace) -> Estimate:
    """What the next run would ask of the stories as they stand, within its budget."""
    if not (endpoint := workspace.endpoint) or not requested(workspace.database):
        return Estimate(0, 0)
    sizes: list[int] = []
    for name in workspace.chronicles():
        brief, left = answers.brief(workspace, name), subedit.share(workspace)
        for year in subedit.unanswered(workspace, name, endpoint.name):
            for size in (prompts.estimated_tokens(brief, each) for each in year.questions):
                if size <= left:
                    sizes.append(size)
                    left -= size
    return Estimate(len(sizes), sum(sizes))


def export(workspace: Workspace, path: Path) -> Estimate:
    """The budget does not apply: whoever sends the file has seen its size."""
    settings = workspace.settings.subeditor
    asked = {each.id: (brief, each) for brief, each in _unanswered(workspace, settings.model)}
    questions.add_unanswered(workspace.database, [each for _, each in asked.values()])
    with path.open("w", encoding="utf-8") as file:
        for name, (brief, each) in asked.items():
            body = prompts.body(brief, each, settings.model or UNNAMED, settings.answer_tokens)
            file.write(prompts.request(name, body))
    return Estimate(len(asked), sum(prompts.estimated_tokens(*each) for each in asked.values()))


def import_results(workspace: Workspace, path: Path) -> Imported:
    results = questions.read_results(path)
    known = questions.by_id(workspace.database, {each.custom_id for each in results if each})
    exported = [question for question, is_answered in known.values() if not is_answered]
    now: dict[tuple[int, str], list[Question]] = {}
    for _, each in _unanswered(workspace, workspace.settings.subeditor.model, exported):
        now.setdefault(said(each.lines[0]), []).append(each)

    counts, found = Counter[str](), dict[str, Exchange]()
    for result in results:
        question, is_answered = known.get(result.custom_id if result else "", (None, False))
        if not result or not question:
            counts["unknown" if result else "failed"] += 1
        elif is_answered or result.custom_id in found:
            counts["repeated"] += 1
        elif not any(question.holds_for(each) for line in question.lines for each in now.get(said(line), ())):
            counts["stale"] += 1
        elif isinstance(answer := prompts.read_reply(result.completion, question).outcome, Answer):
            found[result.custom_id] = Exchange(question, answer)
        else:
            counts["failed"] += 1
    questions.add(workspace.database, found.values())
    run.write_chronicles(workspace)
    return Imported(len(found), **counts)


def _unanswered(
    workspace: Workspace, model: str, exported: Sequence[Question] = ()
) -> Iterator[tuple[Brief, Question]]:
    settings = workspace.settings
    if settings.subeditor.mode == "off":
        raise WorkspaceError('The language model is off. Set mode = "choose" or "write" under [subeditor].')
    if settings.ranking.method == "paper":
        raise WorkspaceError(
            'A language model needs the default ranker. Set method = "default" under [ranking].'
        )
    if not requested(workspace.database):
        raise WorkspaceError(
            "There are no stories yet. Run `chronicle update` or `chronicle backfill` first."
        )
    embed(workspace)
    for name in workspace.track(workspace.chronicles(), "Finding the open questions"):
        brief = answers.brief(workspace, name)
        own = [each for each in exported if each.brief == brief.id]
        yield from (
            (brief, each)
            for year in subedit.unanswered(workspace, name, model, own)
            for each in year.questions
        )
