"""What is expected of articles, labels, the event model, a language model's answers and an edition."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from difflib import get_close_matches
from statistics import median

from chronicle.core.method_settings import ChronicleSettings, domain_and_path
from chronicle.core.periods import blocks_in, stretches
from chronicle.core.records import REMOVED, Edition, Period, Provenance
from chronicle.core.settings import CheckSettings
from chronicle.core.text import listed
from chronicle.inputs.formats import NOT_NEWS
from chronicle.method.labels import Labels
from chronicle.method.subediting import Usage
from chronicle.method.tahbm import Assignments, SharedCounts
from chronicle.pipeline.checks import Check, error, warning
from chronicle.store.census import FileRead, SourceDay

WEEKS_COMPARED = 4
LEAST_USUAL = 5
"""Below this many articles a day, a day without any is chance."""
LEAST_USUAL_VOLUME = 10
LEAST_FOR_SHARES = 20
MAX_UNUSABLE = 0.05
MAX_WORDLESS = 0.2
LEAST_MISSED = 10
"""Fewer missing articles than this may be chance."""
LEAST_DAYS = 3
"""A week in which a source delivered on this many days shows its habits."""
MISSPELT = 0.85
"""How alike two names are, if one is a slip for the other."""
SPELLING = error(
    "spelling", "known names in chronicle.toml", "Correct it or take it out, unless it is right."
)
LEAST_FOR_TURNOVER = 10
FEW = 2
"""So many entries may go from the shortest edition."""
CHOOSING = ("top", "chronicles", "ranking", "subeditor", "query")
"""The settings that say how many entries there are."""
FAULT = "The last edition stays up. This is a fault in the ranking: please report it."
LEAST_MODELLED = 100
REFIT = "The snapshot is damaged. Run `chronicle refit`, or restore a backup."


def article_checks(
    period: Period,
    is_night: bool,
    deliveries: Sequence[SourceDay],
    files: Sequence[FileRead],
    settings: CheckSettings,
) -> list[Check]:
    """`deliveries` covers the period and some weeks of news before it."""
    volumes = _Volumes(deliveries)
    busy = {
        day: n
        for day, each in volumes.by_day.items()
        if day in period and (n := each.total()) >= LEAST_FOR_SHARES
    }
    duplicates: Counter[date] = Counter()
    wordless: Counter[date] = Counter()
    for each in deliveries:
        duplicates[each.day] += each.duplicates
        wordless[each.day] += each.wordless
    silences = stretches(day for day in period if volumes.is_silent(day))
    return [
        (error if is_night else warning)(
            "delivery", "articles from the usual sources", "Put the missing news in inbox/ and run again."
        ).true([(f"none on {days}", False) for days in silences]),
        warning(
            "volume",
            f"each source to deliver {settings.min_volume:.0%} of what is usual for the weekday",
            "See whether that source is late or has moved.",
        ).between(
            [row for day in volumes.by_day if day in period for row in volumes.against_usual(day)],
            least=settings.min_volume,
        ),
        warning(
            "duplicates",
            f"at most {settings.max_duplicates:.0%} of a day's articles to be duplicates",
            "See whether a source repeats old news or delivers a notice in place of its articles.",
        ).between(
            [(f"{duplicates[day]} of {n} on {day}", duplicates[day] / n) for day, n in busy.items()],
            most=settings.max_duplicates,
        ),
        warning(
            "empty-text",
            f"at most {MAX_WORDLESS:.0%} of a day's articles to have no words",
            "See whether the title and text columns hold the right thing.",
        ).between(
            [(f"{wordless[day]} of {n} on {day}", wordless[day] / n) for day, n in busy.items()],
            most=MAX_WORDLESS,
        ),
        warning(
            "dates-and-fields",
            f"a usable date and some text in {1 - MAX_UNUSABLE:.0%} of each file's records",
            "`chronicle inspect FILE` lists them. Correct the file; it is read again when it changes.",
        ).between(
            [_unusable(file) for file in files if file.set_aside.keys() - {NOT_NEWS}], most=MAX_UNUSABLE
        ),
        warning("files", "every news file to be readable", "The other files were read.").true(
            [((file.error or "").rstrip("."), file.error is None) for file in files]
        ),
    ]


def silence(counts: Mapping[date, int], through: date, least_days: int) -> Period | None:
    """The days up to `through` on which a source has delivered nothing, if that is unlike it."""
    last = max(counts)
    if (through - last).days < least_days:
        return None
    quiet = Period(last + timedelta(1), through)
    latest = Period(last, last).widened(6, 0)
    weeks = [
        {day.weekday(): counts.get(day - timedelta(weeks=back), 0) for day in latest}
        for back in range(WEEKS_COMPARED)
    ]
    # The weeks before a young source began say nothing, though a feed's first poll leaves strays in them.
    if regular := [back for back, week in enumerate(weeks) if sum(map(bool, week.values())) >= LEAST_DAYS]:
        del weeks[regular[-1] + 1 :]
    usual = {weekday: median(week[weekday] for week in weeks) for weekday in range(7)}
    missed = [usual[day.weekday()] for day in quiet if usual[day.weekday()]]
    return quiet if len(missed) >= least_days and sum(missed) >= LEAST_MISSED else None


def since_renaming(deliveries: Sequence[SourceDay], min_volume: float) -> list[SourceDay]:
    """Drop what came before a day on which new sources alone delivered a fair share of the usual volume."""
    by_day: dict[date, list[SourceDay]] = {}
    for each in sorted(deliveries, key=lambda each: each.day):
        by_day.setdefault(each.day, []).append(each)
    kept: list[list[SourceDay]] = []
    for today in by_day.values():
        if {each.source for day in kept for each in day}.isdisjoint(each.source for each in today):
            totals = [sum(each.articles for each in day) for day in (*kept, today)]
            if kept and totals[-1] >= min_volume * median(totals[:-1]):
                kept.clear()
        kept.append(today)
    return [each for day in kept for each in day]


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


def label_checks(labels: Labels, settings: CheckSettings) -> list[Check]:
    counts = {"positive": len(labels.positives), "negative": labels.negatives}
    return [
        warning(
            "label-counts",
            f"at least {settings.min_labels} articles of each class",
            "Add news of the reference's period, or more entries to the reference.",
        ).between([(f"{count} {kind}", count) for kind, count in counts.items()], least=settings.min_labels)
    ]


def model_checks(
    period: Period,
    articles: Assignments,
    stored: Mapping[date, int],
    counts: SharedCounts,
    block_totals: tuple[int, int],
    settings: CheckSettings,
) -> list[Check]:
    """`stored` is how many articles of each day the model should hold. `block_totals` sums all blocks'
    articles and topic words."""
    held = Counter(map(date.fromordinal, articles.days.tolist()))
    shared = int(counts.relevance_topic_counts.sum()), int(counts.cell_counts.sum())
    sums = [
        (f"{counted} {kind} in the shared counts and {total} in the blocks", counted - total)
        for kind, counted, total in zip(("articles", "topic words"), shared, block_totals, strict=True)
    ]
    negative = int((counts.cell_counts < 0).sum() + (counts.relevance_topic_counts < 0).sum())
    largest = []
    for block in blocks_in(period):
        sizes = Counter(articles.within(block).events.tolist())
        if sizes.total() >= LEAST_MODELLED:
            size = max(sizes.values())
            largest.append(
                (f"{size} of {sizes.total()} in one event in {block.first:%Y-%m}", size / sizes.total())
            )
    return [
        error("counts", "the model's counts to add up", REFIT).between(
            [*sums, (f"{negative} negative counts", negative)], 0, 0
        ),
        error("articles-held", "the model to hold each day's articles", REFIT).between(
            [
                (f"{held[day]} of {stored.get(day, 0)} on {day}", held[day] - stored.get(day, 0))
                for day in sorted({*held, *stored})
            ],
            0,
            0,
        ),
        error(
            "largest-event",
            f"no event to hold over {settings.max_event_share:.0%} of the articles",
            "See whether a source floods the news with one text, or whether [model] is set too loosely.",
        ).between(largest, most=settings.max_event_share),
    ]


def answer_checks(usage: Usage, most: float) -> list[Check]:
    causes = ", ".join(f"{count} {cause}" for cause, count in sorted(usage.failures.items()))
    failed = (
        [(f"{causes or 'none'} of {usage.requests}", usage.failed / usage.requests)] if usage.requests else []
    )
    return [
        warning(
            "answers",
            f"at most {most:.0%} of the requests to the language model to fail",
            "Their stories were ranked without it, and the next run asks again. Check the service, its key, "
            "and the settings under [subeditor].",
        ).between(failed, most=most)
    ]


class _Volumes:
    def __init__(self, deliveries: Sequence[SourceDay]) -> None:
        self.by_day: dict[date, Counter[str]] = {}
        for each in sorted(deliveries, key=lambda each: each.day):
            self.by_day.setdefault(each.day, Counter())[each.source] = each.articles

    def before(self, day: date) -> list[Counter[str]]:
        """The same weekday in the latest weeks with news, or any days while there are too few of those.

        So a weekend without news comes to be usual, and an outage never does.
        """
        earlier = [other for other in self.by_day if other < day]
        weeks = {other - timedelta((other - day).days % 7) for other in earlier[-7 * WEEKS_COMPARED :]}
        alike = sorted(other for other in weeks if other >= earlier[0])
        chosen = (alike if len(alike) > 1 else earlier)[-WEEKS_COMPARED:]
        return [self.by_day.get(other, Counter()) for other in chosen]

    def is_silent(self, day: date) -> bool:
        history, today = self.before(day), self.by_day.get(day, Counter())
        is_busy = bool(history) and median(each.total() for each in history) >= LEAST_USUAL
        return is_busy and not any(source in today for each in history for source in each)

    def against_usual(self, day: date) -> list[tuple[str, float]]:
        history, today = self.before(day), self.by_day[day]
        usual = {source: median(each[source] for each in history) for source in set().union(*history)}
        return [
            (
                f"{today[source]} from {source or 'no named source'} on {day}, usually {count:g}",
                today[source] / count,
            )
            for source, count in sorted(usual.items())
            if count >= LEAST_USUAL_VOLUME
        ]


def _unusable(file: FileRead) -> tuple[str, float]:
    reasons = Counter(file.set_aside)
    records = file.records - reasons.pop(NOT_NEWS, 0)
    [(commonest, _)] = reasons.most_common(1)
    found = f"{reasons.total()} of {records} set aside in {file.path}, most for: {commonest}"
    return found, reasons.total() / max(records, 1)


def _nearest(name: str, among: Iterable[str]) -> str | None:
    """The one that it would be a misspelling of."""
    written = {each.casefold(): each for each in sorted(among)}
    return next((written[each] for each in get_close_matches(name.casefold(), written, 1, MISSPELT)), None)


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
