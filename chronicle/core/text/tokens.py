"""Text to lemmas, without stop words and punctuation, and the names among its words.

A lemma of any language but English ends in that language's tag, so no two languages share a lemma.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import chain, islice, pairwise
from threading import Lock
from typing import TYPE_CHECKING
from unicodedata import normalize

import regex

from chronicle.core.errors import WorkspaceError
from chronicle.core.method_settings import TextSettings
from chronicle.core.records import Article
from chronicle.core.text.dictionary import dictionary
from chronicle.core.text.languages import ENGLISH, language_among, language_name
from chronicle.core.text.places import meanings

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Token

LemmasOf = Callable[[str], list[str]]
LEAD_WORDS = 60
"""Where the first paragraph is taken to end in a text that has no paragraph breaks."""
LONGEST_WORD = 200
"""Longer runs without a space are data or addresses, and slow the tokenizer down."""
STEM_LETTERS = 6
"""Where Snowball has no stemmer, a word's beginning stands for all its forms."""
TAG = "@@"
_HAN, _KANA, _THAI = r"\p{Han}", r"\p{Hiragana}\p{Katakana}ー", r"\p{Line_Break=Complex_Context}"
"""The last takes in Lao, Khmer and Burmese."""
_UNSPACED = _HAN + _KANA + _THAI
_WORD = regex.compile(rf"(?:[{_HAN}]{{1,2}}|[{_KANA}]{{1,3}}|[{_THAI}]{{1,5}})\p{{P}}*|[^\s{_UNSPACED}]+")
"""Where there are no spaces, as many characters as a word usually has."""
# Korean has spaces, but joins its particles to the word before them. Hiragana are mostly such particles.
_TOKEN = regex.compile(
    rf"https?://[!-~]+|(?P<number>\d+(?:[.,]\d+)*)|(?P<run>[{_HAN}]+|[{_THAI}]+|\p{{Hangul}}+)"
    rf"|(?P<word>[\p{{Katakana}}ー]+|[^\W\d_\p{{Hangul}}{_UNSPACED}][^\W_\p{{Hangul}}{_UNSPACED}]+)"
)
_CHARACTER = regex.compile(r"\X")
_BEFORE_A_NOUN = regex.compile(
    r"(?i)d(?:e[mnrs]|as|ie)|(?:k?ein|sein|ihr|dies|viel|all)(?:e[mnrs]?)?|[ai]m|beim|vom|zu[mr]|[\d.,]*\d"
)
"""German gives every noun a capital. Names are places, or are no known word and go without an article."""


@dataclass(frozen=True, slots=True)
class Text:
    written: str
    lemmas: Sequence[str]


def tagged(word: str, language: str) -> str:
    return word if language in (ENGLISH, "") else f"{word}{TAG}{language}"


def untagged(lemma: str) -> str:
    return lemma.removesuffix(TAG + language_of(lemma))


def language_of(lemma: str) -> str:
    """Also of several, with spaces between them."""
    _, tag, code = lemma.rpartition(TAG)
    return code if tag and len(code) in (2, 3) and code.isascii() and code.isalpha() else ENGLISH


def length(text: str) -> int:
    """In words, also where a script has no spaces."""
    return len(text.split() if text.isascii() else _WORD.findall(text))


def split_lead(article: Article) -> tuple[str, str]:
    """The title with the first paragraph, and the rest."""
    lead, rest = first_paragraph(article.text)
    return f"{article.title} {lead}", rest


def first_paragraph(text: str) -> tuple[str, str]:
    """And the rest."""
    paragraph = text.partition("\n")[0]
    beyond = len(paragraph) > LEAD_WORDS and next(islice(_WORD.finditer(paragraph), LEAD_WORDS, None), None)
    end = beyond.start() if beyond else len(paragraph)
    return text[:end].rstrip(), text[end:]


class Lemmatizer:
    """Nothing is loaded until it is needed, which takes seconds."""

    def __init__(self, settings: TextSettings, count: Callable[[], Mapping[str, int]] = dict) -> None:
        """`count` gives the number of articles in each language of the news."""
        self._settings, self._count = settings, count

    @cached_property
    def languages(self) -> Mapping[str, int]:
        return {self._settings.language: 1} if self._settings.language else self._count() or {ENGLISH: 1}

    def __call__(self, text: str, language: str | None = None) -> list[str]:
        """A user's words come without a language, and are read in the likeliest of the news's."""
        language = language_among(text, self.languages) if language is None else language
        return self.of(language)(text)

    def of(self, language: str) -> LemmasOf:
        override, name = self._settings.language, self._settings.pipeline
        language = override or language or ENGLISH
        return _lemmas_of(language, name if name and (override or _load(name).lang == language) else None)

    def in_each_language(self, text: str) -> list[list[str]]:
        """But for those in which it has only stop words."""
        return [lemmas for language in self.languages if (lemmas := self(text, language))]

    def phrases(self, terms: Iterable[str]) -> list[str]:
        """To search the news of every language for."""
        return [" ".join(lemmas) for term in terms for lemmas in self.in_each_language(term)]


