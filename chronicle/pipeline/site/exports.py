"""An edition for other programs: Markdown, CSV, GeoJSON, TimelineJS and the feeds."""

import csv
import json
from collections.abc import Sequence
from functools import cache
from html import escape
from io import StringIO
from uuid import UUID, uuid5

from pydantic import TypeAdapter
from pydantic_core import to_json

from chronicle.core.records import KINDS, Citation, Edition, Entry
from chronicle.core.text.marking import attributes, direction
from chronicle.pipeline.site import charts
from chronicle.pipeline.site.charts import scene
from chronicle.pipeline.site.pages import fill, heading, is_web_address
from chronicle.pipeline.site.volumes import Issue, SiteInfo, Volume

FORMAT = 1
EDITION, ENTRIES = TypeAdapter(Edition), TypeAdapter(tuple[Entry, ...])
FORMULA_SIGNS = ("=", "+", "-", "@")
COLUMNS = ("date", "text", "rank", "score", "id", "articles", "source", "url", "written_by")
FACTS = ("place", "country", "lat", "lon", *KINDS, "currency", "money_of", "claimed_by")
CREDIT = "Places from GeoNames (https://www.geonames.org), under CC BY 4.0."


def as_json(edition: Edition) -> str:
    """Its keys are the records' stored names. What is unknown of an entry is left out."""
    fields = EDITION.dump_python(edition, mode="json", by_alias=True, exclude={"entries"})
    period = fields.pop("period")
    entries = ENTRIES.dump_python(edition.entries, mode="json", by_alias=True, exclude_none=True)
    head = {"format": FORMAT, "name": edition.name, "from": period["first"], "to": period["last"]}
    return json_text(head | fields | {"entries": entries})


@cache
def schema() -> str:
    """Made from the records, so the two cannot drift apart. It allows keys that it does not know."""
    found = EDITION.json_schema()
    del found["properties"]["period"]
    found["required"].remove("period")
    day = {"type": "string", "format": "date"}
    head = {"format": {"const": FORMAT}, "from": day, "to": day}
    return json_text(
        {"$schema": "https://json-schema.org/draft/2020-12/schema"}
        | found
        | {"properties": head | found["properties"], "required": [*head, *found["required"]]}
    )


def json_text(document: object) -> str:
    return to_json(document, indent=1).decode() + "\n"


def as_markdown(edition: Edition) -> str:
    return fill("chronicle.md", edition=edition)


def as_csv(edition: Edition) -> str:
    """It begins with a byte order mark, without which Excel misreads accents."""
    text = StringIO()
    table = csv.writer(text)
    table.writerow([*COLUMNS, *FACTS, "language"])
    for entry in edition.entries:
        quoted = [_cell(cell) for article in entry.articles[:1] for cell in (article.source, article.url)]
        own = [entry.date, _cell(entry.text), entry.rank, entry.score, entry.id, entry.article_count]
        known = {key: _cell(each) if isinstance(each, str) else each for key, each in _facts(entry).items()}
        table.writerow(
            [*own, *(quoted or ["", ""]), entry.written_by, *map(known.get, FACTS), entry.language]
        )
    return "\ufeff" + text.getvalue()


def as_geojson(edition: Edition) -> str:
    """An entry without a place has no geometry. `precision` tells a city from the middle of a country."""
    features = []
    for entry in edition.entries:
        where, known = scene(entry), _facts(entry)
        own = {"date": entry.date, "text": entry.text, "rank": entry.rank, "written_by": entry.written_by}
        own |= {key: getattr(each, key) for each in entry.articles[:1] for key in ("source", "url")}
        properties = (
            own | known | {"precision": where and where.precision, "language": entry.language or None}
        )
        features.append(
            {
                "type": "Feature",
                "id": entry.id,
                "geometry": where and {"type": "Point", "coordinates": [where.lon, where.lat]},
                "properties": {key: each for key, each in properties.items() if each is not None},
            }
        )
    name = f"{heading(edition.name)}, {edition.period}"
    return json_text({"type": "FeatureCollection", "name": name, "attribution": CREDIT, "features": features})


