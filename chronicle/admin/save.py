"""Make a chronicle of a query."""

from dataclasses import replace
from datetime import date

from chronicle.admin.names import check_new_name
from chronicle.records import Edition, Period, Query
from chronicle.references import queries
from chronicle.runs import journal, run
from chronicle.stages import publish
from chronicle.stages.periods import by_year, covered
from chronicle.store.leases import lease
from chronicle.workspace import Workspace


def save_query(workspace: Workspace, name: str, query: Query, found: Edition) -> None:
    """Its chronicle begins as the answer that was `found`."""
    content = queries.as_file(_as_answered(workspace, query, found))
    journal.wait_for_nights(workspace)
    with lease(workspace.database, publish.LEASE):
        check_new_name(workspace, name)
        workspace.add_reference(name + queries.SUFFIX, content)
    run.write_chronicles(workspace, [name], asking=True)


def _as_answered(workspace: Workspace, query: Query, found: Edition) -> Query:
    """It keeps the answer's days. One that reaches the latest news goes on from there."""
    first = found.period.first if query.days.first == date.min else query.days.first
    query = replace(query, days=Period(first, query.days.last))
    if covered(workspace, query) != found.period:
        query = replace(query, days=Period(first, found.period.last))
    years = by_year(workspace, found.period).values()
    if len(years) == 1 or len(found.entries) != query.top:
        return query
    return replace(query, shares=tuple((y.last, sum(e.date in y for e in found.entries)) for y in years))
