from datetime import date, timedelta

from chronicle.core.records import Article
from chronicle.core.settings import Settings
from chronicle.core.text.tokens import lemmatizer
from chronicle.method import fitted
from chronicle.method.embeddings.words import WordVectors
from chronicle.method.fitted import phrasing
from chronicle.method.stories.vocabulary import Tally, Vocabulary
from chronicle.method.telling import Report, read_lines
from chronicle.method.telling.options import BestLine

DAY = date(2020, 3, 2)


def report(title, text="", days=0, language="en"):
    article = Article(f"{title} {days}", DAY + timedelta(days), title, text)
    return Report(article, read_lines(article, lemmatizer(Settings().text), language))


def teller(reports, language="en"):
    tally = Tally.of([each.article for each in reports], [each.lines[0].lemmas for each in reports])
    vocabulary = Vocabulary(tally, WordVectors.train([["a"]], 0))
    return BestLine(vocabulary, phrasing(language), lambda lines, days: {}, fitted.weights().line)


def tell(*reports, language="en"):
    [told] = teller(reports, language).tell([reports])
    return told
