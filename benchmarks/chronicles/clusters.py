"""B-cubed of events and stories on labelled articles, among other news that is moved into their days."""

import argparse
import random
from contextlib import nullcontext
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import chronicle
from benchmarks.sampling import without_sampling
from benchmarks.speed import corpora
from chronicle.core.fingerprints import hash_text
from chronicle.core.records import Period
from chronicle.method.evaluation import b_cubed
from chronicle.pipeline import run
from chronicle.pipeline.stages import stories
from chronicle.pipeline.stages.embed import embed
from chronicle.pipeline.stages.ingest import ingest
from chronicle.pipeline.stages.stories import Manifest, update_stories
from chronicle.pipeline.workspace import Workspace
from chronicle.store import progress


def mixed(labelled, others, seed):
    """Each day of the other news moves as a whole, so that its own events stay together."""
    stream, days = random.Random(seed), [corpora.day_of(record) for record in labelled]
    moves = {
        day: stream.choice(days) + timedelta(stream.randint(-3, 3))
        for day in sorted({record["date"] for record in others})
    }
    records = [*labelled, *(record | {"date": str(moves[record["date"]])} for record in others)]
    return [
        {"id": str(number), "source": "news"} | {field: record[field] for field in ("date", "title", "text")}
        for number, record in enumerate(records)
    ]


def found(records, folder):
    """Each article's event and story."""
    chronicle.init(folder, news=corpora.write(records, folder.with_suffix(".news")))
    days = sorted(map(corpora.day_of, records))
    with Workspace(folder) as workspace:
        ingest(workspace)
        progress.request(workspace.database, period := Period(days[0], days[-1]))
        run.update_model(workspace, period)
        embed(workspace)
        manifest = workspace.objects.record(update_stories(workspace), Manifest)
        members = stories.read_stories(workspace.objects, manifest.blocks_of(period)).members
    originals = {key: (event, story) for key, event, story in members[["key", "event", "story"]].tolist()}
    by_key = {key: originals[original] for key, original in members[["key", "original"]].tolist()}
    return [by_key.get(hash_text("news", each["id"], each["date"]), (each["id"],) * 2) for each in records]


def scores(groups, labelled):
    return " | ".join(f"{score:.3f}" for score in b_cubed(groups, [each["cluster"] for each in labelled]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled", type=Path, help="a folder of JSON Lines whose articles have a `cluster`")
    parser.add_argument("other", type=Path, help="a folder of JSON Lines with other news")
    parser.add_argument("--size", type=int, default=8000, help="how many other articles")
    parser.add_argument("--seed", type=int, default=0, help="of the days that those are moved to")
    given = parser.parse_args()

    labelled = corpora.read(given.labelled)
    records = mixed(labelled, corpora.read(given.other)[: given.size], given.seed)
    print(
        "| Model | Events: precision | recall | F1 | Stories: precision | recall | F1 |\n" + "|---" * 7 + "|"
    )
    for name, patch in {"TaHBM": nullcontext, "Its TF-IDF start": without_sampling}.items():
        with TemporaryDirectory() as scratch, patch():
            events, told = zip(*found(records, Path(scratch, "workspace"))[: len(labelled)], strict=True)
        print(f"| {name} | {scores(events, labelled)} | {scores(told, labelled)} |", flush=True)


if __name__ == "__main__":
    main()
