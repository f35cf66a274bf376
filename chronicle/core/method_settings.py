"""How news becomes a chronicle."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from chronicle.core.periods import MONTHS, Calendar

Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=1)]
Days = Annotated[int, Field(ge=0, le=366)]
PRESETS: dict[str, dict[str, dict[str, object]]] = {
    "default": {},
    "paper": {
        "bursts": {"filter": True},
        "labels": {"similarity": 0.4, "days_before": 0, "days_after": 10},
        "model": {
            "beta_event": 0.0001,
            "weigh_words": False,
            "events_per_day": 5000 / 730,
            "tau": 0.5,
            "max_words": 10_000,
            "sweeps": 2000,
            "optimise": False,
            "sample_relevance": True,
        },
        "ranking": {"method": "paper", "svm_c": 0.1},
    },
}


def _known_language(code: str) -> str:
    from babel import Locale

    if code not in Locale("en").languages:
        raise ValueError(f"{code!r} is not the code of a language, as 'de' is")
    return code


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)


class TextSettings(Table):
    """How articles are split into words, and how copies are recognised."""

    language: str | None = None
    """Read every article as this language, such as `de`. By default, each article's own is detected."""
    pipeline: str | None = None
    """An installed spaCy pipeline for the articles of its language, such as `en_core_web_sm`. Far slower."""
    duplicate_overlap: Annotated[float, Field(gt=0, le=1)] = 0.8
    """The share of three-word sequences that two articles have in common to count as one text."""
    duplicate_days: Days = 3
    """How many days back an article's original is looked for."""


class BurstSettings(Table):
    """How sudden rises in a word's use are detected."""

    filter: bool = False
    """Keep articles out of the event model unless their title or first paragraph has a burst word."""
    scale: Annotated[float, Field(gt=1, le=100)] = 3.0
    """How many times its usual rate a word has while it bursts."""
    transition_cost: Positive = 2.5
    """The log-likelihood that a burst must gain to start."""
    window_days: Annotated[Days, Field(ge=1)] = 60
    """The trailing window that gives a word's usual rate."""
    lag_days: Days = 3
    """How long a day's states stay provisional."""
    min_history_days: Days = 14
    """With fewer days of news in the window, the filter passes everything."""


class LabelSettings(Table):
    """How a reference's entries are matched with articles, to train the ranker."""

    similarity: Share = 0.22
    """The TF-IDF cosine with a reference entry from which an article is a positive example."""
    hit_similarity: Share = 0.2
    """The cosine from which an article of any date is too close to an entry to be a negative example."""
    days_before: Days = 1
    """How many days before an entry's date a positive article may be dated."""
    days_after: Days = 2
    """How many days after an entry's date a positive article may be dated."""


class ModelSettings(Table):
    """The model that groups articles into events. fitting/README.md explains its symbols."""

    topics: Annotated[Count, Field(le=1000)] = 50
    """K, the number of topics."""
    alpha: Positive = 0.05
    """The prior on topics, given relevance."""
    beta_topic: Positive = 0.005
    """The prior on each word of a topic."""
    beta_event: Positive = 0.006
    """The prior on each word of an event, on average."""
    vocabulary: Count = 30_000
    """The nominal number of words. Times a beta, it is that prior's total mass."""
    weigh_words: bool = True
    """Share an event's prior among words by their frequency, so that rare words tie articles more."""
    gamma_relevance: Positive = 0.05
    """The prior on relevance."""
    gamma_switch: Positive = 0.5
    """The prior on an article's share of event words."""
    epsilon: Positive = 0.01
    """The prior on events, given a topic."""
    events_per_day: Positive = 40_000.0
    """Event slots per day of news. Times epsilon, it is the weight of starting a new event."""
    tau: Positive = 1.0
    """Days added to every event's sigma."""
    max_sigma: Positive = 4.0
    """The bound on an event's sigma, in days, before tau is added."""
    max_span_days: Annotated[Days, Field(ge=1)] = 14
    """The most days between an event's first and last article."""
    max_words: Count = 60
    """How many of an article's first words the model reads."""
    start_similarity: Share = 0.2
    """The cosine from which a new article starts in an existing event."""
    sweeps: Count = 6
    """Gibbs sweeps over the reopened days."""
    optimise: bool = True
    """End with merge and split moves, and put each article in its likeliest event."""
    sample_relevance: bool = False
    """Sample relevance within the model. Applies only while the workspace has one chronicle."""


class RankingSettings(Table):
    """How stories are scored."""

    method: Literal["default", "paper"] = "default"
    """`paper` ranks single events by the paper's five features and quotes their earliest article."""
    svm_c: Positive = 0.003
    """How far the pairwise SVM follows the reference."""
    stories_per_month: Count = 20_000
    """In a month with more stories than this, only the largest and most prominent are ranked or found.
    This bounds the memory. An edition says how many were left out."""


class ChronicleSettings(Table):
    """The rules of one chronicle. NAME is its reference's file name without the suffix."""

    top: Count | None = None
    """The maximum number of entries in one period. By default, that period's share of the top-level `top`."""
    period: Literal["month", "quarter", "year"] = "year"
    """The length of its periods. Each gets its own share of entries, and its own page."""
    first_month: Annotated[int, Field(ge=1, le=12)] = 1
    """The month in which its year begins. A fiscal year is named after the year in which it ends.
    Editions stay by calendar year, so a period that spans two is filled from each by its share of days."""
    require: tuple[str, ...] = ()
    """Make entries only of articles with one of these words or phrases in their title or first paragraph."""
    exclude: tuple[str, ...] = ()
    """Use no article with one of these words or phrases in its title or first paragraph."""
    sources: tuple[str, ...] = ()
    """Quote and cite only these sources: each a name, or a domain with its subdomains.
    One that is not in the news, among the feeds or forgotten fails the check `spelling`."""
    exclude_sources: tuple[str, ...] = ()
    """Quote and cite none of these sources, even in edited entries and past editions.
    One that looks misspelt fails the check `spelling`."""
    guidance: Annotated[str, Field(max_length=500)] | None = None
    """A sentence for the language model on what belongs, of up to 500 characters. It is published."""
    language: Annotated[str, AfterValidator(_known_language)] | None = None
    """The language that its lines are preferred in, such as `de`. By default, its reference's or query's."""

    @property
    def calendar(self) -> Calendar:
        return Calendar(MONTHS[self.period], self.first_month)

    def admits(self, source: str, url: str) -> bool:
        """Whether an article from there may be quoted and cited."""
        is_wanted = not self.sources or any(is_from(name, source, url) for name in self.sources)
        return is_wanted and not any(is_from(name, source, url) for name in self.exclude_sources)


def is_from(name: str, source: str, url: str) -> bool:
    """By the source's name, or by a domain in that name or in the link. A domain may have a path."""
    domain, path = domain_and_path(name)
    return name.strip().casefold() == source.casefold() or (
        "." in domain
        and any(
            f".{own}".endswith(f".{domain}") and f"{rest}/".startswith(f"{path}/")
            for own, rest in map(domain_and_path, (source, url))
        )
    )


@lru_cache(1024)
def domain_and_path(address: str) -> tuple[str, str]:
    place, slash, path = re.sub(r"^\w+://|[?#].*", "", address.strip().lower()).partition("/")
    domain = place.rpartition("@")[2].partition(":")[0].rstrip(".").removeprefix("www.")
    if "xn--" in domain:
        with suppress(UnicodeError):
            domain = domain.encode().decode("idna")
    return domain, (slash + path).rstrip("/")
