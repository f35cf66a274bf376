"""Folders of JSON Lines news, and the smaller and larger corpora that are made of them."""

import gzip
import json
import math
import re
from collections import Counter
from contextlib import ExitStack
from datetime import date, timedelta
from functools import cache
from string import ascii_lowercase
from zlib import crc32

import numpy as np

FIELDS, WORD = ("title", "text"), re.compile(r"[^\W\d_]+")


def read(folder):
    """In date order."""
    found = []
    for path in sorted(folder.rglob("*.jsonl*")):
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
            found += (record | {"date": record["date"][:10]} for record in map(json.loads, lines))
    return sorted(found, key=lambda record: record["date"])


def write(records, folder):
    """A file for each month."""
    folder.mkdir(parents=True)
    with ExitStack() as stack:
        opened = cache(
            lambda month: stack.enter_context((folder / f"{month}.jsonl").open("w", encoding="utf-8"))
        )
        for record in records:
            opened(record["date"][:7]).write(json.dumps(record) + "\n")
    return folder


def day_of(record):
    return date.fromisoformat(record["date"])


def enlarged(records, size):
    """Fuller days. Each further copy is moved round the calendar, and respells some of the rarest words.

    So many are respelt that the vocabulary grows by Heaps' law, with the exponent that `records` show.
    """
    first, days = day_of(records[0]), (day_of(records[-1]) - day_of(records[0])).days + 1
    copies, uses = -(-size // len(records)), words_of(records)
    exponent = math.log2(len(uses) / len(words_of(records[::2])))
    rarest = sorted(uses, key=lambda word: (uses[word], crc32(word.encode())))
    for copy in range(copies):
        share = (copy + 1) ** exponent - copy**exponent if copy else 0
        ending = "q" + "".join(ascii_lowercase[int(digit)] for digit in str(copy))
        new = set(rarest[: round(share * len(rarest))])

        def respelt(word, new=new, ending=ending):
            return word[0] + ending * (word[0].lower() in new)

        # An even sample, if the last copy is not needed whole.
        for place in np.linspace(0, len(records) - 1, min(len(records), size - copy * len(records))).round():
            record = records[int(place)]
            day = first + timedelta(((day_of(record) - first).days + copy * (days // copies)) % days)
            texts = {field: WORD.sub(respelt, record.get(field, "")) for field in FIELDS}
            yield {"date": str(day), "source": record.get("source", "")} | texts


def words_of(records):
    return Counter(
        word.lower() for record in records for field in FIELDS for word in WORD.findall(record.get(field, ""))
    )
