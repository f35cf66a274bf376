"""A chronicle written as headings and lists, whether in plain text, Markdown or a web page."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from chronicle.core.text import listed, one_line
from chronicle.inputs.formats import Item, Note, Record
from chronicle.inputs.formats.dates import date_text
from chronicle.inputs.references.entries import entry_text
from chronicle.inputs.references.spans import (
    MAX_DATE_LENGTH,
    NOTHING,
    Partial,
    as_date,
    sole_year,
    split_date,
)

UNMARKED = 7
"""The level of a line that only looks like a heading."""
_YEAR, _MONTH, _DAY, _SUBJECT = range(UNMARKED + 1, UNMARKED + 5)

_EVENTS = re.compile(
    r"events( by month)?|ereignisse|[ée]v[ée]nements|acontecimientos|eventi|eventos|gebeurtenissen"
)
_NO_EVENTS = re.compile(
    r"incumbents|births|deaths|births and deaths|see also|references|notes|footnotes|citations|sources|"
    r"contents|external links|further reading|bibliography|navigation menu|nobel prizes|holidays"
)
_UNDATED = re.compile(r"(dates? unknown|unknown dates?|undated|ongoing|full date unknown)( events)?")
_UNDATED_LABEL = re.compile(r"(Date unknown|Unknown date|Undated)\s*[:–—-]\s*")
_PICTURE = re.compile(r"(?i)\.(?:jpe?g|png|gif|svg|webp|tiff?)(?![a-z]{4})")
_LIKE_A_DATE = re.compile(r"(?<!\d)\d\d?\.?(?:[-–]\d\d?)? [^\W\d]{3}|[A-Z][a-z]+\.? \d|\d{4}-\d")
LONGEST_CAPTION = 300
_NUMBERING = re.compile(r"^\d{1,3}[.)] ")
_DATE_LABEL = re.compile(r"(?i)(?:date|when|datum|fecha) ?: ?")
_SIDE_LABEL = re.compile(r"(?i)(?:sources?|references?|links?|tags?|category|location|place|status|via) ?:")
_FOOTNOTE = re.compile(r"\[(\^\w+|\d+|[a-z]|(note|nb) \d+|citation needed|edit( source)?)\]")


class Heading(NamedTuple):
    level: int
    text: str
    row: int = 0


class OutlineLine(NamedTuple):
    row: int
    depth: int
    """0 for a paragraph, 1 for a bullet, and more for nested ones."""
    text: str
    date_cells: Mapping[str, object] | None = None
    """Given if the line is a table's row."""


Block = Heading | OutlineLine


class _Scope(NamedTuple):
    """What a heading or a bullet hands down to the lines under it."""

    level: int
    date: str = ""
    around: Partial = NOTHING
    topic: str = ""


def outline_records(blocks: Sequence[Block], year: int | None) -> Iterator[Item]:
    """A record for each line of the sections that hold events. `year` is the one in the file's name."""
    blocks = list(_settled(list(_with_cards(blocks))))
    wanted, left_out = _sections(blocks)
    if left_out:
        yield Note(f"These sections were not read: {listed(left_out)}.")
    headings, bullets = [_Scope(-1)], list[_Scope]()
    for at, block in enumerate(blocks):
        if isinstance(block, Heading):
            # A title's year holds on under headings of its own level.
            title_year = headings[1].around.year if len(headings) > 1 and not headings[1].date else None
            headings, bullets = [each for each in headings if each.level < block.level], []
            headings.append(_under_heading(block, headings[-1], title_year))
        elif wanted[at] and block.date_cells is not None:
            given = headings[-1].around._asdict() if any(block.date_cells.values()) else {}
            yield Record(block.row, {**given, **block.date_cells, "text": block.text}, block.text)
        elif wanted[at]:
            bullets = [each for each in bullets if each.level < block.depth]
            following = blocks[at + 1] if at + 1 < len(blocks) else None
            has_children = isinstance(following, OutlineLine) and following.depth > block.depth
            scope, text = _read_line(block, (bullets or headings)[-1], year, has_children)
            bullets.append(scope)
            if text:
                written = {"date": scope.date, "year": scope.around.year, "month": scope.around.month}
                yield Record(block.row, {"text": text} | (written if scope.date else {}), block.text)


