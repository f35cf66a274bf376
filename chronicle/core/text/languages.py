"""Which language a text is in, by py3langid's model. Languages go by their codes of ISO 639-1."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import regex
from babel import Locale
from scipy import sparse
from scipy.special import softmax

from chronicle.core.arrays import Floats
from chronicle.core.records import Article
from chronicle.core.text.dictionary import dictionary

ENGLISH = "en"
BYTES = 400
"""Of a text's beginning. More tell nothing new."""
TEXTS_AT_ONCE = 4096
TEMPERATURE = 3
"""The model counts overlapping runs of letters as if each were new evidence."""
SURE = 0.9
STRANGE = 0.01
"""The odds of another language against English, where no article around speaks for either."""
LINES = 50
"""So many of a reference's lines tell its language."""
FEW_WORDS = 4
RARE = 0.01
"""A language with less than this share of the news is not the first guess for a user's words."""


def with_languages(articles: Sequence[Article], override: str | None = None) -> list[Article]:
    """A headline is easily mistaken, so it leans to the sure articles of its source and day, then of its day.

    No other day counts, so nights and a backfill find the same.
    """
    if override or not articles:
        return [replace(each, language=override or "") for each in articles]
    codes, fits = _model().codes, _fits([f"{each.title}\n{each.text[:BYTES]}" for each in articles])
    sure = (softmax(fits, axis=1) >= SURE).astype(np.float32)
    days = [each.date for each in articles]
    of_day, of_source = _summed(sure, days), _summed(sure, [(each.date, each.source) for each in articles])
    # An article is no witness for itself.
    of_day, of_source = of_day - sure, of_source - sure
    odds = of_source + (of_day + _odds()) / (of_day.sum(axis=1, keepdims=True) + 1)
    best = (fits + np.log(odds)).argmax(axis=1)
    return [replace(each, language=codes[at]) for each, at in zip(articles, best.tolist(), strict=True)]


def language_among(text: str, languages: Mapping[str, int]) -> str:
    """The likeliest for a user's words, given how many articles each language has."""
    least = RARE * sum(languages.values()) if text.isascii() else 0
    likely = [code for code, articles in languages.items() if articles >= least]
    if len(likely) < 2:
        return likely[0] if likely else ENGLISH
    fits = dict(zip(_model().codes, _fits([text])[0].tolist(), strict=True))
    return max(likely, key=lambda code: fits.get(code, -np.inf) + np.log(languages[code]))


def language_of_lines(lines: Sequence[str], usual: str = ENGLISH) -> str:
    """That of most of a reference's lines, or of a question. Where they do not tell, the `usual` one."""
    votes = Counter(filter(None, map(_language_of_line, lines[:: len(lines) // LINES + 1])))
    return votes.most_common(1)[0][0] if votes else usual


def _language_of_line(line: str) -> str:
    if not regex.search(r"\p{Latin}", line):
        return likeliest_language(line)
    language, words = sure_language(line), line.split()
    if language in ("", ENGLISH) or len(words) > FEW_WORDS:
        return language
    # "El Niño" and "São Paulo floods" could be English.
    plain = [word for word in words if word.islower()]
    return language if plain and dictionary(ENGLISH).isdisjoint(plain) else ""


def likeliest_language(text: str) -> str:
    """English, unless the text alone speaks against it."""
    return _model().codes[int((_fits([text])[0] + np.log(_odds())).argmax())]


def sure_language(text: str) -> str:
    """Empty if the text alone does not tell."""
    shares = softmax(_fits([text])[0])
    return _model().codes[shares.argmax()] if shares.max() >= SURE else ""


def language_name(code: str) -> str:
    return str(Locale(ENGLISH).languages.get(code, code))


class _Model:
    """The library takes one text at a time, in Python. Its automaton and weights take thousands here."""

    def __init__(self) -> None:
        from py3langid.langid import MODEL_FILE, LanguageIdentifier

        model = LanguageIdentifier.from_model_file(MODEL_FILE)
        # The others are mostly dialects, which take headlines from their standard languages.
        model.set_languages([code for code in model.labels if len(code) == 2])
        self.codes: list[str] = model.labels
        self._classes = [self.codes.index(code) for code in model.nb_classes]
        self._weights = model.nb_ptc
        self._moves = np.asarray(model.tk_nextmove).reshape(-1, 256)
        self._rows, self._features = np.asarray(model.tk_row), np.array(model.tk_output, np.int32)

    def fits(self, texts: Sequence[str]) -> Floats:
        encoded = [(e.lower() if e.isupper() else e).encode(errors="ignore")[:BYTES] for e in texts]
        lengths, letters = np.array([*map(len, encoded)]), np.array(encoded)[:, None].view(np.uint8)
        states, features = np.zeros(len(texts), np.intp), np.empty(letters.shape, np.int32)
        for at in range(letters.shape[1]):
            states = self._moves[self._rows[states], letters[:, at]]
            features[:, at] = np.where(at < lengths, self._features[states], -1)
        columns, used = pd.factorize(features[features >= 0], sort=True)
        counts = sparse.csr_array(
            (np.ones(len(columns), np.float32), (np.nonzero(features >= 0)[0], columns)),
            shape=(len(texts), len(used)),
        )
        scores = counts.log1p() @ self._weights[used].astype(np.float32)
        fits = np.full((len(texts), len(self.codes)), -np.inf, np.float32)
        for column, code in enumerate(self._classes):  # A language has a class for each of its scripts.
            fits[:, code] = np.maximum(fits[:, code], scores[:, column])
        return fits / TEMPERATURE


_model = cache(_Model)


def _fits(texts: Sequence[str]) -> Floats:
    """Texts by languages: log-likelihoods."""
    starts = range(0, len(texts), TEXTS_AT_ONCE)
    return np.concatenate([_model().fits(texts[at : at + TEXTS_AT_ONCE]) for at in starts])


def _odds() -> Floats:
    return np.where(np.array(_model().codes) == ENGLISH, 1, STRANGE).astype(np.float32)


def _summed(rows: Floats, groups: Sequence[Any]) -> Floats:
    """For each row, the sum of its group's."""
    numbers = pd.factorize(np.fromiter(groups, object))[0]
    members = sparse.csr_array((np.ones(len(rows), np.float32), (numbers, np.arange(len(rows)))))
    return np.asarray((members @ rows)[numbers])
