"""What twenty pins and hides in January to June do for July to December.

A simulated editor reads the first half of a built chronicle. They hide entries that a list of right ones
lacks, and pin entries and near misses that it has. The edits are undone after each trial.
"""

import argparse
import json
import random
from datetime import date
from pathlib import Path
from statistics import mean

from benchmarks.chronicles.news import News
from chronicle.core.fingerprints import article_key
from chronicle.core.records import Period
from chronicle.inputs.references import read_reference
from chronicle.method.editing import in_force
from chronicle.method.ranking import Candidate
from chronicle.pipeline.workspace import Workspace
from chronicle.service.edit import Editor

EDITS = 20


def simulate(editor, news, right, year, seed):
    revision = editor.years()[year]
    entries = sorted([*revision.edition.entries, *revision.near_misses], key=lambda entry: entry.rank)
    entries = [entry for entry in entries if entry.date.month <= 6]
    rows = {key: row for row, key in enumerate(news.pool.reports["key"].tolist())}
    chosen = [
        Candidate(e.text, e.date, e.score, [], [rows[article_key(a)] for a in e.articles]) for e in entries
    ]
    judged = list(zip(entries, news.compare(chosen, right).verdicts, strict=True))
    random.Random(seed).shuffle(judged)
    wrong = [e for e, verdict in judged if not verdict.expected and e in revision.edition.entries]
    for entry in wrong[: EDITS // 2]:
        editor.hide(entry.id)
    for entry in [e for e, verdict in judged if verdict.expected][: EDITS // 2]:
        editor.pin(entry.id)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workspace", type=Path, required=True, help="a copy that nobody has edited")
    parser.add_argument("--year", type=int, required=True)
    parser.add_argument(
        "trials", nargs="+", metavar="NAME=FILE", help="a chronicle, and the entries that its editor wants"
    )
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--out", type=Path, help="where to save each July to December, to read or score")
    arguments = parser.parse_args()

    year, workspace = arguments.year, Workspace(arguments.workspace)
    whole, later = (Period(date(year, month, 1), date(year, 12, 31)) for month in (1, 7))
    news = News(workspace, whole)

    def precision(name, right, label):
        chosen = news.chosen(name, later)
        if arguments.out:
            entries = [{"rank": n, "date": str(p.date), "text": p.text} for n, p in enumerate(chosen, 1)]
            arguments.out.mkdir(parents=True, exist_ok=True)
            (arguments.out / f"{label}.json").write_text(json.dumps({"entries": entries}))
        return news.compare(chosen, right).precision(50)

    print("| Chronicle | Wanted | P@50 before | After |\n|---|---|---|---|")
    for name, file in (trial.split("=") for trial in arguments.trials):
        wanted, editor = (
            read_reference(Path(file), workspace.settings.input),
            Editor(workspace, name, "model"),
        )
        label, after = f"{name}-{wanted.name}", []
        before = precision(name, wanted.examples, f"{label}-before")
        for seed in range(arguments.seeds):
            simulate(editor, news, wanted.examples, year, seed)
            after.append(precision(name, wanted.examples, f"{label}-{seed}"))
            for _ in in_force(editor.log()):
                editor.undo()
        print(f"| {name} | {wanted.name} | {before:.2f} | {mean(after):.2f} |", flush=True)


if __name__ == "__main__":
    main()
