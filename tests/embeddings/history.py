"""Invented events: each of four types befalls each of six places, one story a season."""

import json
from dataclasses import asdict
from datetime import date, timedelta
from functools import cache
from itertools import product

from chronicle.core.method_settings import TextSettings
from chronicle.core.text.tokens import Lemmatizer
from chronicle.method.embeddings.index import EventIndex, EventText, analyse
from chronicle.method.stories.vocabulary import Vocabulary

PLACES = {
    "Arvon": "Telmar",
    "Brisk": "Oduna",
    "Corlu": "Vessia",
    "Dunmar": "Quell",
    "Eskil": "Norrin",
    "Faro": "Zembla",
}
TYPES = {
    "quake": (
        "A strong earthquake destroys houses in {}",
        "Rescuers search the rubble of houses after the earthquake in {}",
        "An aftershock of the earthquake halts rescuers in {}",
    ),
    "vote": (
        "Voters queue to cast ballots in the election in {}",
        "The opposition disputes the ballots of the election in {}",
        "A recount gives the opposition the election in {}",
    ),
    "strike": (
        "Dockers begin a strike over wages in {}",
        "The union rejects an offer on wages as the strike spreads in {}",
        "The union and the dockers end the strike in {}",
    ),
    "fever": (
        "An outbreak of fever fills hospitals in {}",
        "Doctors ask for vaccines as the fever outbreak grows in {}",
        "Vaccines against the fever reach doctors and hospitals in {}",
    ),
}
STORIES = {
    f"{kind}-{town}": date(2010, 1, 10) + timedelta(150 * (7 * number % 24))
    for number, (kind, town) in enumerate(product(TYPES, PLACES))
}
"""The first day of each."""
EVENTS = [
    EventText(
        f"{kind}-{town}-{step}",
        STORIES[f"{kind}-{town}"] + timedelta(2 * step),
        text.format(f"{town}, {country}."),
        kind,
        (town, country),
    )
    for (kind, texts), (town, country) in product(TYPES.items(), PLACES.items())
    for step, text in enumerate(texts)
] + [
    EventText(
        "dam-0", date(2012, 5, 5), "A plaque honours the engineers of the Hollin dam, which burst in 1987."
    ),
    EventText("dam-1", date(2017, 5, 5), "Mourners mark 30 years since the Hollin dam burst."),
    EventText("blank", date(2015, 1, 1), "And so on."),
]


def index_of(reports):
    lemmas_of = Lemmatizer(TextSettings())
    texts, tally, vectors = analyse(reports, lemmas_of)
    return EventIndex(texts, Vocabulary(tally, vectors), lemmas_of)


@cache
def index():
    return index_of(EVENTS)


def ids(hits):
    return [index().reports.events[hit.row] for hit in hits]


def write_lines(path, records):
    path.write_text("".join(json.dumps(record, default=str) + "\n" for record in records), encoding="utf-8")
    return path


def write_events(path):
    return write_lines(path, ({"id": each.event} | asdict(each) for each in EVENTS))
