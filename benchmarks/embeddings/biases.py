"""Which part of the talk's graph and bias helps to find similar events, and which harms."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.embeddings.tasks import HALVES, TOP, mean, print_header, print_row, questions_and_answers
from chronicle.method.embeddings.setty.node_vectors import NodeKind, NodeVectors
from chronicle.method.embeddings.setty.walks import event_centric, overlaps
from chronicle.service.events import Catalogue


def as_in_the_talk(graph, edges):
    """1 into an event of the same type, and the overlap into anything else."""
    pairs = edges.tocoo(copy=True)
    own, other = graph.types[pairs.row], graph.types[pairs.col]
    is_same = (graph.kinds[pairs.col] == NodeKind.EVENT) & (own >= 0) & (own == other)
    pairs.data *= np.where(is_same, 1, overlaps(graph, pairs.row, pairs.col))
    return pairs.tocsr()


def main(data: Path, half: str) -> None:
    catalogue = Catalogue.of_file(data / "events.jsonl.gz")
    graph, index = catalogue.graph, catalogue.index
    questions, answers = questions_and_answers(data / "similar-queries.jsonl.gz", half)
    print_header("Edges", "Bias", "P@10")
    for edges, bias, steps in (
        ("All", "None", graph.edges),
        ("All", "The talk's", as_in_the_talk(graph, graph.edges)),
        ("Shared by events", "None", graph.steps()),
        ("Shared by events", "The talk's", as_in_the_talk(graph, graph.steps())),
        ("Shared by events", "By type alone", event_centric(graph)),
    ):
        vectors = NodeVectors.from_walks(graph, steps, 0)
        found = [vectors.similar(index, question.id, TOP) for question in questions]
        shares = (
            sum(index.reports.events[hit.row] in answer["relevant"] for hit in hits) / TOP
            for hits, answer in zip(found, answers, strict=True)
        )
        print_row(edges, bias, mean(shares))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=HALVES, default="held-out")
    main(**vars(parser.parse_args()))
