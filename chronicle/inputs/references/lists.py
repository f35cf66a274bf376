"""References that are lists: plain text, or a calendar."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

from chronicle.core.errors import InputError
from chronicle.core.records import SetAside
from chronicle.core.settings import InputSettings
from chronicle.core.text import excerpt
from chronicle.inputs.formats import Columns, Item, Note, Record
from chronicle.inputs.formats.dates import month_number
from chronicle.inputs.formats.files import read_text
from chronicle.inputs.formats.tables import NoHeaderError, parse_delimited
from chronicle.inputs.references.outline import (
    UNMARKED,
    Block,
    Heading,
    OutlineLine,
    clean,
    looks_like_heading,
    outline_records,
)
from chronicle.inputs.references.spans import sole_year, split_date

_SHORTEST_WRAPPED_LINE = 60
_BULLET = re.compile(r"(\s*)(\*+|[-+•◦▪‣·–—]|\d{1,3}[.)])\s+")
_MARKED_HEADING = re.compile(r"(#{1,6}|={2,6})(.*)")
_WIKI_HEADING = re.compile(r"(={2,6})(.*)={2,6}")
_UNFINISHED = re.compile(r" (?:of|since|until|from|between|the|a|an|and|than|before|after|during)$")
_RULE = re.compile(r"[\s=_*-]*")
_DAY_NUMBER = re.compile(r"(?m)^([ \t]*(?:[-*+][ \t]+)?\d\d?)\.(?= +([^\W\d]+)\b(?!\.? \d\d?(?!\d)))")


def parse_plain_text(path: Path, columns: Columns, settings: InputSettings) -> Iterator[Item]:
    """Excel saves tables as .txt too."""
    try:
        yield from parse_delimited(path, columns, settings)
    except NoHeaderError:
        text, notes = read_text(path, settings)
        yield from notes
        yield from outline_records(list(_blocks(text)), sole_year(path.name))


def parse_calendar(path: Path, columns: Columns, settings: InputSettings) -> Iterator[Item]:
    from icalendar import Calendar

    text, notes = read_text(path, settings)
    text = re.sub(r"(?m)^((?:BEGIN|END|DT)\S+) +$", r"\1", text)  # Only a folded text may end in a space.
    opened, closed = (len(re.findall(f"(?mi)^{word}:", text)) for word in ("BEGIN", "END"))
    try:
        if not opened or opened != closed:
            raise ValueError("its BEGIN and END lines do not pair up")
        events = [e for each in Calendar.from_ical(text.encode(), multiple=True) for e in each.walk("VEVENT")]
    except Exception as error:  # Each kind of property has its own parser, and its own errors.
        cause = excerpt(str(error))
        raise InputError(
            f"{path} is cut short, damaged or no calendar ({cause}). Export it again."
        ) from error
    yield from notes
    if any("RRULE" in event for event in events):
        yield Note("An event that repeats was read once, on its first day.")
    for row, event in enumerate(events, start=1):
        title = str(event.get("SUMMARY", ""))
        if event.get("STATUS") == "CANCELLED":
            yield SetAside(row, "cancelled", excerpt(title))
        else:
            yield Record(
                row, {"date": _days(event), "title": title, "text": str(event.get("DESCRIPTION", ""))}, title
            )


def undated_lines(path: Path, settings: InputSettings) -> list[str]:
    """With no dates to tell where an entry begins, each line is one. Headlines end in no full stop."""
    lines = read_text(path, settings)[0].split("\n")
    return [
        clean(line[bullet.end() :] if (bullet := _bullet(line)) else line.strip())
        for line in lines
        if not (_RULE.fullmatch(line) or _MARKED_HEADING.match(line))
    ]


def paragraph_blocks(row: int, lines: Sequence[str]) -> Iterator[Block]:
    """A line without a date carries on the one before it, if that stopped in mid-sentence."""
    runs: list[tuple[int, list[str]]] = []
    for number, line in enumerate(lines, start=row):
        if not (text := clean(line.strip())):
            continue
        if runs and _carries_on(runs[-1][1], line, text):
            runs[-1][1].append(text)
        else:
            runs.append((number, [text]))
    for at, (number, texts) in enumerate(runs):
        if marked := _WIKI_HEADING.fullmatch(text := " ".join(texts)):
            yield Heading(len(marked[1]), marked[2].strip("= "))
            continue
        written, rest = split_date(text)
        is_heading = (written and not rest) or (not at and looks_like_heading(text))
        yield Heading(UNMARKED, text, number) if is_heading else OutlineLine(number, 0, text)


def escape_day_numbers(text: str) -> str:
    """In "3. März", the number is no mark of a numbered list."""
    return _DAY_NUMBER.sub(lambda found: found[1] + ("\\." if month_number(found[2]) else "."), text)


def _blocks(text: str) -> Iterator[Block]:
    for row, lines in _runs(text):
        if marked := _MARKED_HEADING.match(lines[0]):
            yield Heading(len(marked[1]), clean(marked[2].strip("#= ")))
        elif bullet := _bullet(lines[0]):
            depth = len(bullet[1].expandtabs(4)) + (len(bullet[2]) if "*" in bullet[2] else 1)
            yield OutlineLine(
                row, depth, clean(" ".join([lines[0][bullet.end() :], *map(str.strip, lines[1:])]))
            )
        else:
            yield from paragraph_blocks(row, lines)


def _bullet(line: str) -> re.Match[str] | None:
    return _BULLET.match(escape_day_numbers(line))


def _runs(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each heading, each bullet with its indented lines, and each paragraph, with its first line's number."""
    start, run = 0, list[str]()
    for number, line in enumerate([*text.split("\n"), ""], start=1):
        is_blank = _RULE.fullmatch(line)
        if run and (
            is_blank
            or _bullet(line)
            or _MARKED_HEADING.match(line)
            or _MARKED_HEADING.match(run[0])
            or (_bullet(run[0]) and not (line[0].isspace() or line[0].islower()))
        ):
            yield start, run
            run = []
        if not is_blank:
            start = start if run else number
            run.append(line)


def _carries_on(run: Sequence[str], line: str, text: str) -> bool:
    """A wrapped line may begin with a date that its sentence mentions."""
    before = run[-1]
    if (len(run) == 1 and not split_date(before)[1]) or _WIKI_HEADING.fullmatch(text):
        return False
    is_open = not re.search(r"[.!?。:][\"'”’)]?$", before)
    is_wrapped = is_open and len(before) > _SHORTEST_WRAPPED_LINE
    if is_wrapped and _UNFINISHED.search(before):
        return True
    # Where the entries set their dates off, a date that is not set off begins none.
    sets_off = is_wrapped and bool(split_date(run[0], needs_separator=True)[0])
    if split_date(text, needs_separator=line[0].isspace() or sets_off)[0]:
        return False
    return line[0].isspace() or line[0].islower() or is_wrapped


def _days(event: Any) -> str:
    """As they are written, in the event's own zone. The end is not part of it."""
    try:
        start, end = (event[name].dt if name in event else None for name in ("DTSTART", "DTEND"))
        last = end and end - (timedelta(seconds=1) if isinstance(end, datetime) else timedelta(1))
        days = [each.isoformat()[:10] for each in (start, last) if isinstance(each, date)]
    except (ValueError, AttributeError, TypeError, OverflowError):
        return "unreadable"
    return " to ".join(days) if start and days[-1:] > days[:1] else "".join(days[: bool(start)])
