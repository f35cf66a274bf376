"""Checks on a chronicle's rules. A misspelt one would publish nothing, or what it was meant to keep out."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from difflib import get_close_matches

from chronicle.checks.expect import error
from chronicle.checks.validation import Check
from chronicle.config.method import ChronicleSettings, domain_and_path
from chronicle.formats.text import listed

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
