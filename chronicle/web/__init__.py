"""The pages for editors and operators. `app.create_app` serves them for a host, such as Airflow's API server.

To add a page, write its function and its template, and list it in `pages.PAGES`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from chronicle.service.status import Run

Workspaces = Mapping[str, Path | str | None]
"""Each folder, by the prefix that names it in addresses. None stands for CHRONICLE_WORKSPACE."""


@dataclass(frozen=True)
class User:
    id: str
    name: str
    """For the log of edits."""
    may_read: Callable[[str], bool]
    may_edit: Callable[[str], bool]
    """Both take a workspace's prefix."""


class Host(Protocol):
    """What the pages need from the server that they are part of."""

    @property
    def base_path(self) -> str:
        """Where the pages are mounted, without a slash at the end."""

    @property
    def secret(self) -> str:
        """It signs the forms' tokens, so all of the server's processes must share it."""

    @property
    def user(self) -> Callable[..., User]:
        """A FastAPI dependency. It answers a stranger with status 401."""

    def login_address(self, back: str) -> str:
        """Of the page on which to log in, which then leads `back`."""

    def runs(self, prefix: str) -> Sequence[Run]:
        """Its scheduler's records of the latest nights, backfills and maintenance runs."""

    def last_hourly(self, prefix: str) -> Sequence[Run]:
        """The last poll and the last watch that have ended."""

    def find_run(self, prefix: str, run_id: str) -> tuple[Run, str] | None:
        """Its scheduler's record of a run, and the address of its own page for it."""
