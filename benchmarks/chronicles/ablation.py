"""The default ranker with one part taken out at a time."""

from dataclasses import replace
from unittest.mock import patch

from chronicle.method.ranking import default, shortlist
from chronicle.method.telling.options import FirstParagraph

GROUPS = {
    "relevance": ["belonging", "line's belonging", "storyline's belonging"],
    "wording": ["foreign wording", "kind", "lines' kind"],
    "attention": ["same day", "next day", "next days", "reports", "outlets", "days as an outlet's top story"],
    "novelty": ["days before", "weeks before", "burst", "onset", "name onset"],
    "storylines": ["storyline", "background", "echoes", "days in the news", "overlap"],
    "figures": ["figure", "dead", "ten dead"],
    "directness": ["line", "printable lead"],
    "decisiveness": ["momentous lead", "momentous line", "momentous reports", "outdone by a later step"],
    "the paper's five": ["P(s=1|e)", "P(e|z)", "sigma", "|D|", "|D|/sigma"],
}


def variants(ranker, pool):
    """Each name with its ranker. The patches hold until the next one is asked for."""
    yield "without learning", replace(ranker, learned={})
    prior = ranker.prior(pool).weights
    for group, names in GROUPS.items():
        yield (
            f"without {group}",
            replace(ranker, learned=ranker.learned | {name: -prior[name] for name in names}),
        )
    with patch.object(shortlist, "SAME_STORY", 2.0):
        yield "without joining stories", ranker
    with patch.object(default, "BestLine", lambda *_: FirstParagraph()):
        yield "without choosing the sentence", ranker
