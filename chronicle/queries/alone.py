"""What the reader finds in single articles, with no other report to go by."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from chronicle.config import Settings
from chronicle.reader.network import network
from chronicle.records import Article, Facts
from chronicle.telling.facts import facts
from chronicle.telling.lines import SENTENCES, headline
from chronicle.telling.witnesses import Said, witnesses
from chronicle.text.sentences import OPENING_CHARACTERS, opening

SURE_OF_LANGUAGE = 0.9


@dataclass(frozen=True)
class Alone:
    language: str | None
    """By ISO 639-1. None if the text is too short to tell."""
    sentences: tuple[str, ...]
    day: date
    """Of the happening. It is the article's own unless that names another."""
    facts: Facts

    def as_record(self) -> dict[str, object]:
        """For JSON. The unknown is left out."""
        return dict(_ALONE.dump_python(self, mode="json", exclude_none=True))


_ALONE = TypeAdapter(Alone)


def read_alone(articles: Sequence[Article], settings: Settings) -> Iterator[Alone]:
    openings = [opening(each, settings.text.language, SENTENCES) for each in articles]
    # A text without a full stop is a headline by another name.
    lines = [
        [*filter(None, [headline(each.title), *own])] or [headline(each.text[:OPENING_CHARACTERS])]
        for each, own in zip(articles, openings, strict=True)
    ]
    stories = [[Said(each, line) for line in own] for each, own in zip(articles, lines, strict=True)]
    for article, own, heard in zip(articles, openings, witnesses(stories, network()), strict=True):
        known = facts(heard)
        language, probability = _identifier().classify(" ".join(each.text for each in heard))
        day = known.day.value if known.day else article.date
        yield Alone(language if probability >= SURE_OF_LANGUAGE else None, tuple(own), day, known)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
