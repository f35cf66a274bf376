"""The language that a chronicle's lines should be in."""

from collections import Counter

import regex

from chronicle.core.records import Query, Reference
from chronicle.core.text.dictionary import dictionary
from chronicle.core.text.languages import ENGLISH, likeliest_language, sure_language
from chronicle.pipeline.workspace import Workspace

LINES = 50
"""So many of a reference's lines tell its language."""
FEW_WORDS = 4


def preferred_language(workspace: Workspace, name: str) -> str:
    settings = workspace.settings
    return settings.chronicle(name).language or language_of_reference(
        workspace.reference(name), settings.text.language or ENGLISH
    )


def language_of_reference(reference: Reference, usual: str = ENGLISH) -> str:
    """That of most of its lines, or of its query. Where they do not tell, it is the `usual` one."""
    query = reference.query or Query(like=tuple(each.text for each in reference.examples))
    lines = [*filter(None, [query.about]), *query.like[:: len(query.like) // LINES + 1]]
    votes = Counter(filter(None, map(_language, lines)))
    return votes.most_common(1)[0][0] if votes else usual


def _language(line: str) -> str:
    if not regex.search(r"\p{Latin}", line):
        return likeliest_language(line)
    language, words = sure_language(line), line.split()
    if language in ("", ENGLISH) or len(words) > FEW_WORDS:
        return language
    # "El Niño" and "São Paulo floods" could be English.
    plain = [word for word in words if word.islower()]
    return language if plain and dictionary(ENGLISH).isdisjoint(plain) else ""
