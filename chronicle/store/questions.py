"""The questions that a language model was asked, and its answers. Both are kept as text."""

from collections.abc import Callable, Collection, Sequence
from datetime import date
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, func, select

from chronicle.core.records import Period
from chronicle.store.database import Database, in_parts, upsert
from chronicle.store.tables import questions

c = questions.c
_ROWS = select(c.id, c.brief, c.day, c.question, c.model, c.answer)


class QuestionRow(NamedTuple):
    id: str
    brief: str
    day: date
    question: str
    model: str = ""
    answer: str | None = None


def answered(database: Database, brief: str, period: Period) -> list[QuestionRow]:
    """The latest first."""
    query = _ROWS.where(_within(brief, period), c.answer.is_not(None)).order_by(c.number.desc())
    return list(map(QuestionRow._make, database.rows(query)))


def version(database: Database, brief: str, period: Period) -> tuple[int, int]:
    """It changes with the answers. It begins with how many they are."""
    query = select(func.count(c.number), func.max(c.number)).where(_within(brief, period))
    [(count, latest)] = database.rows(query)
    return count, latest or 0


def with_ids(database: Database, ids: Collection[str]) -> list[QuestionRow]:
    return [
        QuestionRow._make(row) for part in in_parts(ids) for row in database.rows(_ROWS.where(c.id.in_(part)))
    ]


def write(connection: Connection, rows: Sequence[QuestionRow]) -> None:
    """Answers are numbered as they come."""
    last = connection.scalar(select(func.max(c.number))) or 0
    numbered = [
        row._asdict() | {"number": number if row.answer else None}
        for number, row in enumerate(rows, last + 1)
    ]
    upsert(connection, questions, numbered)


def remove(database: Database, is_unwanted: Callable[[str], bool]) -> None:
    """`is_unwanted` gets each question."""
    with database.transaction() as connection:
        gone = [name for name, text in connection.execute(select(c.id, c.question)) if is_unwanted(text)]
        for part in in_parts(gone):
            connection.execute(delete(questions).where(c.id.in_(part)))


def _within(brief: str, period: Period) -> ColumnElement[bool]:
    return (c.brief == brief) & c.day.between(period.first, period.last)
