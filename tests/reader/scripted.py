"""A reader that is told its answers, for the tests of what is made of them."""

import re
from datetime import date, timedelta

import numpy as np

from chronicle.core.records import Article
from chronicle.method.reader import SKIM_AXES, Judgements, Mark, Reading, Relation
from chronicle.method.telling.witnesses import Said, witnesses

DAY = date(2020, 3, 4)
"""A Wednesday."""
RELATIONS = {
    "same": Relation(0.98, 0.01, 0.01, 0),
    "turn": Relation(0.01, 0.98, 0.01, 0),
    "aside": Relation(0, 0.02, 0.98, 0),
    "other": Relation(0.01, 0.01, 0, 0.98),
    "doubtful": Relation(0.55, 0, 0, 0.45),
}
_MARK = re.compile(r"\[([^|\]]+)\|(\w+)(?:\|([A-Z]{2}))?(?:\|([\d.]+))?\]")


def marked(written):
    """The text and the marks of "kills [9|dead] in [Lima|scene|PE|0.7]"."""
    marks = []
    while found := _MARK.search(written):
        words, role, country, probability = found.groups()
        likely = {country: 0.95} if country else {}
        marks.append(
            Mark(role, found.start(), found.start() + len(words), float(probability or 0.99), likely)
        )
        written = written[: found.start()] + words + written[found.end() :]
    return written, tuple(marks)


class Scripted:
    def __init__(self):
        self.readings, self.relations = {}, {}

    def learn(self, written, relation="same", genre="report"):
        text, marks = marked(written)
        self.readings[text], self.relations[text] = Reading({genre: 1.0}, marks), RELATIONS[relation]
        return text

    def read(self, lines):
        return [self.readings.get(line, Reading({"report": 1.0})) for line in lines]

    def relate(self, pairs):
        return [self.relations[pair.other.split(" | ")[-1]] for pair in pairs]

    def judge(self, lines):
        """A report is direct and printable, and nothing else is. All are of one kind, and matter alike."""
        odds = np.array([3.0 if "report" in each.genres else -3.0 for each in self.read(lines)])
        return Judgements(np.zeros((len(lines), SKIM_AXES), np.float32), odds, odds, np.full(len(lines), 4.0))

    skim = judge


def heard(*headlines):
    """Each is a marked headline, perhaps with its day, relation and genre. By default they come one a day."""
    reader, said = Scripted(), []
    for number, each in enumerate(headlines):
        written, days, *more = (each, number) if isinstance(each, str) else each
        text = reader.learn(written, *more)
        said.append(Said(Article(str(number), DAY + timedelta(days), text), text))
    return witnesses([said], reader)[0]
