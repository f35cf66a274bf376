"""Sample news with the truth behind it, and the files that a user would have in its place."""

import csv
import json
from dataclasses import asdict, dataclass
from datetime import date
from itertools import groupby
from pathlib import Path

from chronicle.errors import InputError
from chronicle.records import Article, Example, Period, Reference


@dataclass(frozen=True, slots=True)
class Story:
    """What happened. `report_ids` leaves out the previews, reactions and explainers in `article_ids`."""

    date: date
    topic: str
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
                {k: v for k, v in asdict(each).items() if k not in ("date_from", "instant")}
                for each in articles
            )
            lines = (json.dumps(row, default=str, ensure_ascii=False) for row in rows)
            (folder / f"{month}.jsonl").write_text("\n".join(lines) + "\n", encoding="utf-8")


def write_reference(reference: Reference, folder: Path) -> Path:
    """Write `<name>.csv` and return its path."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{reference.name}.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["date", "text"])
        writer.writerows((example.date, example.text) for example in reference.examples)
    return path
