"""Lists of events, and batches of questions about them, as JSON Lines."""

from datetime import date
from pathlib import Path

from chronicle.embeddings.questions import Question
from chronicle.embeddings.reports import Report
from chronicle.errors import InputError
from chronicle.formats import InputSettings
from chronicle.formats.columns import DATE_COLUMNS, Columns
from chronicle.formats.dates import parse_day
from chronicle.formats.file_dates import FileDates
from chronicle.formats.json_objects import parse_json_lines
from chronicle.formats.lines import read_lines, text_encoding
from chronicle.formats.records import Note, Record, UnusableRecordError
from chronicle.formats.text import one_line, paragraphs
from chronicle.records import SetAside
from chronicle.sources.articles import ARTICLE_COLUMNS

EVENT_COLUMNS = Columns(
    names={
        "id": ("id", "event_id"),
        "date": DATE_COLUMNS["date"],
        "text": ("text", "description", "summary", "title", "headline"),
        "category": ("category",),
        "entities": ("entities",),
    },
    content=("text",),
)


class _QuestionColumns(Columns):
    @property
    def needed(self) -> str:
        return " or ".join(f'"{field}"' for field in self.content)


def read_events(path: Path) -> tuple[list[Report], list[SetAside]]:
    """Lines that share an id are reports of one event. One without an id takes its line number."""
    records, dates = _read(path, EVENT_COLUMNS)
    items = [_report(record, dates) if isinstance(record, Record) else record for record in records]
    reports = [item for item in items if isinstance(item, Report)]
    set_aside = [item for item in items if isinstance(item, SetAside)]
    if not reports:
        cause = "".join(f" (line {first.row}, {first.reason})" for first in set_aside[:1])
        raise InputError(
            f"{path} has no usable event{cause}. Write one on each line, as in "
            '{"id": "e1", "date": "2024-03-15", "text": "A ferry sinks."}'
        )
    return reports, set_aside


def read_questions(path: Path, needed: tuple[str, ...], dated: bool = False) -> list[Question]:
    """Each line must have one of the `needed` fields. Any fault is an error, as answers go by line."""
    columns = _QuestionColumns(ARTICLE_COLUMNS.names, needed, dates=((),))
    records, dates = _read(path, columns)
    questions = []
    for record in records:
        try:
            if isinstance(record, SetAside):
                raise UnusableRecordError(record.reason)
            if not columns.suffice(record.fields):
                raise UnusableRecordError(f"no {columns.needed}")
            day = _day(record, dates) if dated and record.fields.get("date") else None
            text, title = _string(record, "text"), _string(record, "title")
            questions.append(Question(_string(record, "id") or str(record.row), text, title, day))
        except UnusableRecordError as fault:
            raise InputError(f"{path}, line {record.row}: {fault}. Correct or remove that line.") from None
    return questions


def read_article(path: Path) -> tuple[str, str]:
    """A text file's first line, which is taken as its title, and the rest."""
    lines = read_lines(path, text_encoding(path, InputSettings())[0])
    title, _, text = paragraphs("".join(line for _, line in lines)).partition("\n")
    if title.startswith(("{", "<", "%PDF")):
        raise InputError(
            f"{path} is not plain text. Save the article as text, or give JSON Lines with --batch."
        )
    return title, text


def _read(path: Path, columns: Columns) -> tuple[list[Record | SetAside], FileDates]:
    records = [
        item for item in parse_json_lines(path, columns, InputSettings()) if not isinstance(item, Note)
    ]
    return records, FileDates(path, lambda: records, InputSettings())


def _day(record: Record, dates: FileDates) -> date:
    return parse_day(*dates.read(record), None)


def _report(record: Record, dates: FileDates) -> Report | SetAside:
    try:
        if not (text := _string(record, "text")):
            raise UnusableRecordError("no text")
        listed = record.fields.get("entities") or []
        names = listed.split(";") if isinstance(listed, str) else listed
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise UnusableRecordError('"entities" is not a list of names')
        entities = tuple(filter(None, map(one_line, names)))
        event = _string(record, "id") or str(record.row)
        return Report(event, _day(record, dates), text, _string(record, "category"), entities)
    except UnusableRecordError as fault:
        return record.set_aside(fault)


def _string(record: Record, field: str) -> str:
    match value := record.fields.get(field):
        case None:
            return ""
        case str():
            return one_line(value)
        case int() | float():
            return str(value).removesuffix(".0").removeprefix("nan")
        case list() if all(isinstance(part, str) for part in value):
            return one_line(" ".join(value))
        case _:
            raise UnusableRecordError(f'"{field}" is not a string')
