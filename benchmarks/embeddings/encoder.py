"""What a small pretrained sentence encoder would add to the default focus time. Chronicle uses none.

It needs onnxruntime, tokenizers and huggingface_hub, and downloads the model.
"""

import argparse
import os
from pathlib import Path

import numpy as np

from benchmarks.embeddings.tasks import (
    HALVES,
    TOP,
    mean,
    print_header,
    print_row,
    questions_and_answers,
    reciprocal_rank,
)
from chronicle.method.embeddings import focus
from chronicle.method.embeddings.index import best
from chronicle.method.embeddings.words import unit
from chronicle.service.events import Catalogue

MODEL = "Xenova/all-MiniLM-L6-v2"
RESCORED = 20


def encoder():
    os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.enable_padding()
    tokenizer.enable_truncation(80)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model_quantized.onnx"), options)

    def encode(texts):
        tokens = tokenizer.encode_batch(texts)
        ids, mask = (
            np.array([each.ids for each in tokens]),
            np.array([each.attention_mask for each in tokens]),
        )
        states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
        return unit((states * mask[:, :, None]).sum(axis=1))

    return encode


def main(data: Path, half: str) -> None:
    index, encode = Catalogue.of_file(data / "portal.jsonl.gz").index, encoder()
    ranks = {"inside": [], "outside": []}
    for question, answer in zip(*questions_and_answers(data / "focus-queries.jsonl.gz", half), strict=True):
        query = index.query(question.text)
        overlap = index.overlap(query)
        rows, features = focus.candidates(index, query, overlap)
        odds = np.exp(features @ list(focus.WEIGHTS.values()))
        kept = best(odds, RESCORED)
        vectors = encode([question.text, *(index.reports.texts[row] for row in rows[kept])])
        odds = focus.OWN_YEARS * odds[kept] * np.exp(8 * (vectors[1:] @ vectors[0] - 0.6))
        scores = odds @ focus.ballots(index, rows[kept]) + focus.earlier_years(index, overlap)
        ranks[answer["set"]].append(reciprocal_rank(best(scores, TOP).tolist(), [answer["year"]]))
    print_header("Focus time", "MRR inside", "MRR outside")
    print_row("`default`, rescored by MiniLM", *map(mean, ranks.values()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=HALVES, default="held-out")
    main(*vars(parser.parse_args()).values())
