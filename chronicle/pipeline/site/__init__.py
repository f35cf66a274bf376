"""The static site and its exports. Every file follows from the editions, and can be written again.

Each is replaced whole, so a reader never meets half of one.
"""

import json
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from importlib.resources import files
from pathlib import Path
from typing import Literal

from chronicle.core.errors import WorkspaceError
from chronicle.core.locations import PARTIAL_FILES, write_whole
from chronicle.core.periods import Calendar
from chronicle.core.records import Edition, Entry, Period
from chronicle.method.editing.drafts import excerpt
from chronicle.pipeline.site import exports, pages
from chronicle.pipeline.site.pages import Pages, Shelves
from chronicle.pipeline.site.volumes import Issue, SiteInfo, Volume, on_show

ASSETS = ("site.css", "site.js", "world.svg")
LAYOUT = 4
"""Raise it when the pages change. Those of past editions and events are then written again."""
Redo = Literal["nothing", "pages", "all"]
"""What is written again of past editions, even though the site has it."""


@dataclass(frozen=True)
class _Shelf:
    """A chronicle's folder, and those of its former names."""

    site: Path
    name: str
    aliases: Sequence[str]

    def write(self, folder: str, contents: Mapping[str, str]) -> None:
        """Under a former name, a page redirects. Nothing else can on a static site, so that is a copy."""
        for file, content in contents.items():
            path = f"{folder}{file}"
            for alias in self.aliases:
                moved = pages.redirect(self.name, path) if file.endswith(".html") else content
                write_whole(self.site / _plain(alias) / path, moved.encode())
            write_whole(self.site / _plain(self.name) / path, content.encode())

    def has(self, path: str) -> bool:
        return (self.site / _plain(self.name) / path).exists()

    def remove(self, path: str) -> None:
        for name in (*self.aliases, self.name):
            (self.site / _plain(name) / path).unlink(missing_ok=True)

    def periods_written(self) -> dict[str, Period]:
        """Under any calendar that it has had. A takedown must reach them all."""
        folders = list(home.iterdir()) if (home := self.site / _plain(self.name)).exists() else []
        # Not by a pattern: in a bucket, brackets in the name would be part of it.
        files = (path for each in folders if not each.suffix and (path := each / "chronicle.json").exists())
        found = {
            path.parent.name: json.loads(path.read_bytes())
            for path in files
            if not path.parent.name.isdecimal()
        }
        return {
            name: Period(date.fromisoformat(each["from"]), date.fromisoformat(each["to"]))
            for name, each in found.items()
        }

    def last_written(self, year: int, latest: int) -> int:
        return next((n for n in range(latest, 0, -1) if self.has(f"{year}/editions/{n}.html")), 0)


def write_chronicle(
    site: Path,
    volumes: Sequence[Volume],
    site_info: SiteInfo,
    aliases: Sequence[str] = (),
    calendar: Calendar | None = None,
    *,
    redo: Redo = "nothing",
) -> None:
    """Write the numbered files first, then the files that readers enter by. Volumes are in year order."""
    if not volumes:
        return
    issues = [volume.issue(volume.latest) for volume in volumes]
    latest, shown = issues[-1], on_show(issues)
    shelf = _Shelf(site, latest.edition.name, aliases)
    own = Pages(issues, periods := _periods(issues, calendar or Calendar()), site_info)
    for volume, issue in zip(volumes, issues, strict=True):
        written = 0 if redo == "all" else shelf.last_written(issue.year, volume.latest)
        written = min(written, volume.stale_from - 1) if volume.stale_from else written
        # Going over the newest edition in any case repairs what readers visit most.
        written = min(written, volume.latest - 1) if issue is latest else written
        for number in range(site_info.last_brief(volume.latest) + 1, volume.latest + 1):
            file = f"{issue.year}/editions/{number}.json"
            if number > written or (redo != "nothing" and not shelf.has(file)):
                shelf.write("", {file: exports.as_json(volume.read(number))})
        _write_history(shelf, own, volume, written if redo == "nothing" else 0)
    _write_assets(site)
    is_redone = redo != "nothing" or any(each.stale_from for each in volumes)
    for name, period in ((shelf.periods_written() if is_redone else {}) | periods).items():
        edition = excerpt([each.edition for each in issues if each.edition.period.overlaps(period)], period)
        shelf.write(f"{name}/", {"index.html": own.period(name, edition)} | _exports(edition))
    for issue in issues:
        entrance = {"feed.xml": exports.as_atom(issue, site_info), "index.html": own.year(issue)}
        shelf.write(f"{issue.year}/", entrance | _exports(issue.edition))
    entrance = {
        "years.html": own.all_years(),
        "search.js": exports.as_search_index([each.edition for each in issues]),
        "feed.xml": exports.as_atom(shown, site_info, exports.chronicle_id(volumes)),
        "index.html": own.year(shown, f"{shown.year}/"),
    }
    # Programs tell by chronicle.json how fresh the chronicle is, so it is always the latest year's.
    shelf.write("", entrance | _exports(shown.edition) | {"chronicle.json": exports.as_json(latest.edition)})


