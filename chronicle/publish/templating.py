"""The templates, and how they write names, dates and other people's text."""

import json
import re
from datetime import date
from functools import cache
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from chronicle.plurals import counted
from chronicle.publish import charts, facts

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def fill(template: str, **content: object) -> str:
    return NOT_IN_XML.sub(" ", _templates().get_template(template).render(content))


def heading(name: str) -> str:
    words = re.sub(r"[-_]+", " ", name).strip() or name
    return words[:1].upper() + words[1:]


def is_web_address(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


def _day(day: date, form: str = "%B %Y") -> str:
    return f"{day.day} {day:{form}}"


def _markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>&|~#$])", r"\\\1", " ".join(text.split()))


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("chronicle.publish"),
        autoescape=select_autoescape(["html", "xml"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    templates.filters.update(
        heading=heading,
        day=_day,
        counted=counted,
        markdown_text=_markdown_text,
        markdown_url=lambda url: quote(url, safe=":/?#@!$&*+,;=%"),
        setting=lambda value: json.dumps(value, ensure_ascii=False),
        salience=charts.salience,
        across_year=charts.across_year,
        coverage=charts.coverage,
        course=charts.course,
        map_of=charts.map_of,
    )
    templates.globals.update(facts=facts, WORLD=charts.WORLD)
    templates.tests["web_address"] = is_web_address
    return templates
