"""Queries: what makes one sound, and the file in which it is saved as a chronicle's reference."""

import tomllib
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from pathlib import Path
from unicodedata import category

import tomlkit
from pydantic import Field, NonNegativeInt, ValidationError

from chronicle.core.errors import InputError
from chronicle.core.method_settings import Count, Table
from chronicle.core.records import Period, Query
from chronicle.core.text.places import country_code, region_name
from chronicle.inputs.formats.files import unreadable

SUFFIX = ".toml"
LONGEST_WORDS, LONGEST_EXAMPLE, MOST_EXAMPLES, MOST_ENTRIES = 300, 2000, 2000, 1000


def checked_query(
    about: str = "",
    like: Iterable[str] = (),
    unlike: Iterable[str] = (),
    first: date | None = None,
    last: date | None = None,
    top: int | None = None,
    *,
    is_timeline: bool = False,
    countries: Iterable[str] = (),
    regions: Iterable[str] = (),
    is_all: bool = False,
) -> Query:
    days = Period(first or date.min, last or date.max)
    query = Query(_plain(about), _examples(like), _examples(unlike), is_timeline, days, top)
    codes, areas = (
        tuple(dict.fromkeys(own)) for own in (map(country_code, countries), map(region_name, regions))
    )
    query = replace(query, top=None if is_all else top, countries=codes, regions=areas, is_all=is_all)
    if not query.about and not query.like:
        raise InputError(
            "Say what to look for: a few words" + ("." if is_timeline else ", some examples, or both.")
        )
    if len(query.about) > LONGEST_WORDS:
        raise InputError(
            f"The question has {len(query.about):,} characters, and {LONGEST_WORDS} is the most. "
            "A few words do best."
        )
    if days.first > days.last:
        raise InputError(f"The period starts on {first}, after its end on {last}. Swap the two dates.")
    if top is not None and not 1 <= top <= MOST_ENTRIES:
        raise InputError(f"Ask for 1 to {MOST_ENTRIES:,} entries, not {top:,}.")
    return query


def read_query(path: Path) -> Query:
    try:
        saved = _Saved.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
        if saved.timeline and any(
            (saved.about, saved.like, saved.unlike, saved.countries, saved.regions, saved.is_all)
        ):
            raise InputError("A timeline takes no about, like, unlike, countries, regions or all.")
        words, is_timeline = saved.timeline or saved.about, bool(saved.timeline)
        query = checked_query(
            words,
            saved.like,
            saved.unlike,
            saved.first,
            saved.last,
            saved.top,
            is_timeline=is_timeline,
            countries=saved.countries,
            regions=saved.regions,
            is_all=saved.is_all,
        )
        return replace(query, shares=tuple(sorted(saved.shares.items())))
    except OSError as error:
        raise unreadable(path, error) from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8. Save it again as UTF-8.") from error
    except ValidationError as error:
        faults = "; ".join(f"{each['loc'][0]}: {each['msg']}" for each in error.errors())
        raise InputError(f"{path} is no query: {faults}. docs/asking.md has the keys.") from error
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"{path} is no query: {error}") from error


def as_file(query: Query) -> bytes:
    document = tomlkit.document()
    values = {
        "timeline" if query.is_timeline else "about": query.about,
        "from": query.days.first > date.min and query.days.first,
        "to": query.days.last < date.max and query.days.last,
        "top": query.top,
        "countries": list(query.countries),
        "regions": list(query.regions),
        "all": query.is_all,
    }
    document.update({key: value for key, value in values.items() if value})
    for key, texts in (("like", query.like), ("unlike", query.unlike)):
        if texts:
            document[key] = tomlkit.item(list(texts)).multiline(True)
    if query.shares:
        (shares := tomlkit.inline_table()).update({str(day): most for day, most in query.shares})
        document["shares"] = shares
    return document.as_string().encode()


class _Saved(Table):
    about: str = ""
    timeline: str = ""
    like: tuple[str, ...] = ()
    unlike: tuple[str, ...] = ()
    first: date | None = Field(None, alias="from")
    last: date | None = Field(None, alias="to")
    top: Count | None = None
    countries: tuple[str, ...] = ()
    regions: tuple[str, ...] = ()
    is_all: bool = Field(False, alias="all")
    shares: dict[date, NonNegativeInt] = Field(default={})


def _examples(texts: Iterable[str]) -> tuple[str, ...]:
    found = tuple(dict.fromkeys(filter(None, map(_plain, texts))))
    if len(found) > MOST_EXAMPLES:
        raise InputError(
            f"There are {len(found):,} examples, and {MOST_EXAMPLES:,} is the most. Ten will do."
        )
    if long := next((each for each in found if len(each) > LONGEST_EXAMPLE), None):
        raise InputError(
            f'The example "{long[:40]}…" is over {LONGEST_EXAMPLE:,} characters. Give a sentence.'
        )
    return found


def _plain(text: str) -> str:
    return " ".join("".join(" " if category(each) in ("Cc", "Cs") else each for each in text).split())
