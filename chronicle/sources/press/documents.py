"""What the databases' exports share: documents between marks, each with a line for its date."""

import re
from collections.abc import Iterator, Sequence

from chronicle.formats.dates import month_number

Fields = dict[str, str]
DATE = re.compile(
    r"(?P<before>[^\W\d]{3,})\.? \d\d?, ?\d{4}|\d\d?\.? (?:de )?(?P<after>[^\W\d]{3,})\.?,? (?:de )?\d{4}"
)
_TIME = re.compile(r"\b\d\d?:\d\d(?: ?[AP]M)?(?: [A-Z]{3,4}\b)?")
_WEEKDAY = re.compile(r"[^\W\d]+,? ")


def between(mark: re.Pattern[str], lines: Sequence[str]) -> Iterator[tuple[str, Sequence[str]]]:
    """Each mark with the lines before it, and at last no mark with the rest."""
    start = 0
    for at, line in enumerate(lines):
        if mark.match(line):
            yield line, lines[start:at]
            start = at + 1
    yield "", lines[start:]


def date_of(line: str) -> str:
    """The date that a line begins with, without the weekday and the edition. Empty if there is none."""
    weekday = _WEEKDAY.match(line)
    found = DATE.match(line) or (weekday and DATE.match(line, weekday.end()))
    if not found or not month_number(found["before"] or found["after"]):
        return ""
    time = _TIME.search(line[found.end() :][:40])
    return f"{found[0]} {time[0]}" if time else found[0]
