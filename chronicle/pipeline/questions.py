"""Keep a language model's questions and answers, and read the answers that come back in a batch's file."""

import json
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from chronicle.core.codecs import decode, encode
from chronicle.core.errors import InputError
from chronicle.core.records import Period
from chronicle.inputs.formats.files import json_encoding, read_lines, unreadable
from chronicle.method.editing.removal import IsForgotten
from chronicle.method.subediting import Answer, Exchange, Question
from chronicle.method.subediting.prompts import BatchResult
from chronicle.store import questions, takedowns
from chronicle.store.database import Database
from chronicle.store.questions import QuestionRow
from chronicle.store.questions import version as version


def exchanges(database: Database, brief: str, period: Period) -> list[Exchange]:
    """The latest first."""
    return [
        Exchange(_question(row), decode(Answer, str(row.answer)), row.model)
        for row in questions.answered(database, brief, period)
    ]


def by_id(database: Database, ids: Collection[str]) -> dict[str, tuple[Question, bool]]:
    """Each with whether it is answered."""
    return {row.id: (_question(row), bool(row.answer)) for row in questions.with_ids(database, ids)}


def add_unanswered(database: Database, asked: Iterable[Question]) -> None:
    """One that another model has answered is open again."""
    _write(database, [(each, "", None) for each in asked])


def add(database: Database, answered: Iterable[Exchange]) -> None:
    _write(database, [(each.question, each.model, encode(each.answer).decode()) for each in answered])


def forget(database: Database, is_forgotten: IsForgotten) -> None:
    def has_forgotten_words(text: str) -> bool:
        question = decode(Question, text)
        edited = (each.text for each in (*question.wanted, *question.unwanted))
        return any(map(is_forgotten, question.cited)) or any(map(is_forgotten, edited))

    questions.remove(database, has_forgotten_words)


def read_results(path: Path) -> list[BatchResult | None]:
    """None for a line that is no result, such as the last of a download that broke off."""
    try:
        found = list(_results(path))
    except OSError as error:
        raise unreadable(path, error) from error
    if any(each and each.method for each in found):
        raise InputError(f"{path} holds requests. Import the file of results that the service makes of them.")
    if not any(found):
        raise InputError(
            f"{path} has no results of a batch. Each line must be JSON, with `custom_id` and `response`."
        )
    return found


def _question(row: QuestionRow) -> Question:
    question = decode(Question, row.question)
    vars(question)["id"] = row.id  # An answer repeats the id that was sent, so it is not worked out again.
    return question


def _write(database: Database, asked: Iterable[tuple[Question, str, str | None]]) -> None:
    """An article may have been forgotten while the model was reading it."""
    with database.transaction() as connection:
        marks = takedowns.marks_in(connection)
        rows = [
            QuestionRow(each.id, each.brief, each.lines[0].date, encode(each).decode(), model, answer)
            for each, model, answer in asked
            if not any(map(marks.covers, each.cited))
        ]
        questions.write(connection, rows)


def _results(path: Path) -> Iterator[BatchResult | None]:
    for _, line in read_lines(path, json_encoding(path)):
        if line.strip():
            try:
                yield BatchResult.model_validate(json.loads(line))
            except (ValueError, RecursionError):
                yield None