def clean(text: str) -> str:
    text = one_line(_FOOTNOTE.sub("", text).replace("\t", " | "))
    return _without_picture(text) if _PICTURE.search(text) else text


def looks_like_heading(text: str) -> bool:
    """For a line that stands alone: it is only a date, or is short and no sentence."""
    written, rest = split_date(text)
    return not rest if written else len(text) <= MAX_DATE_LENGTH and not re.search(r"[.!?。\"”]$", text)


def _without_picture(text: str) -> str:
    """A page converted from a wiki has a picture's file name, and maybe its caption, before a date."""
    if split_date(text, needs_separator=True)[0] or not (found := _PICTURE.search(text[:LONGEST_CAPTION])):
        return text
    starts = islice(_LIKE_A_DATE.finditer(text, found.end(), found.end() + LONGEST_CAPTION), 5)
    rests = (text[each.start() :] for each in starts)
    is_alone = len(text) - found.end() < 3
    return next((e for e in rests if all(split_date(e, needs_separator=True))), "" if is_alone else text)


def _name(heading: Heading) -> str:
    return heading.text.lower().rstrip(":")


def _with_cards(blocks: Sequence[Block]) -> Iterator[Block]:
    """A heading with a date on the line below it is one entry, with the paragraphs that follow."""
    starts = [at for at, each in enumerate(blocks) if isinstance(each, Heading) and each.level < UNMARKED]
    for start, stop in pairwise([0, *starts, len(blocks)]):
        section = blocks[start:stop]
        if section and not section[0].text and start:
            section = section[1:]
        yield from _card(section) or section


def _card(section: Sequence[Block]) -> list[Block]:
    if len(section) < 2 or not isinstance(heading := section[0], Heading) or heading.level == UNMARKED:
        return []
    title, label = _NUMBERING.sub("", heading.text), _DATE_LABEL.match(section[1].text)
    written, rest = split_date(section[1].text[label.end() if label else 0 :])
    others = [each for each in section[2:] if not _SIDE_LABEL.match(each.text)]
    if (
        not written
        or (rest and not label)
        or any(split_date(e.text, needs_separator=True)[0] for e in others)
    ):
        return []
    is_list = any(isinstance(each, OutlineLine) and each.depth for each in others)
    is_day = label or ((ends := as_date(written)) and ends[0].day)
    if (
        not is_day
        or is_list
        or heading.level < 2
        or as_date(date_text(title))
        or _EVENTS.fullmatch(title.lower())
    ):
        return [heading, Heading(UNMARKED, written, section[1].row), *others] if label else []
    text = " ".join(filter(None, [rest, *(each.text for each in others)]))
    entry = entry_text({"title": title, "text": text})
    return [heading._replace(text=""), OutlineLine(section[1].row, 0, f"{written}: {entry}")]


def _settled(blocks: Sequence[Block]) -> Iterator[Block]:
    """What each line that looks like a heading is. Such headings nest by what they say."""
    under_a_day = follows_a_date = False
    for block, after in zip(blocks, [*blocks[1:], None], strict=False):
        ends = as_date(date_text(_name(block))) if isinstance(block, Heading) else None
        if isinstance(block, Heading) and block.level == UNMARKED:
            name, opens_a_list = _name(block), isinstance(after, OutlineLine) and after.depth
            if ends:
                block = block._replace(level=_DAY if ends[0].day else _MONTH if ends[0].month else _YEAR)
            elif _UNDATED.fullmatch(name):
                block = block._replace(level=_MONTH)
            elif _EVENTS.fullmatch(name) or _NO_EVENTS.fullmatch(name):
                pass
            elif opens_a_list and (follows_a_date or under_a_day):
                block = block._replace(level=_SUBJECT)
            elif sole_year(name) and not follows_a_date:
                block = block._replace(level=_YEAR)
            elif not (opens_a_list or under_a_day or follows_a_date or isinstance(after, OutlineLine)):
                # Most likely a section with nothing in it, so it takes no date from above.
                block = OutlineLine(block.row, 0, block.text, {})
            elif not opens_a_list:
                block = OutlineLine(block.row, 0, block.text)
        if isinstance(block, Heading) and block.level != _SUBJECT:
            under_a_day = bool(ends and ends[0].day)
        follows_a_date = bool(ends)
        yield block


