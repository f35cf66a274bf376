"""Fictional news from an invented world, with the truth about which articles tell which story."""

import csv
import json
import re
from calendar import monthrange
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date, timedelta
from itertools import cycle, groupby
from operator import attrgetter
from pathlib import Path
from random import Random
from typing import TypeVar

from chronicle.core.errors import InputError
from chronicle.core.records import Article, Example, Period, Reference
from chronicle.fiction import world
from chronicle.fiction.world import Angle, StoryKind

CHOICE = re.compile(r"\[([^\[\]]*)\]")
RANGE = re.compile(r"<(\d+)-(\d+)>((?:,?0)*)")  # Trailing zeros make a round number: <2-9>,000.
A_BEFORE_VOWEL = re.compile(r"\b([Aa]) (?=[aeiouAEIOU8]|1[18](?!\d))(?!one\b|uni|use)")
SMALL_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")

T = TypeVar("T")

TOPICS = ("disasters", "politics", "sports")
MONTHLY_STORIES = dict.fromkeys(TOPICS, (2.5, 16)) | {"other": (5, 42)}  # Major and minor.
WEEKDAY_FEATURES, WEEKEND_FEATURES = 5.5, 3
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
REACH = 12  # No article appears more days than this outside the month that made it.
TOWN_ROTA = 13  # A town's turn comes once in this many months, so it seldom recurs within a year.


@dataclass(frozen=True, slots=True)
class Story:
    """What happened. `report_ids` leaves out the previews, reactions and explainers in `article_ids`."""

    date: date
    topic: str
    kind: str
    major: bool
    summary: str
    article_ids: frozenset[str]
    report_ids: frozenset[str]


@dataclass(frozen=True, slots=True)
class Fiction:
    """A period's articles and the stories they cover, both in date order.

    A story names only articles that are here, and may itself be dated just outside the period.
    Daily features, such as market reports, belong to no story.
    """

    articles: tuple[Article, ...]
    stories: tuple[Story, ...]

    def reference(self, topic: str, period: Period) -> Reference:
        """The chronicle that a perfect editor would write: one line for each major story."""
        examples = tuple(
            Example(story.date, story.summary)
            for story in self.stories
            if story.major and story.topic == topic and story.date in period
        )
        if not examples:
            raise InputError(
                f"The fiction has no major story on {topic!r} in {period}. "
                "Choose another topic or a longer period."
            )
        return Reference(topic, examples)

    def write_news(self, folder: Path) -> None:
        """Write one JSON Lines file a month."""
        folder.mkdir(parents=True, exist_ok=True)
        for month, articles in groupby(self.articles, lambda article: article.date.isoformat()[:7]):
            rows = (
                {k: v for k, v in asdict(each).items() if k not in ("date_from", "instant", "language")}
                for each in articles
            )
            lines = (json.dumps(row, default=str, ensure_ascii=False) for row in rows)
            (folder / f"{month}.jsonl").write_text("\n".join(lines) + "\n", encoding="utf-8")


def generate(period: Period, *, seed: int = 0, volume: float = 1.0, on_the_map: bool = False) -> Fiction:
    """The news of a period. A day's articles depend on `seed` and `volume`, but not on `period`.

    Its places are invented too, unless it is to be `on_the_map`.
    """
    months = sorted({day.replace(day=1) for day in period.widened(REACH, REACH)})
    rooms = [Newsroom(month, seed, world.real_places() if on_the_map else world.places()) for month in months]
    for room in rooms:
        room.fill_month(volume)
    articles = [article for room in rooms for article in room.articles if article.date in period]
    ids = {article.id for article in articles}
    stories = [
        replace(story, article_ids=story.article_ids & ids, report_ids=story.report_ids & ids)
        for room in rooms
        for story in room.stories
        if story.article_ids & ids
    ]
    return Fiction(
        tuple(sorted(articles, key=attrgetter("date", "id"))),
        tuple(sorted(stories, key=attrgetter("date", "summary"))),
    )


