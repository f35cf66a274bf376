"""The default ranker with one part taken out at a time."""

from dataclasses import replace
from unittest.mock import patch

from chronicle.method.ranking import shortlist

GROUPS = {
    "belonging": ["belonging"],
    "attention": ["same day", "next day", "next days", "reports", "outlets", "days as an outlet's top story"],
    "novelty": ["days before", "weeks before", "burst", "onset", "name onset"],
    "storylines": ["storyline", "background", "echoes", "days in the news", "overlap"],
    "tolls": ["dead", "dead, where that is usual", "ten dead"],
    "directness": ["line", "a direct line"],
    "the judge's grades": [
        "line matters",
        "its greatest line matters",
        "its lines matter",
        "outdone by a later step",
        "outdone by an earlier step",
    ],
    "the paper's score": ["the paper's score", "P(s=1|e)"],
}


def variants(ranker):
    """Each name with its ranker. The patch holds until the next one is asked for."""
    model = ranker.weights.story
    for group, names in GROUPS.items():
        story = replace(
            model, weights={name: each for name, each in model.weights.items() if name not in names}
        )
        yield f"without {group}", replace(ranker, weights=replace(ranker.weights, story=story))
    with patch.object(shortlist, "SAME_STORY", 2.0):
        yield "without joining stories", ranker
