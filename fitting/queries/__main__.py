"""Fit the weights of queries. Leave a corpus out to measure on it."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from chronicle.method import fitted
from chronicle.pipeline.workspace import Workspace
from fitting.queries.cases import Questioned
from fitting.queries.judgements import fit


def questioned(folder: Path, encoder: str) -> Questioned:
    workspace = Workspace(folder)
    workspace.settings = workspace.settings.model_copy(update={"encoder": encoder})
    return Questioned(workspace)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m fitting.queries", description=__doc__)
    parser.add_argument("workspaces", nargs="+", type=Path, help="Each is named as its labels.")
    parser.add_argument(
        "--encoded", nargs="+", type=Path, required=True, help="Those to use with the encoder too."
    )
    parser.add_argument("--encoder", default="minilm")
    parser.add_argument(
        "--out", type=Path, default=fitted.FOLDER, help="By default the package's own folder."
    )
    options = parser.parse_args(arguments)
    plain, timelines = [], []
    for each in (questioned(folder, "none") for folder in options.workspaces):
        plain += each.lists()
        timelines += each.timelines()
    encoded = [case for folder in options.encoded for case in questioned(folder, options.encoder).lists()]
    options.out.mkdir(parents=True, exist_ok=True)
    text = json.dumps(asdict(fit(plain, encoded, timelines)), ensure_ascii=False, indent=1)
    (options.out / "queries.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
