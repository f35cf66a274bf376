"""Checks on a chronicle's rules, and on its edition before that replaces the last one."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from difflib import get_close_matches

from chronicle.checks.validation import Check, error, warning
from chronicle.config.method import ChronicleSettings, domain_and_path
from chronicle.config.operations import CheckSettings
from chronicle.formats.text import listed
from chronicle.records import REMOVED, Edition, Provenance

MISSPELT = 0.85
"""How alike two names are, if one is a slip for the other."""
SPELLING = error(
    "spelling", "known names in chronicle.toml", "Correct it or take it out, unless it is right."
)


def table_doubts(name: str, strays: Collection[str]) -> Iterator[tuple[str, Check]]:
    """For a chronicle without a table. `strays` are the tables that name no chronicle."""
    if stray := _nearest(name, strays):
        table = f"[chronicles.{stray}]"
        yield table, SPELLING.true([(f"no chronicle for {table}, which is much like {name!r}", False)])


def source_doubts(
    rules: ChronicleSettings, links: Mapping[str, str], is_known: Callable[[str], bool]
) -> Iterator[tuple[str, Check]]:
    """`links` has one for each source in the news. A source may be excluded before it has any."""
    for key, names in (("sources", rules.sources), ("exclude_sources", rules.exclude_sources)):
        for each in names:
            meant = _nearest(each, [*links, *(domain_and_path(url)[0] for url in links.values())])
            if (meant or key == "sources") and not is_known(each):
                hint = f"but from {meant!r}" if meant else f"only from {listed(sorted(links))}"
                yield f"{each!r} in `{key}`", SPELLING.true([(f"no news from {each!r}, {hint}", False)])


def _nearest(name: str, among: Iterable[str]) -> str | None:
    """The one that it would be a misspelling of."""
    written = {each.casefold(): each for each in sorted(among)}
    return next((written[each] for each in get_close_matches(name.casefold(), written, 1, MISSPELT)), None)


LEAST_FOR_TURNOVER = 10
FEW = 2
"""So many entries may go from the shortest edition."""
CHOOSING = ("top", "chronicles", "ranking", "subeditor", "query")
"""The settings that say how many entries there are."""
FAULT = "The last edition stays up. This is a fault in the ranking: please report it."


def edition_checks(edition: Edition, previous: Edition | None, settings: CheckSettings) -> list[Check]:
    entries, period = edition.entries, edition.period
    before = previous.entries if previous else ()
    events = {event for entry in entries for event in entry.events}
    gone = sum(events.isdisjoint(entry.events) for entry in before)
    turnover = (
        [(f"{gone} of {len(before)} gone", gone / len(before))] if len(before) >= LEAST_FOR_TURNOVER else []
    )
    return [
        error("dates", f"entries from {period}", FAULT).between(
            [(f"entry {entry.rank} on {entry.date}", entry.date.toordinal()) for entry in entries],
            period.first.toordinal(),
            period.last.toordinal(),
        ),
        error("repeated-events", "each event in one entry", FAULT).unique(
            [(f"{event} in entry {entry.rank}", event) for entry in entries for event in entry.events]
        ),
        error("repeated-lines", "no line twice", FAULT).unique(
            [(f"entry {entry.rank}, {entry.text!r}", f"{entry.date} {entry.text}") for entry in entries]
        ),
        error("cited", "a text and an article for each entry", FAULT).true(
            [
                (f"entry {entry.rank} without", bool(entry.text.strip() and entry.articles))
                for entry in entries
            ]
        ),
        error(
            "lost-entries",
            "at least half as many entries as the last edition has",
            "The last edition stays up. No edit or setting explains the loss: look at the news and the "
            "reference, and ask `chronicle explain` about an entry that is missing.",
        ).true(_losses(edition, previous) if previous else []),
        warning(
            "turnover",
            f"at most {settings.max_turnover:.0%} of the last edition's entries to go",
            "That is normal after a change of settings or reference, or a large backfill.",
        ).between(turnover, most=settings.max_turnover),
    ]


def _losses(edition: Edition, previous: Edition) -> list[tuple[str, bool]]:
    """Editors' entries are no part of the ranker's work, and an entry that another took in is not lost.

    Nor is one whose report was forgotten or retracted.
    """
    if _is_asked_otherwise(edition.provenance, previous.provenance):
        return []
    before = [e for e in previous.entries if e.date in edition.period and not e.edits and e.text != REMOVED]
    events = {event for entry in edition.entries for event in entry.events}
    lost = min(sum(events.isdisjoint(entry.events) for entry in before), len(before) - len(edition.entries))
    return [(f"{len(edition.entries)} after {len(before)}", lost <= max(FEW, len(before) / 2))]


def _is_asked_otherwise(now: Provenance | None, before: Provenance | None) -> bool:
    """A reference that has lost examples may be damaged, so it explains nothing."""
    if not now or not before:
        return False
    keys = (key for key in {*now.settings, *before.settings} if key.partition(".")[0] in CHOOSING)
    is_new = now.reference.fingerprint != before.reference.fingerprint
    return (is_new and now.reference.count >= before.reference.count) or any(
        now.settings.get(key) != before.settings.get(key) for key in keys
    )
