"""The site's pages. Links are relative, so the site reads alike from a folder and under any address."""

import json
import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from chronicle.core.records import Citation, Edition, Entry, Period, Relative
from chronicle.core.text import counted, marking
from chronicle.pipeline.site import charts
from chronicle.pipeline.site.volumes import Issue, SiteInfo

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
NEAR_DAYS = 180
Shelves = Sequence[tuple[Edition, Sequence[int]]]
"""The edition that each chronicle has on show, and its years."""


def fill(template: str, **content: object) -> str:
    return NOT_IN_XML.sub(" ", _templates().get_template(template).render(content))


def heading(name: str) -> str:
    words = re.sub(r"[-_]+", " ", name).strip() or name
    return words[:1].upper() + words[1:]


def is_web_address(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


def front(shelves: Shelves, retired: Container[str], site_info: SiteInfo) -> str:
    running = [shelf for shelf in shelves if shelf[0].name not in retired]
    archive = [shelf for shelf in shelves if shelf[0].name in retired]
    return fill("front.html", root="", shelves=running, archive=archive, site_info=site_info)


def redirect(name: str, path: str) -> str:
    """For a page under a former name of the chronicle."""
    return fill("redirect.html", name=name, target="../" * (path.count("/") + 1) + quote(f"{name}/{path}"))


@dataclass(frozen=True)
class Pages:
    """Of one chronicle."""

    issues: Sequence[Issue]
    """The current edition of each year, in order."""
    periods: Mapping[str, Period]
    site_info: SiteInfo

    @property
    def subject(self) -> object:
        """What it follows, if it is a saved timeline."""
        made = self.issues[-1].edition.provenance
        return made and made.settings.get("query.timeline")

    def all_years(self) -> str:
        template = "timeline.html" if self.subject else "years.html"
        return self._entrance(template, "", issues=self.issues)

    def year(self, issue: Issue, to_year: str = "") -> str:
        """`to_year` leads from the page to its year's folder. A timeline's front has all its years."""
        content = {"issue": issue, "edition": issue.edition, "to_year": to_year}
        home = "" if to_year else "../"
        if self.subject:
            return self._entrance(
                "timeline.html", home, issues=self.issues if to_year else [issue], **content
            )
        return self._entrance("year.html", home, periods=self._overlapping(issue.edition.period), **content)

    def period(self, label: str, edition: Edition) -> str:
        """A month, a quarter or a fiscal year. Its entries lead to the pages of their calendar years."""
        near = self._overlapping(edition.period.widened(NEAR_DAYS, NEAR_DAYS))
        return self._entrance("period.html", "../", label=label, edition=edition, periods=near)

    def numbered(self, issue: Issue, *, is_brief: bool = False) -> str:
        """It says nothing of later editions or other years, and so does not change with them."""
        return self._fill(
            "edition.html", "../../", issue=issue, edition=issue.edition, to_year="../", is_brief=is_brief
        )

    def event(self, issue: Issue, entry: Entry) -> str:
        """For an entry of this edition, or for one that left with it."""
        change, shown = issue.changes.get(entry.id), {entry.id, entry.text}
        shown |= {each.title for each in (*entry.articles, *(turn.article for turn in entry.developments))}
        return self._fill(
            "event.html",
            "../../",
            issue=issue,
            edition=issue.edition,
            to_year="../",
            entry=entry,
            exit=change if change and change.kind not in ("new", "updated") else None,
            related=list(_unseen(entry.related, issue, shown)),
            precedents=list(_unseen(entry.precedents, issue, shown)),
        )

    def _overlapping(self, days: Period) -> list[str]:
        return [label for label, own in self.periods.items() if own.overlaps(days)]

    def _entrance(self, template: str, home: str, **content: object) -> str:
        return self._fill(template, home, years=[each.year for each in self.issues], **content)

    def _fill(self, template: str, home: str, **content: object) -> str:
        """`home` leads from the page to its chronicle's folder."""
        own = {"name": self.issues[-1].edition.name, "subject": self.subject, "site_info": self.site_info}
        return fill(template, root=f"{home}../", home=home, **own, **content)


def _day(day: date, form: str = "%B %Y") -> str:
    return f"{day.day} {day:{form}}"


def _markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>&|~#$])", r"\\\1", " ".join(text.split()))


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("chronicle.pipeline.site"),
        autoescape=select_autoescape(["html", "xml"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    templates.filters.update(
        heading=heading,
        lang=marking.attributes,
        isolated=marking.isolated,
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
    templates.globals.update(facts=charts, WORLD=charts.WORLD)
    templates.tests["web_address"] = is_web_address
    return templates


def _unseen(relatives: Sequence[Relative], issue: Issue, shown: set[str]) -> Iterator[Entry | Citation]:
    """Each as its entry, if it has one. Two may have the same. Adds the ids and lines to `shown`."""
    for relative in relatives:
        own = issue.entry_of.get(relative.event)
        names = {relative.article.title, *((own.id, own.text) if own else ())}
        if shown.isdisjoint(names):
            yield own or relative.article
        shown |= names
