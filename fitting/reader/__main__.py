"""Train, calibrate and export the reader: python -m fitting.reader DATA"""

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from pydantic import TypeAdapter

from chronicle.core.text.places import countries
from chronicle.method.reader import ROLES
from chronicle.method.reader.bundle import (
    CARD,
    NETWORK,
    SHIPPED,
    TOKENIZER,
    WEIGHTS,
    Base,
    Bundle,
    Card,
    base_files,
    read_bundle,
)
from chronicle.method.reader.network import Network, Tokenizer
from fitting.reader.calibration import calibrated, report
from fitting.reader.facts import fit_facts
from fitting.reader.labels import LabelledLine, LabelledPair, read_entries, read_labels
from fitting.reader.model import Model
from fitting.reader.training import RATE, start_countries, train

BASE = Base(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    {
        WEIGHTS: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        TOKENIZER: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
    },
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the labelled corpora")
    parser.add_argument("--out", type=Path, default=SHIPPED)
    parser.add_argument("--passes", type=int, default=3)
    parser.add_argument("--rate", type=float, default=RATE)
    parser.add_argument(
        "--checkpoint", type=Path, help="keep the weights here, and go on from them next time"
    )
    parser.add_argument(
        "--from-round", type=int, default=1, help="the first that the checkpoint has not learnt"
    )
    args = parser.parse_args()
    torch.manual_seed(0)
    lines, pairs = read_labels(args.data)
    print(f"{len(lines):,} lines and {len(pairs):,} pairs", flush=True)
    files = base_files(BASE)
    model, tokenizer = Model(files[WEIGHTS], len(countries())), Tokenizer(files[TOKENIZER])
    start_countries(model, tokenizer)
    if args.checkpoint and args.checkpoint.exists():
        model.load_state_dict(torch.load(args.checkpoint), strict=False)
    train(
        model,
        tokenizer,
        *([e for e in each if not e.is_held_back] for each in (lines, pairs)),
        args.passes,
        args.rate,
        args.from_round,
    )
    if args.checkpoint:
        torch.save(dict(model.named_parameters()), args.checkpoint)
    export(model, BASE, files, *([e for e in each if e.is_held_back] for each in (lines, pairs)), args.out)
    if args.out == SHIPPED:
        fit_facts(list(read_entries(args.data)), Network(read_bundle(SHIPPED), files))


def export(
    model: Model,
    base: Base,
    files: Mapping[str, Path],
    lines: Sequence[LabelledLine],
    pairs: Sequence[LabelledPair],
    folder: Path,
) -> None:
    """What is calibrated and measured is the exported network, as users run it."""
    folder.mkdir(parents=True, exist_ok=True)
    model.export(folder / NETWORK)
    network = (folder / NETWORK).read_bytes()
    card = Card(base, list(countries()), dict.fromkeys(ROLES, (1.0, 0.0)), {"genres": 1, "relations": 1})
    card = calibrated(card, Network(Bundle(card, {NETWORK: network}), files), lines, pairs)
    (folder / CARD).write_bytes(TypeAdapter(Card).dump_json(card) + b"\n")
    report(Network(Bundle(card, {NETWORK: network}), files), lines, pairs)


if __name__ == "__main__":
    main()
