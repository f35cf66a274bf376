"""The speed of the walks against PecanPy's on-the-fly mode: one thread, the same graph, one run."""

import argparse
import os
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.embeddings.tasks import print_header, print_row
from chronicle.method.embeddings.setty.walks import event_centric, walk
from chronicle.service.events import Catalogue

STEPS = 80
# PecanPy compiles its loop anew in each call, so the time of a call with one step is taken off.
PEER = """
import sys, time
from pecanpy.pecanpy import SparseOTF
graph = SparseOTF(p=float(sys.argv[2]), q=float(sys.argv[3]), workers=1)
graph.read_npz(sys.argv[1], weighted=True)
def seconds(steps):
    start = time.process_time()
    graph.simulate_walks(1, steps)
    return time.process_time() - start
seconds(1)
print(seconds(int(sys.argv[4])) - seconds(1))
"""


def main(data: Path, peer_python: Path) -> None:
    graph = Catalogue.of_file(data / "events.jsonl.gz").graph
    edges, nodes = graph.steps(), np.arange(len(graph.names))
    walk(event_centric(graph), nodes[:1], 2, 1, 1, np.random.default_rng(0))  # Compile.
    print(f"{len(nodes):,} nodes, {edges.nnz:,} directed edges, one walk of {STEPS} steps from each node")
    print_header("p, q", "PecanPy, s", "node2vec, s", "Event-centric, with its bias, s", "Times as fast")
    with TemporaryDirectory() as folder:
        file = Path(folder, "graph.npz")
        np.savez(file, IDs=nodes.astype(str), data=edges.data, indptr=edges.indptr, indices=edges.indices)
        for p, q in ((1, 1), (0.5, 2)):
            command = [peer_python, "-c", PEER, file, str(p), str(q), str(STEPS)]
            peer = float(subprocess.check_output(command, env=os.environ | {"NUMBA_NUM_THREADS": "1"}))
            ours = []
            for is_biased in (False, True):
                start = time.process_time()
                walk(
                    event_centric(graph) if is_biased else edges,
                    nodes,
                    STEPS + 1,
                    p,
                    q,
                    np.random.default_rng(0),
                )
                ours.append(time.process_time() - start)
            print_row(
                f"{p}, {q}", *(f"{seconds:.2f}" for seconds in (peer, *ours)), f"{peer / max(ours):.0f}"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("peer_python", type=Path, help="the Python of an environment that has PecanPy")
    main(*vars(parser.parse_args()).values())