def as_search_index(editions: Sequence[Edition]) -> str:
    """Of a chronicle's years. It is a script, since a page that is opened from a folder may fetch no data."""
    entries = [
        [
            str(entry.date),
            entry.id,
            entry.rank,
            entry.text,
            " · ".join(charts.summary(entry)),
            charts.words(entry),
            entry.language,
            direction(entry.language),
        ]
        for edition in editions
        for entry in edition.entries
    ]
    name = editions[-1].name
    return f"addChronicle({json.dumps({'name': name, 'heading': heading(name), 'entries': entries})});\n"


def as_timeline(edition: Edition) -> str:
    """TimelineJS reads every text as HTML."""
    title = escape(f"{heading(edition.name)}, {edition.period.first.year}")
    events = [
        {
            "unique_id": f"event-{entry.id}",
            "start_date": {"year": entry.date.year, "month": entry.date.month, "day": entry.date.day},
            "text": {"headline": _marked(entry.text, entry.language), "text": _basis(entry)},
            "autolink": False,
        }
        for entry in edition.entries
    ]
    return json_text({"as_of": edition.as_of, "title": {"text": {"headline": title}}, "events": events})


def chronicle_id(volumes: Sequence[Volume]) -> UUID:
    """It comes from the first edition ever published, so that no later year, backfill or name changes it."""
    return UUID(min((each.editions[1] for each in volumes), key=lambda stamp: stamp.updated).feed)


def as_atom(issue: Issue, site_info: SiteInfo, chronicle: UUID | None = None) -> str:
    """The year's own feed or, given the chronicle's id, the one that goes on through the years."""
    edition, volume = issue.edition, issue.volume
    entries = []
    for entry in reversed(edition.entries):
        feed, changed = volume.entries[entry.id]
        reported = f"{max([str(entry.date), *entry.coverage])}T00:00:00Z"
        entries.append(
            (entry, uuid5(UUID(feed), entry.id).urn, max(reported, changed.replace("+00:00", "Z")))
        )
    home, year = site_info.home(edition.name), f"{issue.year}/"
    return fill(
        "feed.xml",
        edition=edition,
        id=(chronicle or uuid5(UUID(volume.editions[1].feed), str(issue.year))).urn,
        updated=max([f"{edition.as_of}T00:00:00Z", *(updated for _, _, updated in entries)]),
        entries=entries,
        notice=site_info.notice,
        is_of_year=not chronicle,
        here=home if chronicle else home and home + year,
        to_year=home + year if chronicle or home else "",
    )


def _facts(entry: Entry) -> dict[str, object]:
    found: dict[str, object] = {}
    for place in entry.facts.places[:1]:
        found |= {"place": place.name, "country": place.country, "lat": place.lat, "lon": place.lon}
    for kind, figure in entry.facts.figures.items():
        found |= {kind: figure.value} | (
            {"currency": figure.currency, "money_of": figure.of} if figure.currency else {}
        )
    claims = (f"{kind}: {each.claimed_by}" for kind, each in entry.facts.figures.items() if each.claimed_by)
    return found | {"claimed_by": "; ".join(claims) or None}


def _cell(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if text.lstrip().startswith(FORMULA_SIGNS) else text


def _marked(text: str, language: str) -> str:
    is_foreign = text and language not in ("", "en")
    return f"<span {attributes(language)}>{escape(text)}</span>" if is_foreign else escape(text)


def _basis(entry: Entry) -> str:
    mark = "<p>Written by a language model from:</p>" if entry.written_by else ""
    return mark + "".join(map(_cite, entry.articles[: max(3, len(entry.rests_on))]))


def _cite(article: Citation) -> str:
    title = _marked(article.title, article.language) or "Untitled"
    link = f'<a href="{escape(article.url)}">{title}</a>' if is_web_address(article.url) else title
    return f"<p>{link} ({escape(article.source)})</p>" if article.source else f"<p>{link}</p>"
