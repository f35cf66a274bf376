"""The methods of Setty's talk, which `--method` selects. No night runs them."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from chronicle.method.embeddings.index import EventIndex

if TYPE_CHECKING:
    from spacy.language import Language

ENGLISH_MODELS = ("en_core_web_sm", "en_core_web_md", "en_core_web_lg")
_NOT_NAMES = {"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"}
_WORD_OR_BREAK = re.compile(r"(?:\w\.){2,}|\w[\w'’-]*|[^\w ]")


def installed_model(language: str) -> str | None:
    return next(filter(find_spec, ENGLISH_MODELS), None) if language == "en" else None


def find_entities(index: EventIndex, texts: Iterable[str], model: str | None) -> Iterator[list[str]]:
    if model and (nlp := _load(model)).has_pipe("ner"):
        for document in nlp.pipe(text[: nlp.max_length] for text in texts):
            yield [entity.text for entity in document.ents if entity.label_ not in _NOT_NAMES]
    else:
        yield from (_runs_of_names(index, text) for text in texts)


@cache
def _load(model: str) -> "Language":
    import spacy

    return spacy.load(model, exclude=["tagger", "parser", "attribute_ruler", "lemmatizer"])


def _runs_of_names(index: EventIndex, text: str) -> list[str]:
    """A capital alone proves nothing in a headline, so the reports must mostly write the word with one."""
    runs: list[list[str]] = [[]]
    for word in _WORD_OR_BREAK.findall(text):
        if word != word.lower() and index.is_name[index.columns_of(index.lemmas_of(word))].any():
            runs[-1].append(word)
        elif runs[-1]:
            runs.append([])
    return [" ".join(run) for run in runs if run]