def _sections(blocks: Sequence[Block]) -> tuple[list[bool], list[str]]:
    """Whether each block is to be read, and the sections with lines that are not."""
    has_events = any(isinstance(block, Heading) and _EVENTS.fullmatch(_name(block)) for block in blocks)
    wanted, left_out, above = [], dict[str, None](), list[Heading]()
    for block in blocks:
        if isinstance(block, Heading):
            above = [*(each for each in above if each.level < block.level), block]
        names = list(map(_name, above))
        # Under "Events", a part called "Deaths" is about events too.
        is_wanted = (
            any(map(_EVENTS.fullmatch, names)) if has_events else not any(map(_NO_EVENTS.fullmatch, names))
        )
        wanted.append(is_wanted)
        if not is_wanted and isinstance(block, OutlineLine) and block.depth and above:
            left_out[next((each for each in above if each.level > 1), above[0]).text] = None
    # A chronicle of deaths has no other section.
    has_lines = any(
        is_wanted and isinstance(block, OutlineLine) for is_wanted, block in zip(wanted, blocks, strict=True)
    )
    return (wanted, list(left_out)) if has_lines else ([True] * len(blocks), [])


def _under_heading(heading: Heading, above: _Scope, title_year: int | None) -> _Scope:
    written = date_text(_name(heading))
    around = above.around._replace(year=above.around.year or title_year)
    if ends := as_date(written, around):
        # A page called "2019" has more on it than entries.
        return _Scope(heading.level, written if heading.level else "", _narrowed(around, ends))
    if _UNDATED.fullmatch(written):
        return _Scope(heading.level, "", Partial(around.year))
    # "3 March: the storm" dates what follows. "Storms of 2009" only supplies a year.
    written, _ = split_date(heading.text, around, needs_separator=True)
    if ends := as_date(written, around):
        return _Scope(heading.level, written, _narrowed(around, ends))
    return _Scope(heading.level, above.date, around._replace(year=sole_year(heading.text) or around.year))


def _narrowed(around: Partial, ends: tuple[Partial, Partial]) -> Partial:
    first, last = ends
    month = first.month or last.month or (around.month if first.day else None)
    return Partial(first.year or last.year or around.year, month if last.month in (None, month) else None)


def _read_line(line: OutlineLine, above: _Scope, year: int | None, has_children: bool) -> tuple[_Scope, str]:
    """What holds for this line and those under it, and the text of its own entry if it is one."""
    known = above.around._replace(year=above.around.year or year)
    # Under a day, "September 11 memorial opens" does not start with its date.
    under_a_day = (ends := as_date(above.date, known)) is not None and ends[0].day is not None
    written, text = split_date(line.text, known, needs_separator=under_a_day)
    if not written and (label := _UNDATED_LABEL.match(text)):
        text = text[label.end() :]
    ends = as_date(written, known)
    around = _narrowed(above.around, ends) if ends and has_children else above.around
    text = f"{above.topic}: {text}" if above.topic and text and not written else text
    # A bullet that is no sentence names the story that the bullets under it tell.
    is_topic = has_children and bool(line.depth) and not re.search(r"[.!?。][\"'”’)]?$", text)
    scope = _Scope(line.depth, written or above.date, around, text.rstrip(": ") if is_topic else "")
    return scope, "" if is_topic else text
