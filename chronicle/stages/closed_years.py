"""An upgrade rewrites no finished chronicle. A closed year keeps its old draft until someone asks."""

from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from datetime import date

from chronicle.config.method import ChronicleSettings
from chronicle.editing.drafts import Draft
from chronicle.editing.replacements import citations
from chronicle.errors import InputError
from chronicle.fingerprints import article_key
from chronicle.plurals import counted
from chronicle.records import Period
from chronicle.stages.periods import periods_of
from chronicle.stages.versions import code_version
from chronicle.store import articles, census, drafts, progress
from chronicle.store.requests import requested
from chronicle.text.tokens import lemmatizer
from chronicle.workspace import Workspace

STAGE = "rank"
LAST_ARTICLE = "last article"
"""For each draft, the number of the last article that was stored before it."""


def kept(workspace: Workspace, name: str) -> dict[int, Period]:
    """The years that an earlier version ranked, and that no night will add a day to."""
    database, found = workspace.database, {}
    heads, ranked, rules = (
        database.heads(),
        progress.done(database, STAGE),
        workspace.settings.chronicle(name),
    )
    for year in drafts.years(database, name):
        if (head := drafts.head(name, year)) in ranked and requested(database)[-1].last >= date(year, 12, 31):
            draft = workspace.objects.record(heads[head], Draft)
            if draft.version < code_version() and _obeys(workspace, draft, rules):
                found[year] = draft.frame.period
    asked = {}
    with suppress(InputError):  # A faulty query is left to its own stages to report.
        asked = periods_of(workspace, name) if found else {}
    wanted = {year: asked.get(year, own) for year, own in found.items()}
    return {
        year: own for year, own in found.items() if wanted[year].first in own and wanted[year].last in own
    }


def notes(workspace: Workspace, name: str) -> Iterator[tuple[str, bool]]:
    """What to say of each, and whether it leaves out any news."""
    marks = progress.done(workspace.database, LAST_ARTICLE)
    for year, period in kept(workspace, name).items():
        mark = marks.get(drafts.head(name, year))
        late = census.stored_after(workspace.database, int(mark), period) if mark else 0
        without = f", without the {counted(late, 'article')} that came later" if late else ""
        remedy = f"`chronicle backfill --period {year}` writes it again"
        yield f"{year} stays as an earlier version wrote it{without}; {remedy}", bool(late)


def reopen(workspace: Workspace, names: Iterable[str], years: Container[int]) -> None:
    heads = [drafts.head(name, year) for name in names for year in kept(workspace, name) if year in years]
    with workspace.database.transaction() as connection:
        progress.forget(connection, STAGE, heads)


def _obeys(workspace: Workspace, draft: Draft, rules: ChronicleSettings) -> bool:
    """No year is closed to a rule on sources or words."""
    cited = [article for item in draft.items for article in citations(item.entry)]
    if not all(rules.admits(each.source, each.url) for each in cited):
        return False
    if not rules.require and not rules.exclude:
        return True
    lemmas_of, quoted = lemmatizer(workspace.settings.text), {item.quoted for item in draft.items}
    required, excluded = (
        [" ".join(lemmas_of(term)) for term in own] for own in (rules.require, rules.exclude)
    )

    def has(lead: str, phrases: Iterable[str]) -> bool:
        return any(f" {each} " in f" {lead} " for each in phrases)

    return not any(
        has(each.lead, excluded) or (required and each.key in quoted and not has(each.lead, required))
        for each in articles.analyses_by_key(workspace.database, set(map(article_key, cited)))
    )