@cache
def _lemmas_of(language: str, pipeline: str | None) -> LemmasOf:
    if pipeline or language == ENGLISH:
        return _Spacy(language, pipeline)
    if language_name(language) == language and language != "xx":  # That is spaCy's code for any language.
        raise WorkspaceError(
            f"{language!r} is not the code of a language, as 'de' is. Correct [text] in chronicle.toml."
        )
    return _Stems(language)


@cache
def _load(pipeline: str) -> "Language":
    import spacy

    try:
        return spacy.load(pipeline, exclude=["parser", "ner"])
    except (ImportError, OSError) as error:
        raise WorkspaceError(
            f"spaCy cannot load {pipeline!r}. Install it, or correct [text] in chronicle.toml."
        ) from error


def _carries_meaning(token: "Token") -> bool:
    # Stop lists hold "three" and "forty", and in news those are facts.
    if token.like_num:
        return True
    is_word = len(token) > 1 or not token.text.isascii()
    return is_word and not (token.is_stop or token.like_url) and any(map(str.isalpha, token.text))


class _Spacy:
    """English by a table of lemmas, or any language by a pipeline."""

    def __init__(self, language: str, pipeline: str | None) -> None:
        import spacy
        from spacy.lookups import load_lookups

        self._lock = Lock()  # spaCy adds to its vocabulary as it reads.
        self._language, self._in_context = language, pipeline is not None
        self._nlp = _load(pipeline) if pipeline else spacy.blank(ENGLISH)
        tables = load_lookups(ENGLISH, ["lemma_lookup"] if language == ENGLISH else [])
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
        lemmas = (e.lemma_ or self._lookup.get(e.lower_) or e.lower_ for e in tokens if _carries_meaning(e))
        return [tagged("_".join(lemma.lower().split()), self._language) for lemma in lemmas]


class _Stems:
    """Snowball's stems stand in for lemmas, and need no tables. Without spaces, pairs of characters do."""

    def __init__(self, language: str) -> None:
        from spacy.attrs import IDS
        from spacy.util import get_lang_class
        from Stemmer import Stemmer

        try:
            known = get_lang_class("nb" if language == "no" else language).Defaults
        except ImportError:
            known = get_lang_class("xx").Defaults
        is_number = known.lex_attr_getters.get(IDS["LIKE_NUM"], str.isdigit)
        self._stop_words = {word for word in known.stop_words if not is_number(word)}
        try:
            self._stem = Stemmer(
                {"nb": "no", "nn": "no", "hr": "sr", "bs": "sr"}.get(language, language)
            ).stemWord
        except KeyError:
            self._stem = lambda word: word[:STEM_LETTERS]
        self._language, self._lock = language, Lock()  # A stemmer works in a buffer of its own.
        self._chunk_lemmas = lru_cache(maxsize=100_000)(self._analyse)

    def __call__(self, text: str) -> list[str]:
        return list(chain.from_iterable(map(self._chunk_lemmas, normalize("NFKC", text).split())))

    def _analyse(self, chunk: str) -> list[str]:
        with self._lock:
            return [tagged(word, self._language) for word in self._words(chunk.replace("İ", "i").lower())]

    def _words(self, chunk: str) -> Iterator[str]:
        for token in _TOKEN.finditer(chunk):
            if token["run"]:
                pairs = [*map("".join, pairwise(_CHARACTER.findall(token[0])))] or [token[0]]
                yield from (pair for pair in pairs if pair not in self._stop_words)
            elif token.lastgroup and len(token[0]) <= LONGEST_WORD and token[0] not in self._stop_words:
                yield token["number"] or self._stem(token[0]) or token[0]


def is_title_case(text: str) -> bool:
    """Whether So Many Words Are Capitalised that a capital says nothing."""
    long_words = [word for word in text.split()[1:] if len(word) > 3]
    return len([word for word in long_words if not word[0].islower()]) >= 0.9 * len(long_words)


def name_votes(texts: Iterable[str], lemmas_of: LemmasOf, language: str = ENGLISH) -> Counter[str]:
    """Above zero for the lemmas that are mostly capitalised inside a sentence."""
    written: Counter[str] = Counter()
    for text in texts:
        if language == "de":
            for before, word in pairwise(text.split()):
                bare = word.strip(".,:;!?\"'„“")
                is_noun = bare in dictionary(language) and bare.istitle() and not _is_a_place(bare)
                written.update([word.lower()] * 3 if is_noun or _BEFORE_A_NOUN.fullmatch(before) else [word])
        elif not is_title_case(text):
            written.update(text.split()[1:])
    votes: Counter[str] = Counter()
    for word, count in written.items():
        for lemma in lemmas_of(word):
            votes[lemma] += count if word != word.lower() else -2 * count
    return votes


@lru_cache(maxsize=100_000)
def _is_a_place(german: str) -> bool:
    return any(is_usual or each.rank == "country" for each, is_usual in meanings(german, "de").items())
