"""Vectors of words, times and events, learned from the news itself. fitting/README.md has the methods.

This file has what can be asked, and by which methods. It imports nothing heavy, so that `--help` is quick.
"""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum


@dataclass(frozen=True)
class EventQuestion:
    id: str
    text: str = ""
    title: str = ""
    day: date | None = None


class TimeMethod(StrEnum):
    DEFAULT = "default"
    GLOBAL = "global"
    EF_MEAN = "ef-mean"
    EF_TFIDF = "ef-tfidf"
    LF_MEAN = "lf-mean"
    LF_TFIDF = "lf-tfidf"
    LF_NER = "lf-ner"


class EventMethod(StrEnum):
    DEFAULT = "default"
    EVENT_CENTRIC = "event-centric"
    NODE2VEC = "node2vec"


class Similarity(StrEnum):
    STORY = "story"
    PRECEDENT = "precedent"
