"""Where each year's latest draft is."""

import re

from chronicle.errors import WorkspaceError
from chronicle.store.database import Database
from chronicle.store.requests import periods, requested


def head(name: str, year: int) -> str:
    return f"draft {year} of {name}"


def years(database: Database, name: str) -> list[int]:
    """Those that have been ranked, in order."""
    found = (re.fullmatch(rf"draft (\d+) of {re.escape(name)}", each) for each in database.heads())
    return sorted(int(each[1]) for each in found if each)


def versions(database: Database, name: str) -> dict[int, str]:
    """By year. There is none if only other chronicles were asked for."""
    if not (ranked := years(database, name)) and (periods(database, name) or not requested(database)):
        raise WorkspaceError(
            f"{name} has not been ranked yet. Run `chronicle update` or `chronicle backfill`."
        )
    heads = database.heads()
    return {year: heads[head(name, year)] for year in ranked}
