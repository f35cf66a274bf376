"""Print the timings of benchmarks/README.md. Each corpus is a folder with two years of JSON Lines."""

import argparse
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import corpora, disk, runs, sweeps

PARTS = ["sweeps", "builds", "nights", "archive", "start-up", "disk"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for corpus in ("--headlines", "--abstracts", "--full-text"):
        parser.add_argument(corpus, type=Path, required=True)
    parser.add_argument("--reference", type=Path, required=True, help="of the headlines' first year")
    parser.add_argument("--abstracts-reference", type=Path, required=True, help="of their first year")
    parser.add_argument("--peer", required=True, help="a command that writes chronicles from the headlines")
    parser.add_argument("--repeats", type=int, default=2, help="of each build; the quickest counts")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    given = parser.parse_args()

    folders = {"Headlines": given.headlines, "Abstracts": given.abstracts, "Full text": given.full_text}
    with TemporaryDirectory() as name:
        scratch = Path(name)
        rows = {
            "sweeps": chain.from_iterable(sweeps.measure(n, corpora.read(f)) for n, f in folders.items()),
            "builds": runs.builds(given.headlines, given.reference, given.peer, given.repeats, scratch),
            "nights": runs.nights(given.headlines, given.reference, scratch),
            "archive": runs.archive(given.abstracts, given.abstracts_reference, scratch),
            "start-up": runs.start_up(),
            "disk": disk.measure(scratch),
        }
        print("| Measure | Result |\n|---|---|")
        for part in given.only:
            for measure, result in rows[part]:
                print(f"| {measure} | {result} |", flush=True)


if __name__ == "__main__":
    main()
