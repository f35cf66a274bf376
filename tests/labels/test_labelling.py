from contextlib import closing
from datetime import date

import numpy as np

from chronicle.core.method_settings import LabelSettings
from chronicle.core.records import Example, Period, Reference
from chronicle.method.labels import NEGATIVE, POSITIVE, UNLABELLED, Opening, covered_stretches, label
from chronicle.store.search import Document, TermQuery, open_engine


def reference(*days):
    return Reference("test", tuple(Example(day, "ferry sink marnaholt") for day in days))


def test_the_three_classes(tmp_path):
    news = [
        (date(2024, 1, 11), "ferry sink marnaholt storm", POSITIVE),
        (date(2024, 1, 12), "bank raise rate", NEGATIVE),
        (date(2024, 1, 30), "ferry marnaholt inquiry", UNLABELLED),  # Alike, but too late to be the report.
        (date(2024, 2, 20), "senate pass bill", NEGATIVE),
        (date(2024, 2, 21), "rover win cup", UNLABELLED),  # After the last entry.
    ]
    keys, days = np.arange(len(news)), np.array([day.toordinal() for day, _, _ in news])
    leads = [text.split() for _, text, _ in news]
    listed = reference(date(2024, 1, 10), date(2024, 2, 20))
    with closing(open_engine(tmp_path, None, "test")) as engine:
        engine.identity()
        engine.replace_days({day: [Document(key, leads[key])] for key, (day, _, _) in enumerate(news)})
        lemmas = [example.text.split() for example in listed.examples]
        stored = [Opening(key, day.toordinal(), text) for key, (day, text, _) in enumerate(news)]
        months = stored[:3], stored[3:]
        labels = label(
            listed,
            lemmas,
            months,
            lambda keys: [stored[key] for key in keys],
            lambda asked: engine.search([TermQuery(*each, 10) for each in asked]),
            LabelSettings(),
        )
    assert labels.of(keys, days).tolist() == [expected for _, _, expected in news]
    assert (labels.best_keys(2), labels.negatives) == ({0: [0]}, 2)


def test_a_long_silence_gives_no_negatives():
    days = [date(2020, 1, 1), date(2020, 1, 9), date(2020, 1, 20), date(2022, 5, 1), date(2022, 5, 9)]
    assert covered_stretches(reference(*days)) == [Period(days[0], days[2]), Period(days[3], days[4])]
