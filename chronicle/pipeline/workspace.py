"""A workspace: one folder, on a disk or in a bucket, with its settings, references, news, state and site."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, Self, TypeVar
from uuid import uuid4

from chronicle.core import settings
from chronicle.core.errors import InputError, WorkspaceError
from chronicle.core.locations import SETTINGS_FILE, in_bucket, locate, write_whole
from chronicle.core.process import Memo
from chronicle.core.records import Period, Reference
from chronicle.core.settings import Endpoint, Settings, read_settings
from chronicle.inputs.references import files_by_name, queries, read_reference, sole_file
from chronicle.store import census, runs
from chronicle.store.objects import Objects
from chronicle.store.opening import open_store
from chronicle.store.search import SearchEngine, open_engine

if TYPE_CHECKING:
    from chronicle.core.text.tokens import Lemmatizer

Step = TypeVar("Step")


class Tracker(Protocol):
    """Told of each long loop, so that it can show progress."""

    def __call__(self, steps: Sequence[Step], description: str) -> Iterable[Step]: ...


def untracked(steps: Sequence[Step], description: str) -> Iterable[Step]:
    return steps


def default_root() -> Path:
    return Path(os.environ.get("CHRONICLE_WORKSPACE") or ".")


class Workspace:
    """An open workspace. Settings and references are read once, so open it anew for each run."""

    def __init__(
        self,
        root: Path | str | None = None,
        *,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
        track: Tracker = untracked,
        search_url: str | None = None,
        endpoint: Endpoint | None = None,
        migrating: bool = True,
    ) -> None:
        """Without `migrating`, a store of an older format stays so, and is only fit to be looked at."""
        self.root = locate(root or default_root()).resolve()
        if not (self.root / SETTINGS_FILE).is_file():
            raise WorkspaceError(
                f"{self.root} is not a workspace: it has no {SETTINGS_FILE}. "
                "Name one with -w or CHRONICLE_WORKSPACE, or make one with `chronicle init DIR`."
            )
        self.settings: Settings = read_settings(self.root / SETTINGS_FILE)
        self.clock, self.track = clock, track
        self.search_url = search_url or os.environ.get("CHRONICLE_OPENSEARCH_URL") or None
        self._endpoint = endpoint
        self.site, self.state = self.root / "site", self.root / "state"
        self.objects = Objects(self.state / "objects")
        self.database = open_store(self.root, self.objects, self.timestamp(), migrating=migrating)
        self.memo = Memo()
        self.run = ""
        """The run that the journal has it working for, if any."""
        self.loading: Sequence[Period] = ()
        """Days that this run works on before they are admitted. Other runs leave them alone."""
        self._references: dict[str, Reference] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.memo.clear()
        self.database.close()

    def today(self) -> date:
        return self.clock().astimezone(self.settings.timezone).date()

    def timestamp(self) -> str:
        return self.clock().astimezone(UTC).isoformat(timespec="seconds")

    def note(self, kind: runs.EventKind, detail: object, key: str | None = None) -> None:
        """For the run's report."""
        runs.note_event(self.database, self.run, kind, detail, key)

    def news_paths(self) -> list[Path]:
        inbox = self.root / "inbox"
        paths = [path.expanduser() for path in self.settings.news.paths]
        if in_bucket(self.root) and (outside := next(filter(Path.is_absolute, paths), None)):
            raise WorkspaceError(
                f"{self.root / SETTINGS_FILE} lists the news in {outside}, which is not in the bucket. "
                f"Copy that to {inbox}, and take it out of `paths`."
            )
        saved = [self.root / str(path) for path in paths]
        return [*saved, inbox] if inbox.exists() else saved

    @cached_property
    def _reference_files(self) -> dict[str, list[Path]]:
        folder = self.root / "references"
        return files_by_name([folder] if folder.exists() else [])

    def chronicles(self) -> list[str]:
        return sorted(self._reference_files)

    def reference_file(self, name: str) -> Path:
        if name not in self._reference_files:
            known = ", ".join(self.chronicles()) or "none; put a reference in references/"
            raise WorkspaceError(f"There is no chronicle named {name!r}. This workspace has: {known}.")
        return sole_file(self._reference_files[name])

    def reference(self, name: str) -> Reference:
        if name not in self._references:
            self._references[name] = read_reference(self.reference_file(name), self.settings.input)
        return self._references[name]

    def dated_reference(self, name: str) -> Reference:
        if (reference := self.reference(name)).query:
            raise WorkspaceError(f"{name} is a saved query, with no dated examples. Try `chronicle explain`.")
        return reference

    def is_query(self, name: str) -> bool:
        return self._reference_files[name][0].suffix.lower() == queries.SUFFIX

    def example_periods(self) -> list[Period]:
        """Of the references that have dated examples. A faulty one is left to its own stages to report."""
        found = []
        for name in self.chronicles():
            with suppress(InputError):
                found += [] if self.is_query(name) else [self.reference(name).period]
        return found

    def add_reference(self, file_name: str, content: bytes) -> None:
        write_whole(self.root / "references" / file_name, content)
        self.list_references_again()

    def list_references_again(self) -> None:
        vars(self).pop("_reference_files", None)

    @cached_property
    def endpoint(self) -> Endpoint | None:
        """The language model's, if there is one."""
        return settings.endpoint(self.settings.subeditor, self._endpoint)

    def lemmatizer(self, period: Period | None = None) -> "Lemmatizer":
        """For a user's words, to be found in the news of that period."""
        from chronicle.core.text.tokens import Lemmatizer  # It loads SciPy, which few commands need.

        return Lemmatizer(self.settings.text, lambda: census.languages(self.database, period))

    def search_engine(self) -> closing[SearchEngine]:
        if in_bucket(self.root) and not self.search_url:
            raise WorkspaceError(
                f"{self.root} is in a bucket, so it needs OpenSearch. "
                "Name a server in CHRONICLE_OPENSEARCH_URL, or give the DAGs an Airflow connection."
            )
        # A copy of the workspace in another folder must not write to the original's index.
        identity = self.database.settle(f"identity {self.root}", uuid4().hex[:16]) if self.search_url else ""
        return closing(
            open_engine(
                self.state / "search",
                self.search_url,
                f"chronicle-{identity}",
                self.settings.search.replicas,
            )
        )
