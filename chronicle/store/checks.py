"""The results of data checks, and the failures that an operator has accepted."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import ColumnElement, Connection, func, select, tuple_, update

from chronicle.core.codecs import from_fields, stored, to_fields
from chronicle.core.errors import WorkspaceError
from chronicle.core.fingerprints import fingerprint
from chronicle.core.records import REMOVED
from chronicle.store.database import Database, upsert
from chronicle.store.tables import acceptances, checks, latest_checks

Severity = Literal["error", "warning"]
_IS_OPEN = ~checks.c.passed & checks.c.id.not_in(select(acceptances.c.check_id))


@stored("suite subject name severity expected found remedy passed")
@dataclass(frozen=True)
class Outcome:
    suite: str
    subject: str
    name: str
    severity: Severity
    expected: str
    found: str
    remedy: str
    passed: bool

    @property
    def id(self) -> str:
        """What an operator names to accept this failure. Another day's failure has another id."""
        return fingerprint(self.suite, self.subject, self.name)[:8]

    def __str__(self) -> str:
        verdict = f"expected {self.expected}; found {self.found}"
        return f"Check {self.name} on {self.subject}: {verdict}. {self.remedy}"


def write(connection: Connection, outcomes: Sequence[Outcome], now: str) -> None:
    upsert(connection, checks, [to_fields(each) | {"id": each.id, "checked": now} for each in outcomes])


def redact(database: Database, lines: Collection[str]) -> None:
    """A failed check may quote an entry's line."""
    with database.transaction() as connection:
        for line in lines:
            found = func.replace(checks.c.found, line, REMOVED)
            connection.execute(update(checks).where(~checks.c.passed).values(found=found))


def mark_latest(database: Database, series: str, suite: str, subject: str, *, is_dated: bool) -> None:
    """Let a subject stand for its series. In a dated one, an earlier day that is run again does not."""
    found = database.rows(select(latest_checks.c.subject).where(latest_checks.c.series == series))
    if not found or (subject > found[0][0] if is_dated else subject != found[0][0]):
        with database.transaction() as connection:
            upsert(connection, latest_checks, [{"series": series, "suite": suite, "subject": subject}])


def failures(database: Database, suite: str | None = None, subject: str | None = None) -> list[Outcome]:
    """The failures that nobody has accepted, oldest first."""
    about = [checks.c.suite == suite, checks.c.subject == subject] if suite else []
    return _outcomes(database, _IS_OPEN, *about)


def open_failures(database: Database) -> list[Outcome]:
    """Those that no later check of the same series has overtaken."""
    latest = select(latest_checks.c.suite, latest_checks.c.subject)
    return _outcomes(database, _IS_OPEN, tuple_(checks.c.suite, checks.c.subject).in_(latest))


def on(database: Database, subjects: Collection[str]) -> list[Outcome]:
    return _outcomes(database, checks.c.subject.in_(subjects))


def accept(database: Database, check_id: str, who: str, reason: str, now: str) -> Outcome:
    failure = next((each for each in failures(database) if each.id == check_id), None)
    if failure is None:
        raise WorkspaceError(f"No failed check has the id {check_id!r}. `chronicle status` lists them.")
    with database.transaction() as connection:
        upsert(
            connection, acceptances, [{"check_id": check_id, "who": who, "reason": reason, "accepted": now}]
        )
    return failure


def accepted(database: Database) -> list[str]:
    query = select(acceptances, checks.c.name, checks.c.subject).join(
        checks, checks.c.id == acceptances.c.check_id
    )
    return [
        f"{row.name} on {row.subject}, by {row.who} at {row.accepted}: {row.reason}"
        for row in database.rows(query.order_by(acceptances.c.accepted))
    ]


def _outcomes(database: Database, *conditions: ColumnElement[bool]) -> list[Outcome]:
    query = select(checks).where(*conditions).order_by(checks.c.checked, checks.c.subject, checks.c.name)
    return [from_fields(Outcome, row._asdict()) for row in database.rows(query)]
