"""Checks on the labels, on the event model, and on what a language model answered."""

from collections import Counter
from collections.abc import Mapping
from datetime import date

from chronicle.blocks import blocks_in
from chronicle.checks.validation import Check, error, warning
from chronicle.config.operations import CheckSettings
from chronicle.labels import Labels
from chronicle.records import Period
from chronicle.subediting.usage import Usage
from chronicle.tahbm import Assignments, SharedCounts

LEAST_FOR_SHARES = 100
REFIT = "The snapshot is damaged. Run `chronicle refit`, or restore a backup."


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
        if sizes.total() >= LEAST_FOR_SHARES:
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
