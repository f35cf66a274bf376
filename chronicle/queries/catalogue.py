"""The events that questions are put to: a workspace's or a file's. Slow models are trained on first use."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from hashlib import file_digest
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from chronicle.embeddings import linking
from chronicle.embeddings.focus import Focus, focus_time
from chronicle.embeddings.index import EventIndex, Hit
from chronicle.embeddings.lexicon import Lexicon
from chronicle.embeddings.questions import EventMethod, Likeness, TimeMethod
from chronicle.embeddings.reports import Reports
from chronicle.embeddings.setty import node_vectors
from chronicle.embeddings.setty.entities import installed_model
from chronicle.embeddings.setty.graph import EventGraph
from chronicle.embeddings.setty.node_vectors import NodeVectors
from chronicle.embeddings.setty.time_vectors import TimeVectors
from chronicle.embeddings.similar import Subject, precedents, same_story
from chronicle.embeddings.stems import Stemmer
from chronicle.errors import InputError, WorkspaceError
from chronicle.records import Citation
from chronicle.store.cache import Model, cached

if TYPE_CHECKING:
    from chronicle.workspace import Workspace

log = logging.getLogger(__name__)
CACHE_FORMAT = 2
"""Raise it with any change to what is cached, or to how it is trained."""
Announcer = Callable[[str], None]


@dataclass(frozen=True)
class _EventList(Reports):
    warning: str = ""
    """About the lines that were set aside. It is repeated whenever the list is used."""


@dataclass
class Catalogue:
    index: EventIndex
    name: str
    """Changes whenever the index does."""
    announce: Announcer
    """Told before each long wait."""
    seed: int = 0
    pipeline: str | None = None
    cite: Callable[[Sequence[int]], list[Citation]] | None = None
    """In a workspace, the articles behind some reports."""
    successor: Callable[[str], str] = str
    _models: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of_file(cls, path: Path, announce: Announcer = log.info) -> Self:
        if not path.is_file():
            raise InputError(f"{path} is not a file. Give --events a JSON Lines file of events.")
        with path.open("rb") as file:
            name = f"{CACHE_FORMAT}-{file_digest(file, 'sha256').hexdigest()[:24]}"

        def analyse() -> _EventList:
            from chronicle.queries.event_lists import read_events

            reports, faults = read_events(path)
            announce(f"Indexing {len(reports):,} events, once for this file")
            warning = (
                f"{len(faults):,} left out, such as line {faults[0].row}: {faults[0].reason}"
                if faults
                else ""
            )
            return _EventList(**vars(Reports.analyse(reports, Stemmer.for_language("en"))), warning=warning)

        events = cached(f"{name}-reports", _EventList, analyse)
        lexicon = cached(
            f"{name}-lexicon", Lexicon, lambda: Lexicon.train(events.texts, Stemmer.for_language("en"), 0)
        )
        if events.warning:
            log.warning("Some lines of %s cannot be used: %s.", path, events.warning)
        return cls(EventIndex(events, lexicon), name, announce)

    @classmethod
    def of_workspace(cls, workspace: "Workspace", announce: Announcer = log.info) -> Self:
        from chronicle.stages.events import open_index
        from chronicle.store import event_index

        index, version = open_index(workspace), workspace.database.head(event_index.HEAD)
        if not (version and index and len(index.reports)):
            raise WorkspaceError(
                f"{workspace.root} has no events yet. Run `chronicle update` or `chronicle backfill` first, "
                "or name a list of events with --events."
            )
        settings = workspace.settings
        return cls(
            index,
            f"{CACHE_FORMAT}-{Path(version).stem}-{settings.seed}",
            announce,
            settings.seed,
            settings.text.pipeline,
            lambda rows: event_index.cite(workspace.database, index.reports, rows),
            lambda event: event_index.successor(workspace.database, event),
        )

    def find(self, event: str) -> str | None:
        """The id that an event is listed under, which in a workspace may have changed in a merge."""
        return next((each for each in (event, self.successor(event)) if each in self.index.rows_of), None)

    def when(self, text: str, method: TimeMethod, top: int) -> list[Focus]:
        if method == TimeMethod.DEFAULT:
            return focus_time(self.index, text, top)
        vectors = self._model("time", TimeVectors, lambda: TimeVectors.train(self.index, self.seed))
        return vectors.focus_time(self.index, text, method, top, self.recogniser)

    def similar(self, event_or_text: str, kind: Likeness, method: EventMethod, top: int) -> list[Hit]:
        if method != EventMethod.DEFAULT:
            return self.node_vectors(method).similar(self.index, event_or_text, top)
        if event_or_text in self.index.rows_of:
            subject = Subject.of_events(self.index, [event_or_text])
        else:
            subject = Subject.of_text(self.index, event_or_text)
        return (same_story if kind == Likeness.STORY else precedents)(self.index, subject, top)

    def link(
        self, title: str, text: str, day: date | None, method: EventMethod, top: int
    ) -> tuple[list[Hit], bool]:
        """The candidates, and whether the first of them fits."""
        if method == EventMethod.DEFAULT:
            hits, least = linking.link(self.index, title, text, day, top), linking.MATCH
        else:
            hits, least = (
                self.node_vectors(method).link(self.index, title, text, day, top),
                node_vectors.MATCH,
            )
        return hits, bool(hits) and hits[0].score >= least

    @cached_property
    def recogniser(self) -> str | None:
        return self.pipeline or installed_model(self.index)

    @cached_property
    def graph(self) -> EventGraph:
        return EventGraph.build(self.index, self.recogniser)

    def node_vectors(self, method: EventMethod) -> NodeVectors:
        is_biased = method == EventMethod.EVENT_CENTRIC
        return self._model(method, NodeVectors, lambda: NodeVectors.train(self.graph, is_biased, self.seed))

    def _model(self, label: str, kind: type[Model], train: Callable[[], Model]) -> Model:
        def announced() -> Model:
            self.announce(f"Training the {label} vectors, once for these events. This may take minutes")
            return train()

        if label not in self._models:
            recogniser = Path(self.recogniser or "").name if kind is NodeVectors else ""
            self._models[label] = cached(f"{self.name}-{label}{recogniser}", kind, announced)
        model: Model = self._models[label]
        return model