def write_reference(reference: Reference, folder: Path) -> Path:
    """Write `<name>.csv` and return its path."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{reference.name}.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["date", "text"])
        writer.writerows((example.date, example.text) for example in reference.examples)
    return path


class StoryFacts(dict[str, str]):
    """The facts of one story, each drawn from its template when first mentioned.

    `{name}` is a fact: drawn once, it is the same in all of a story's articles. `[this|that]` and the range
    `<2-40>` are drawn afresh at each use, so within a sentence they should hold only paraphrases or trivia.
    """

    def __init__(self, templates: Mapping[str, str], rng: Random) -> None:
        self.templates = templates
        self.rng = rng

    def __missing__(self, name: str) -> str:
        self[name] = self._fill(self.templates[name])
        return self[name]

    def sentence(self, template: str) -> str:
        text = A_BEFORE_VOWEL.sub(r"\1n ", self._fill(template))
        return text[:1].upper() + text[1:]

    def _fill(self, template: str) -> str:
        choices = 1
        while choices:  # Nested choices resolve from the inside out.
            template, choices = CHOICE.subn(lambda match: self.rng.choice(match[1].split("|")), template)
        return RANGE.sub(self._number, template).format_map(self)

    def _number(self, match: re.Match[str]) -> str:
        low, high, zeros = match.groups()
        return spell(self.rng.randint(int(low), int(high)) * 10 ** zeros.count("0"))


class Newsroom:
    """What happens in one month, and how the outlets cover it. Each has a random stream of its own."""

    def __init__(self, month: date, seed: int, places: Sequence[dict[str, str]]) -> None:
        self.rng = Random(f"{seed}/{month}")
        self.days = list(Period(month, month.replace(day=monthrange(month.year, month.month)[1])))
        self.places = self._deal(places[(12 * month.year + month.month) % TOWN_ROTA :: TOWN_ROTA])
        self.articles: list[Article] = []
        self.stories: list[Story] = []

    def fill_month(self, volume: float) -> None:
        for section, rates in MONTHLY_STORIES.items():
            kinds = self._deal(world.kinds(section))
            for major, rate in zip((True, False), rates, strict=True):
                for _ in range(self._round(rate * volume)):
                    self._happen(next(kinds), major)
        for day in self.days:
            features = self._deal([kind for kind in world.kinds("daily") if day.weekday() in kind.weekdays])
            rate = WEEKDAY_FEATURES if day.weekday() < 5 else WEEKEND_FEATURES
            for _ in range(max(1, self._round(rate * volume))):
                kind = next(features)
                angle = self.rng.choice(kind.headlines), self.rng.choice(kind.leads)
                self._print(day, angle, kind.details, self._facts(kind, day, major=False))

    def _happen(self, kind: StoryKind, major: bool) -> None:
        day = self.rng.choice([day for day in self.days if day.weekday() in kind.weekdays])
        facts = self._facts(kind, day, major)
        self._cover(kind, day, facts, major)
        if major and self.rng.random() < (0.8 if kind.shared else 0.3):
            # A look-alike: another earthquake that week, or an earlier round of the same cup.
            earlier = day - timedelta(self.rng.randint(2, 6))
            twin = self._facts(kind, earlier, major=False)
            twin.update({name: facts[name] for name in kind.shared})
            self._cover(kind, earlier, twin, major=False)

    def _facts(self, kind: StoryKind, day: date, major: bool) -> StoryFacts:
        facts = StoryFacts({**kind.facts, **(kind.major if major else kind.minor)}, self.rng)
        facts.update(next(self.places), weekday=WEEKDAYS[day.weekday()])
        if "other_town" in kind.facts:
            facts.update({f"other_{name}": value for name, value in next(self.places).items()})
        return facts

    def _cover(self, kind: StoryKind, day: date, facts: StoryFacts, major: bool) -> None:
        # The amount of coverage is a good guide to importance, but not a perfect one.
        prominent = self.rng.random() < (0.92 if major else 0.03)
        extra_reports = self.rng.randint(2, 6) if prominent else self.rng.randint(0, 1)
        lags = [
            0,
            *sorted(self.rng.choices(range(4), (5, 5, 2, 1) if prominent else (1, 1, 0, 0), k=extra_reports)),
        ]
        toll = self.rng.randint(*kind.toll) if major else self.rng.randint(2, 7)

        reports: list[str] = []
        outlets, headlines, leads, updates = (
            self._deal(world.outlets()),
            self._deal(kind.headlines),
            self._deal(kind.leads),
            self._deal(kind.updates),
        )
        for lag in lags:
            facts["toll"] = spell(toll * (lag + 1) // (lags[-1] + 1) if major else toll)
            is_update = major and kind.updates and self.rng.random() < lag / 2
            angle = next(updates) if is_update else (next(headlines), next(leads))
            details = [*kind.details, *kind.background]
            reports += self._print(day + timedelta(lag), angle, details, facts, next(outlets))

        coverage = reports + (list(self._surround(kind, day, facts)) if prominent else [])
        summary = facts.sentence(kind.summary)
        self.stories.append(
            Story(day, kind.topic, kind.name, major, summary, frozenset(coverage), frozenset(reports))
        )

    def _surround(self, kind: StoryKind, day: date, facts: StoryFacts) -> Iterator[str]:
        """Print the articles that concern a story without reporting it."""
        for angles, fewest, most, lags, details in (
            (kind.previews, 1, 2, (-5, -1), kind.background),
            (kind.reactions, 1, 4, (1, 5), [*kind.details, *kind.background]),
            (kind.explainers, 0, 1, (1, 6), kind.background),
        ):
            for angle in self.rng.sample(angles, min(len(angles), self.rng.randint(fewest, most))):
                yield from self._print(day + timedelta(self.rng.randint(*lags)), angle, details, facts)

    def _print(
        self, day: date, angle: Angle, details: Sequence[str], facts: StoryFacts, source: str = ""
    ) -> list[str]:
        """Write an article, which a second outlet may copy, and return the ids."""
        source = source or self.rng.choice(world.outlets())
        title, lead = map(facts.sentence, angle)
        rest = [
            facts.sentence(detail)
            for detail in self.rng.sample(details, self.rng.randint(1, min(3, len(details))))
        ]
        if "dateline" in facts.templates and self.rng.random() < 0.15:
            lead = f"{facts['dateline'].upper()} — {lead}"
        text = "" if self.rng.random() < 0.07 else f"{lead}\n{' '.join(rest)}"
        ids = [self._file(day, title, text, source)]
        if self.rng.random() < 0.06:
            if text and len(rest) > 1 and self.rng.random() < 0.5:
                text = text.removesuffix(f" {rest[-1]}")  # Cut to fit the page.
            copier = self.rng.choice([outlet for outlet in world.outlets() if outlet != source])
            ids.append(self._file(day, title, text, copier))
        return ids

    def _file(self, day: date, title: str, text: str, source: str) -> str:
        article_id = f"{day}-{self.rng.getrandbits(40):010x}"  # Says nothing about the story.
        self.articles.append(
            Article(article_id, day, title, text, source, f"https://news.example/{article_id}")
        )
        return article_id

    def _deal(self, cards: Sequence[T]) -> Iterator[T]:
        """Draw at random, with no repeat until all have been drawn."""
        return cycle(self.rng.sample(cards, len(cards)))

    def _round(self, rate: float) -> int:
        """Round up or down by chance, so that counts average `rate` and vary little."""
        return int(rate + self.rng.random())


def spell(number: int) -> str:
    return SMALL_NUMBERS[number] if number < len(SMALL_NUMBERS) else f"{number:,}"
