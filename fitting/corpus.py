"""A workspace of some corpus's news, and its labels."""

from collections import Counter
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from chronicle.core.records import Article, Period
from chronicle.core.text.sentences import clean_title
from chronicle.core.text.tokens import is_title_case, lemmatizer
from chronicle.method.fitted import TOKEN
from chronicle.method.telling import read_lines
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles
from fitting.labels import digest, read_labels

LEAST_USES, LEAST_SHARE = 3, 0.1
"""In lower case, for a word to be a common one and no name."""


class JudgedLine(NamedTuple):
    text: str
    is_printable: bool
    grade: str
    """Of its story."""


class Corpus:
    def __init__(self, folder: Path) -> None:
        self.name, self.workspace, self.labels = folder.name, Workspace(folder), read_labels(folder.name)

    @cached_property
    def articles(self) -> dict[str, Article]:
        stored = articles.read(self.workspace.database, Period(date.min, date.max))
        return {each.article.id: each.article for each in stored}

    @property
    def texts(self) -> list[str]:
        return [
            text
            for each in self.articles.values()
            for text in (clean_title(each.title), each.text[:300])
            if text
        ]

    @cached_property
    def common_words(self) -> set[str]:
        uses = Counter(
            word for text in self.texts if not is_title_case(text) for word in TOKEN.findall(text)[1:]
        )
        return {
            word
            for word, count in uses.items()
            if word.isalpha()
            and word.islower()
            and count >= max(LEAST_USES, LEAST_SHARE * uses[word.capitalize()])
        }

    @cached_property
    def lines(self) -> list[JudgedLine]:
        """Those that are still read as they were when they were labelled."""
        lemmas_of = lemmatizer(self.workspace.settings.text)
        judged = [
            (line, each.grade) for each in self.labels if each.grade != "off-topic" for line in each.lines
        ]
        texts = {
            (name, digest(line.written)): line.written
            for name in {line.article for line, _ in judged}
            for line in read_lines(self.articles[name], lemmas_of, "en")
        }
        found = ((texts.get((line.article, line.digest)), line.is_printable, grade) for line, grade in judged)
        return [JudgedLine(*each) for each in found if each[0]]