def write_front_page(site: Path, shelves: Shelves, site_info: SiteInfo, retired: Container[str] = ()) -> None:
    _write(site, {"index.html": pages.front(shelves, retired, site_info)})


def read(site: Path, name: str) -> bytes | None:
    """One of the site's files, if `name` is that."""
    try:
        path = (site / name).resolve()
        return (
            path.read_bytes()
            if path.is_relative_to(site.resolve()) and not path.match(PARTIAL_FILES)
            else None
        )
    except (OSError, ValueError):
        return None


def remove_partial_files(site: Path) -> None:
    """Those that a killed run left. Nobody else may be writing."""
    for path in site.rglob(PARTIAL_FILES):
        path.unlink()


def _write_history(shelf: _Shelf, own: Pages, volume: Volume, written: int) -> None:
    """Of the editions after number `written`. An edition's page goes last, as the sign that it is done.

    An event's page follows from the last edition that had or dropped it, so older ones need not be read.
    """
    numbers = range(written + 1, volume.latest + 1)
    events: dict[str, tuple[Issue, Entry]] = {}
    for issue in map(volume.issue, numbers):
        earlier = [change.before for change in issue.changes.values() if change.before]
        events |= {entry.id: (issue, entry) for entry in (*earlier, *issue.edition.entries)}
    for issue, entry in events.values():
        shelf.write(f"{issue.year}/", {f"events/{_plain(entry.id)}.html": own.event(issue, entry)})
    last_brief = own.site_info.last_brief(volume.latest)
    shortened = range(max(own.site_info.last_brief(written), 0) + 1, min(last_brief, written) + 1)
    for issue in map(volume.issue, (*shortened, *numbers)):
        if is_brief := issue.number <= last_brief:
            shelf.remove(f"{issue.year}/editions/{issue.number}.json")
        shelf.write(
            f"{issue.year}/", {f"editions/{issue.number}.html": own.numbered(issue, is_brief=is_brief)}
        )


def _periods(issues: Sequence[Issue], calendar: Calendar) -> dict[str, Period]:
    """By name. A calendar year has its edition's page."""
    found = (period for each in issues for period in calendar.over(each.edition.period))
    return {calendar.name(period): period for period in found if calendar != Calendar()}


def _exports(edition: Edition) -> dict[str, str]:
    return {
        "chronicle.md": exports.as_markdown(edition),
        "chronicle.csv": exports.as_csv(edition),
        "chronicle.geojson": exports.as_geojson(edition),
        "timeline.json": exports.as_timeline(edition),
        "chronicle.json": exports.as_json(edition),
    }


def _write_assets(site: Path) -> None:
    static = files("chronicle.pipeline.site") / "static"
    assets = {name: (static / name).read_text("utf-8") for name in ASSETS}
    _write(site, assets | {"chronicle.jsonschema": exports.schema()})


def _write(folder: Path, contents: Mapping[str, str]) -> None:
    for name, content in contents.items():
        write_whole(folder / name, content.encode())


def _plain(name: str) -> str:
    if name in ("", ".", "..") or "/" in name:
        raise WorkspaceError(f"{name!r} cannot name a part of the site. Choose a name that is not a path.")
    return name
