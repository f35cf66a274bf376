from datetime import date, timedelta

import numpy as np

from chronicle.core.records import Article
from chronicle.core.settings import Settings
from chronicle.core.text.tokens import Lemmatizer
from chronicle.method.embeddings.words import WordVectors
from chronicle.method.reader.bundle import weights
from chronicle.method.stories.vocabulary import Tally, Vocabulary
from chronicle.method.telling import Report, read_lines
from chronicle.method.telling.options import BestLine
from tests.reader.scripted import Scripted

DAY = date(2020, 3, 2)


def report(title, text="", days=0, language="en"):
    article = Article(f"{title} {days}", DAY + timedelta(days), title, text)
    return Report(article, read_lines(article, Lemmatizer(Settings().text), language))


def vocabulary_of(reports):
    tally = Tally.of([each.article for each in reports], [each.lines[0].lemmas for each in reports])
    return Vocabulary(tally, WordVectors.train([["a"]], 0))


def tell(*reports, indirect=()):
    """The reader takes every line for a direct report, but for those of the `indirect` ones."""
    reader = Scripted()
    for line in (line for each in indirect for line in each.lines):
        reader.learn(line.written, genre="other")
    teller = BestLine(vocabulary_of(reports), reader, lambda lines, _: np.zeros(len(lines)), weights(), "en")
    [told] = teller.tell([reports])
    return told
