"""Chronicles grown night by night, beside the same ones built at once.

Both workspaces are left in OUT, to be scored. Let the nights cross the end of a month or a year.
"""

import argparse
from datetime import date, timedelta
from pathlib import Path

import chronicle
from chronicle.core.fingerprints import article_key
from chronicle.core.records import Period
from chronicle.method.evaluation import b_cubed
from chronicle.method.stories import within
from chronicle.pipeline.stages import stories
from chronicle.pipeline.stages.stories import update_stories
from chronicle.pipeline.workspace import Workspace


def story_of(folder, days):
    """By the key of each article of the days."""
    with Workspace(folder) as workspace:
        manifest = workspace.objects.record(update_stories(workspace), stories.Manifest)
        found = stories.read_stories(workspace.objects, manifest.blocks_of(days.widened(60, 60)))
    return dict(found.members[["key", "story"]][within(found.members, days)].tolist())


def entries(folder, year):
    """The articles that each entry cites, by its chronicle and id."""
    return {
        (each.name, entry.id): set(map(article_key, entry.articles))
        for each in chronicle.status(folder).chronicles
        for entry in chronicle.edition(folder, each.name, year).entries
    }


def grow(folder, nights):
    """For each entry and night: whether its id is still there, and whether its story is."""
    before, stays = entries(folder, year := (nights.first - timedelta(1)).year), []
    for day in nights:
        chronicle.update(folder, day)
        now = entries(folder, year)
        cited = {(name, key) for (name, _), keys in now.items() for key in keys}
        stays += [
            (each in now, each in now or any((each[0], key) in cited for key in keys))
            for each, keys in before.items()
        ]
        before = now
    return stays


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--news", type=Path, required=True)
    parser.add_argument("--reference", type=Path, required=True)
    parser.add_argument(
        "--from", dest="first", type=date.fromisoformat, required=True, help="the first night"
    )
    parser.add_argument("--to", dest="last", type=date.fromisoformat, required=True)
    parser.add_argument("--since", type=date.fromisoformat, required=True, help="the chronicles' first day")
    parser.add_argument("--out", type=Path, required=True)
    arguments = parser.parse_args()

    nights, built, grown = (
        Period(arguments.first, arguments.last),
        arguments.out / "built",
        arguments.out / "grown",
    )
    given = {"news": arguments.news, "references": arguments.reference}
    chronicle.build(built, arguments.since, nights.last, **given)
    chronicle.build(grown, arguments.since, nights.first - timedelta(1), **given)
    ids, stayed = map(sum, zip(*(stays := grow(grown, nights)), strict=True))
    one, other = story_of(grown, nights), story_of(built, nights)
    score = b_cubed([one[key] for key in other], list(other.values()))[2]
    print(f"B-cubed F1 of the stories of {len(other):,} articles, grown against built: {score:.3f}")
    print(
        f"Of {len(stays):,} entries and nights, {ids / len(stays):.3f} are there the next night by their id."
    )
    print(f"Of the {stayed:,} whose story stays in the chronicle, {ids / stayed:.3f} keep their id.")


if __name__ == "__main__":
    main()
