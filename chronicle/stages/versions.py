"""What each stage's results depend on besides the news: its settings, and the version of its code."""

from chronicle.config import Settings
from chronicle.fingerprints import fingerprint

VERSIONS = {
    "ingest": 3,
    "analyse": 2,
    "bursts": 1,
    "label": 1,
    "sample": 1,
    "embed": 1,
    "stories": 3,
    "lines": 3,
    "rank": 6,
}
"""Raise one with any change to what it stores: `lines` is the cache of the articles' sentences.

A later stage runs again only if its inputs then differ. The sampler keeps the words of the articles that it
has, so a change to the lemmas raises `sample` too.
"""


def code_version() -> int:
    """Grows with any of them."""
    return sum(VERSIONS.values())


def stage_settings(settings: Settings) -> dict[str, str]:
    """For each stage, a fingerprint of its version and of all the settings that its results depend on."""
    analyse = fingerprint(settings.text)
    bursts = fingerprint(analyse, settings.bursts)
    label = fingerprint(analyse, settings.labels)
    sample = fingerprint(analyse, settings.seed, settings.model, settings.bursts.filter and bursts)
    found = {
        "analyse": analyse,
        "bursts": bursts,
        "label": label,
        "sample": sample,
        "embed": fingerprint(analyse, settings.seed),
        "stories": fingerprint(bursts, sample),
        "lines": analyse,
        "rank": fingerprint(
            bursts, label, sample, VERSIONS["lines"], settings.ranking, settings.top, settings.chronicles
        ),
    }
    # Stores of format 1 recorded no version, and their work counts as the first one's.
    return {
        stage: own if VERSIONS[stage] == 1 else fingerprint(own, VERSIONS[stage])
        for stage, own in found.items()
    }
