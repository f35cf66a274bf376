"""What a language model was asked, what it answered, and what that cost."""

from collections.abc import Callable, Collection, Iterable, Sequence

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, delete, func, select

from chronicle.core.records import Citation, Period
from chronicle.method.subediting import Answer, Exchange, Question
from chronicle.store import takedowns
from chronicle.store.database import Database, in_parts, upsert
from chronicle.store.tables import questions

_QUESTION = TypeAdapter(Question)
c = questions.c


def exchanges(database: Database, brief: str, period: Period) -> list[Exchange]:
    """The latest first."""
    query = select(c.question, c.answer, c.model).where(_within(brief, period), c.answer.is_not(None))
    return [
        Exchange(_QUESTION.validate_json(question), Answer.model_validate_json(answer), model)
        for question, answer, model in database.rows(query.order_by(c.number.desc()))
    ]


def version(database: Database, brief: str, period: Period) -> tuple[int, int]:
    """It changes with the answers. It begins with how many they are."""
    count, latest = database.rows(
        select(func.count(c.number), func.max(c.number)).where(_within(brief, period))
    )[0]
    return count, latest or 0


def by_id(database: Database, ids: Collection[str]) -> dict[str, tuple[Question, bool]]:
    """Each with whether it is answered."""
    query = select(c.id, c.question, c.number)
    rows = (row for part in in_parts(ids) for row in database.rows(query.where(c.id.in_(part))))
    found = {name: (_QUESTION.validate_json(question), number is not None) for name, question, number in rows}
    for name, (question, _) in found.items():
        vars(question)["id"] = (
            name  # It was sent under this one, whatever fields its facts have gained since.
        )
    return found


def add_unanswered(database: Database, asked: Sequence[Question]) -> None:
    """One that another model has answered is open again."""
    with database.transaction() as connection:
        marks = takedowns.marks_in(connection)
        rows = [_row(each) for each in asked if not any(map(marks.covers, each.cited))]
        upsert(connection, questions, rows)


def add(database: Database, answered: Iterable[Exchange]) -> None:
    """An article may have been forgotten while the model was reading it."""
    with database.transaction() as connection:
        marks = takedowns.marks_in(connection)
        rows = [
            _row(each.question)
            | {"answer": each.answer.model_dump_json(), "model": each.model, "number": number}
            for number, each in enumerate(answered, _last(connection) + 1)
            if not any(map(marks.covers, each.question.cited))
        ]
        upsert(connection, questions, rows)


def forget(database: Database, is_forgotten: Callable[[Citation | str], bool]) -> None:
    def holds(question: Question) -> bool:
        edited = (each.text for each in (*question.wanted, *question.unwanted))
        return any(map(is_forgotten, question.cited)) or any(map(is_forgotten, edited))

    with database.transaction() as connection:
        rows = connection.execute(select(c.id, c.question))
        gone = [name for name, each in rows if holds(_QUESTION.validate_json(each))]
        for part in in_parts(gone):
            connection.execute(delete(questions).where(c.id.in_(part)))


def _last(connection: Connection) -> int:
    return connection.scalar(select(func.max(c.number))) or 0


def _within(brief: str, period: Period) -> ColumnElement[bool]:
    return (c.brief == brief) & c.day.between(period.first, period.last)


def _row(question: Question) -> dict[str, object]:
    return {
        "id": question.id,
        "brief": question.brief,
        "day": question.lines[0].date,
        "question": _QUESTION.dump_json(question).decode(),
        "model": "",
        "answer": None,
        "number": None,
    }
