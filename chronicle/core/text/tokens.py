"""Text to lemmas, without stop words and punctuation, and the names among its words."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain
from threading import Lock
from typing import TYPE_CHECKING

from chronicle.core.errors import WorkspaceError
from chronicle.core.method_settings import TextSettings
from chronicle.core.records import Article

if TYPE_CHECKING:
    from spacy.tokens import Token

LemmasOf = Callable[[str], list[str]]
LEAD_WORDS = 60
"""Where the first paragraph is taken to end in a text that has no paragraph breaks."""
LONGEST_WORD = 200
"""Longer runs without a space are data or addresses, and slow the tokenizer down."""


@dataclass(frozen=True, slots=True)
class Text:
    written: str
    lemmas: Sequence[str]


def split_lead(article: Article) -> tuple[str, str]:
    """The title with the first paragraph, and the rest."""
    paragraph, _, rest = article.text.partition("\n")
    words = paragraph.split(" ", LEAD_WORDS)
    return " ".join([article.title, *words[:LEAD_WORDS]]), " ".join([*words[LEAD_WORDS:], rest])


def _carries_meaning(token: "Token") -> bool:
    # Stop lists hold "three" and "forty", and in news those are facts.
    if token.like_num:
        return True
    is_word = len(token) > 1 or not token.text.isascii()
    return is_word and not (token.is_stop or token.like_url) and any(map(str.isalpha, token.text))


class Lemmatizer:
    def __init__(self, settings: TextSettings) -> None:
        import spacy
        from spacy.lookups import load_lookups

        self._lock = Lock()  # spaCy adds to its vocabulary as it reads.
        self._in_context = settings.pipeline is not None
        try:
            if settings.pipeline:
                self._nlp = spacy.load(settings.pipeline, exclude=["parser", "ner"])
            else:
                self._nlp = spacy.blank(settings.language)
        except (ImportError, OSError) as error:
            name = settings.pipeline or settings.language
            raise WorkspaceError(
                f"spaCy cannot load {name!r}. Install it, or correct [text] in chronicle.toml."
            ) from error
        tables = load_lookups(self._nlp.lang or settings.language, ["lemma_lookup"], strict=False)
        self._lookup = tables.get_table("lemma_lookup", {})
        # Lookup lemmas need no context, so each distinct run of letters is analysed only once.
        self._chunk_lemmas = lru_cache(maxsize=500_000)(self._analyse)

    def __call__(self, text: str) -> list[str]:
        if self._in_context:
            return self._analyse(text[: self._nlp.max_length])
        chunks = (chunk for chunk in text.split() if len(chunk) <= LONGEST_WORD)
        return list(chain.from_iterable(map(self._chunk_lemmas, chunks)))

    def _analyse(self, text: str) -> list[str]:
        with self._lock:
            tokens: Iterable[Token] = self._nlp(text) if self._in_context else self._nlp.tokenizer(text)
        lemmas = (token.lemma_ or self._look_up(token) for token in tokens if _carries_meaning(token))
        return ["_".join(lemma.lower().split()) for lemma in lemmas]

    def _look_up(self, token: "Token") -> str:
        found = self._lookup.get(token.lower_)
        if not found and self._nlp.lang == "de":  # Its table has nouns as they are written.
            found = self._lookup.get(token.text)
        # The French and Catalan tables hold lists.
        return str(found[0] if isinstance(found, list) else found or token.lower_)


@cache
def lemmatizer(settings: TextSettings) -> Lemmatizer:
    return Lemmatizer(settings)


def is_title_case(text: str) -> bool:
    """Whether So Many Words Are Capitalised that a capital says nothing."""
    long_words = [word for word in text.split()[1:] if len(word) > 3]
    return len([word for word in long_words if not word[0].islower()]) >= 0.9 * len(long_words)


def name_votes(texts: Iterable[str], lemmas_of: LemmasOf) -> Counter[str]:
    """Above zero for the lemmas that are mostly capitalised inside a sentence."""
    written: Counter[str] = Counter()
    for text in texts:
        if not is_title_case(text):
            written.update(text.split()[1:])
    votes: Counter[str] = Counter()
    for word, count in written.items():
        for lemma in lemmas_of(word):
            votes[lemma] += count if word != word.lower() else -2 * count
    return votes
