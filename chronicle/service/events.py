"""The events that questions are put to: a workspace's or a file's. Slow models are trained on first use."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache, cached_property, partial
from hashlib import file_digest
from pathlib import Path
from typing import Any, Self, TypeVar

from chronicle.core.arrays import packed, unpacked
from chronicle.core.errors import InputError, WorkspaceError
from chronicle.core.method_settings import TextSettings
from chronicle.core.records import Citation, SetAside
from chronicle.core.settings import InputSettings
from chronicle.core.text import one_line, paragraphs
from chronicle.core.text.tokens import Lemmatizer
from chronicle.inputs.formats import DATE_COLUMNS, Columns, Note, Record, UnusableRecordError
from chronicle.inputs.formats.dates import FileDates, parse_day
from chronicle.inputs.formats.files import read_lines, text_encoding
from chronicle.inputs.formats.json_files import parse_json_lines
from chronicle.inputs.news import ARTICLE_COLUMNS
from chronicle.method.embeddings import EventMethod, EventQuestion, Similarity, TimeMethod, similar
from chronicle.method.embeddings.focus import Focus, focus_time
from chronicle.method.embeddings.index import VERSION, EventIndex, EventText, EventTexts, Hit, analyse
from chronicle.method.embeddings.setty import installed_model, node_vectors
from chronicle.method.embeddings.setty.node_vectors import EventGraph, NodeVectors
from chronicle.method.embeddings.setty.time_vectors import TimeVectors
from chronicle.method.embeddings.similar import Compared, precedents, same_story
from chronicle.method.embeddings.words import WordVectors
from chronicle.method.reader.network import network
from chronicle.method.stories.vocabulary import Tally, Vocabulary
from chronicle.pipeline.workspace import Workspace
from chronicle.store.caches import cached

log = logging.getLogger(__name__)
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

Announcer = Callable[[str], None]
Arrays = dict[str, Any]
Keeper = Callable[[str, Callable[[], Arrays]], Arrays]
"""Gives the arrays that are kept under a name, and makes them only if there are none for these events."""
Model = TypeVar("Model", TimeVectors, NodeVectors)


@dataclass
class Catalogue:
    index: EventIndex
    keep: Keeper
    announce: Announcer
    """Told before each long wait."""
    seed: int = 0
    text: TextSettings = field(default_factory=TextSettings)
    cite: Callable[[Sequence[int]], list[Citation]] | None = None
    """In a workspace, the articles behind some reports."""
    successor: Callable[[str], str] = str
    has_reader: bool = True
    _models: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of_file(cls, path: Path, announce: Announcer = log.info) -> Self:
        if not path.is_file():
            raise InputError(f"{path} is not a file. Give --events a JSON Lines file of events.")
        with path.open("rb") as file:
            digest = file_digest(file, "sha256").hexdigest()[:24]

        def keep(name: str, make: Callable[[], Arrays]) -> Arrays:
            return cached(f"{VERSION}-{digest}-{name}", make)

        analysed = cache(partial(_analyse, path, announce))
        reports = keep("reports", lambda: analysed()["reports"])
        vocabulary = Vocabulary(
            Tally.from_arrays(keep("tally", lambda: analysed()["tally"])),
            WordVectors.from_arrays(keep("vectors", lambda: analysed()["vectors"])),
        )
        for warning in unpacked(reports["warnings"]):
            log.warning("Some lines of %s cannot be used: %s.", path, warning)
        index = EventIndex(EventTexts.from_arrays(reports), vocabulary, Lemmatizer(TextSettings()))
        return cls(index, keep, announce)

    @classmethod
    def of_workspace(cls, workspace: Workspace, announce: Announcer = log.info) -> Self:
        from chronicle.pipeline.stages import events  # A question about a file need not load numba.

        files = events.index_files(workspace)
        if not (files and len((index := events.read_index(workspace, files)).reports)):
            raise WorkspaceError(
                f"{workspace.root} has no events yet. Run `chronicle update` or `chronicle backfill` first, "
                "or name a list of events with --events."
            )
        return cls(
            index,
            partial(events.trained, workspace, files),
            announce,
            workspace.settings.seed,
            workspace.settings.text,
            partial(events.cite, workspace.database, index.reports),
            partial(events.successor, workspace.database),
            workspace.settings.ranking.method != "paper",
        )

    def find(self, event: str) -> str | None:
        """The id that an event is listed under, which in a workspace may have changed in a merge."""
        return next((each for each in (event, self.successor(event)) if each in self.index.rows_of), None)

    def when(self, text: str, method: TimeMethod, top: int) -> list[Focus]:
        if method == TimeMethod.DEFAULT:
            return focus_time(self.index, text, top)
        vectors = self._model("time", TimeVectors, lambda: TimeVectors.train(self.index, self.seed))
        return vectors.focus_time(self.index, text, method, top, self.recogniser)

    def similar(self, event_or_text: str, kind: Similarity, method: EventMethod, top: int) -> list[Hit]:
        if method != EventMethod.DEFAULT:
            return self.node_vectors(method).similar(self.index, event_or_text, top)
        if event_or_text in self.index.rows_of:
            subject = Compared.of_events(self.index, [event_or_text])
        else:
            subject = Compared.of_text(self.index, event_or_text)
        return (same_story if kind == Similarity.STORY else precedents)(self.index, subject, top)

    def link(
        self, title: str, text: str, day: date | None, method: EventMethod, top: int
    ) -> tuple[list[Hit], bool]:
        """The candidates, and whether the first of them fits."""
        if method == EventMethod.DEFAULT:
            hits, least = similar.link(self.index, title, text, day, max(top, similar.REREAD)), similar.MATCH
            if self.has_reader and len(hits) > 1:
                hits = similar.by_meaning(hits, f"{title}. {text}", self.index, network())
        else:
            hits = self.node_vectors(method).link(self.index, title, text, day, top)
            least = node_vectors.MATCH
        return hits[:top], bool(hits) and hits[0].score >= least

    @cached_property
    def recogniser(self) -> str | None:
        return self.text.pipeline or installed_model(self.index.vocabulary.main_language)

    @cached_property
    def graph(self) -> EventGraph:
        return EventGraph.build(self.index, self.recogniser)

    def node_vectors(self, method: EventMethod) -> NodeVectors:
        is_biased = method == EventMethod.EVENT_CENTRIC
        return self._model(method, NodeVectors, lambda: NodeVectors.train(self.graph, is_biased, self.seed))

    def _model(self, label: str, kind: type[Model], train: Callable[[], Model]) -> Model:
        def announced() -> Arrays:
            self.announce(f"Training the {label} vectors, once for these events. This may take minutes")
            return train().to_arrays()

        if label not in self._models:
            recogniser = Path(self.recogniser or "").name if kind is NodeVectors else ""
            self._models[label] = kind.from_arrays(self.keep(f"{label}{recogniser}", announced))
        model: Model = self._models[label]
        return model


class _QuestionColumns(Columns):
    @property
    def needed(self) -> str:
        return " or ".join(f'"{field}"' for field in self.content)


def read_events(path: Path) -> tuple[list[EventText], list[SetAside]]:
    """Lines that share an id are reports of one event. One without an id takes its line number."""
    records, dates = _read(path, EVENT_COLUMNS)
    items = [_report(record, dates) if isinstance(record, Record) else record for record in records]
    reports = [item for item in items if isinstance(item, EventText)]
    set_aside = [item for item in items if isinstance(item, SetAside)]
    if not reports:
        cause = "".join(f" (line {first.row}, {first.reason})" for first in set_aside[:1])
        raise InputError(
            f"{path} has no usable event{cause}. Write one on each line, as in "
            '{"id": "e1", "date": "2024-03-15", "text": "A ferry sinks."}'
        )
    return reports, set_aside


def read_questions(path: Path, needed: tuple[str, ...], dated: bool = False) -> list[EventQuestion]:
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
            questions.append(EventQuestion(_string(record, "id") or str(record.row), text, title, day))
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


def _analyse(path: Path, announce: Announcer) -> dict[str, Arrays]:
    """The warning about unusable lines is kept too, to be repeated whenever the list is used."""
    reports, faults = read_events(path)
    announce(f"Indexing {len(reports):,} events, once for this file")
    texts, tally, vectors = analyse(reports, Lemmatizer(TextSettings()))
    warnings = [f"{len(faults):,} left out, such as line {first.row}: {first.reason}" for first in faults[:1]]
    return {
        "reports": texts.to_arrays() | {"warnings": packed(warnings)},
        "tally": tally.to_arrays(),
        "vectors": vectors.to_arrays(),
    }


def _read(path: Path, columns: Columns) -> tuple[list[Record | SetAside], FileDates]:
    records = [
        item for item in parse_json_lines(path, columns, InputSettings()) if not isinstance(item, Note)
    ]
    return records, FileDates(path, lambda: records, InputSettings())


def _day(record: Record, dates: FileDates) -> date:
    return parse_day(*dates.read(record), None)


def _report(record: Record, dates: FileDates) -> EventText | SetAside:
    try:
        if not (text := _string(record, "text")):
            raise UnusableRecordError("no text")
        listed = record.fields.get("entities") or []
        names = listed.split(";") if isinstance(listed, str) else listed
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise UnusableRecordError('"entities" is not a list of names')
        entities = tuple(filter(None, map(one_line, names)))
        event = _string(record, "id") or str(record.row)
        return EventText(event, _day(record, dates), text, _string(record, "category"), entities)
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
