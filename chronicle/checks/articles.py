"""Checks on the articles of a night or a backfill."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from statistics import median

from chronicle.blocks import stretches
from chronicle.checks.validation import Check, error, warning
from chronicle.config.operations import CheckSettings
from chronicle.formats.records import NOT_NEWS
from chronicle.records import Period

WEEKS_COMPARED = 4
LEAST_USUAL = 5
"""Below this many articles a day, a day without any is chance."""
LEAST_USUAL_VOLUME = 10
LEAST_FOR_SHARES = 20
MAX_UNUSABLE = 0.05
MAX_WORDLESS = 0.2


@dataclass(frozen=True)
class Delivery:
    """What one source delivered on one day."""

    day: date
    source: str
    articles: int
    duplicates: int
    wordless: int


@dataclass(frozen=True)
class FileRead:
    path: str
    records: int
    set_aside: Mapping[str, int]
    """By reason."""
    error: str | None


class _Volumes:
    def __init__(self, deliveries: Sequence[Delivery]) -> None:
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


def article_checks(
    period: Period,
    is_night: bool,
    deliveries: Sequence[Delivery],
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


def _unusable(file: FileRead) -> tuple[str, float]:
    reasons = Counter(file.set_aside)
    records = file.records - reasons.pop(NOT_NEWS, 0)
    [(commonest, _)] = reasons.most_common(1)
    found = f"{reasons.total()} of {records} set aside in {file.path}, most for: {commonest}"
    return found, reasons.total() / max(records, 1)


LEAST_MISSED = 10
"""Fewer missing articles than this may be chance."""
LEAST_DAYS = 3
"""A week in which a source delivered on this many days shows its habits."""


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


def since_renaming(deliveries: Sequence[Delivery], min_volume: float) -> list[Delivery]:
    """Drop what came before a day on which new sources alone delivered a fair share of the usual volume."""
    by_day: dict[date, list[Delivery]] = {}
    for each in sorted(deliveries, key=lambda each: each.day):
        by_day.setdefault(each.day, []).append(each)
    kept: list[list[Delivery]] = []
    for today in by_day.values():
        if {each.source for day in kept for each in day}.isdisjoint(each.source for each in today):
            totals = [sum(each.articles for each in day) for day in (*kept, today)]
            if kept and totals[-1] >= min_volume * median(totals[:-1]):
                kept.clear()
        kept.append(today)
    return [each for day in kept for each in day]
