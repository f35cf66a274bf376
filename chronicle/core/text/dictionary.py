"""A language's ordinary words, from spaCy's tables of lemmas. Some twenty languages have those."""

import gzip
import json
from functools import cache

import spacy_lookups_data


@cache
def dictionary(language: str) -> frozenset[str]:
    words: set[str] = set()
    for name, path in getattr(spacy_lookups_data, language, {}).items():
        if name.startswith("lemma_lookup"):
            table = json.loads(gzip.decompress(path.with_suffix(".json.gz").read_bytes()))
            words.update(table, (each if isinstance(each, str) else each[0] for each in table.values()))
    return frozenset(words)
