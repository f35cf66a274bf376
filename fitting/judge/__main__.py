"""Train and export the judge and its skimmer: python -m fitting.judge DATA"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from sklearn.metrics import average_precision_score, roc_auc_score

from chronicle.method.reader import Judgements
from chronicle.method.reader.bundle import (
    JUDGE,
    SHIPPED,
    SKIMMER,
    TOKENIZER,
    WEIGHTS,
    base_files,
    read_bundle,
)
from chronicle.method.reader.network import Network, Tokenizer
from fitting.encoder import export
from fitting.judge.labels import GradedLine, catalogue, read_lines
from fitting.judge.model import Judge
from fitting.judge.training import RATE, meanings_of, set_axes, tokens_of, train_judge, train_skimmer
from fitting.reader.__main__ import BASE

LEAST_LINES = 5
OUTPUTS = ["kinds", "scores", "questions", "meanings"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the labelled corpora")
    parser.add_argument("--out", type=Path, default=SHIPPED)
    parser.add_argument("--passes", type=int, default=3)
    parser.add_argument("--rate", type=float, default=RATE)
    parser.add_argument(
        "--checkpoint", type=Path, help="keep the weights here, and go on from them next time"
    )
    args = parser.parse_args()
    torch.manual_seed(0)
    lines, files = list(read_lines(args.data)), base_files(BASE)
    taught, held = ([each for each in lines if each.is_held_back == is_held] for is_held in (False, True))
    print(f"{len(taught):,} lines, and {len(held):,} held back", flush=True)
    judge, tokenizer = Judge(files[WEIGHTS]), Tokenizer(files[TOKENIZER])
    if args.checkpoint and args.checkpoint.exists():
        judge.load_state_dict(torch.load(args.checkpoint), strict=False)
    if args.passes:
        train_judge(judge, tokenizer, taught, catalogue(), args.passes, args.rate)
    if args.checkpoint:
        torch.save(dict(judge.named_parameters()), args.checkpoint)
    questions = [each.words[0] for each in catalogue().values()]
    finish(judge, tokenizer, taught, questions, args.out)
    network = Network(read_bundle(args.out), files)
    for name, read in (("judge", network.judge), ("skimmer", network.skim)):
        print(name, _figures(read([each.text for each in held]), held, network))


def finish(
    judge: Judge,
    tokenizer: Tokenizer,
    lines: Sequence[GradedLine],
    questions: Sequence[str],
    folder: Path,
) -> None:
    """Train the skimmer, and write both networks."""
    ids = tokens_of(tokenizer, [each.text for each in lines])
    set_axes(judge, meanings := meanings_of(judge, ids))
    asked = meanings_of(judge, tokens_of(tokenizer, questions), gate=0.0)
    words = {"words": torch.zeros(2, 5, judge.width)}
    export(train_skimmer(judge, ids, meanings, lines, asked), folder / SKIMMER, words, ["kinds", "scores"])
    export(judge, folder / JUDGE, words | {"gate": torch.ones(1)}, OUTPUTS)


def _figures(found: Judgements, lines: Sequence[GradedLine], network: Network) -> str:
    kinds = catalogue()
    truth = np.array([[any(name in kinds[k].within for k in e.kinds) for name in kinds] for e in lines])
    odds = found.odds(network.questions([each.words[0] for each in kinds.values()]))
    common = truth.sum(axis=0) >= LEAST_LINES
    return (
        f"kinds: mean average precision {average_precision_score(truth[:, common], odds[:, common]):.3f}; "
        f"printable: AUC {roc_auc_score([each.form == 'f' for each in lines], found.printable):.3f}; "
        f"grade: correlation {np.corrcoef([each.grade for each in lines], found.matters)[0, 1]:.3f}"
    )


if __name__ == "__main__":
    main()
