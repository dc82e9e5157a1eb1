"""Times graphs beside PecanPy, and on a large generated one."""

import argparse
import shlex
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from processes import Command, compare, ours


def beside_pecanpy(edges: Path, pecanpy: list[str], bias: float) -> dict[str, Command]:
    with edges.open() as file:
        weighted = len(file.readline().split()) > 2
    first_order = "PreCompFirstOrder" if weighted else "FirstOrderUnweighted"
    flags = ["--mode", first_order if bias == 1 else "SparseOTF", *["--weighted"] * weighted]
    biases = ["--p", bias, "--q", bias]
    return {
        f"w2v-fast, p = q = {bias}": ours("-graph", edges, *biases, "-output", f"ours-{bias}.txt"),
        "PecanPy": [
            *pecanpy,
            "--input",
            edges,
            "--output",
            f"pecanpy-{bias}.txt",
            "--workers",
            2,
            *biases,
            *flags,
        ],
    }


def write_graph(path: Path, nodes: int) -> None:
    """Each node has twenty edges, to nodes whose popularity follows Zipf's law."""
    sources = np.repeat(np.arange(nodes), 20)
    targets = (nodes * np.random.default_rng(1).random(len(sources)) ** 4).astype(np.int64)
    pd.DataFrame({"source": sources, "target": targets}).to_csv(path, index=False)


def on_generated(nodes: int, folder: Path) -> dict[str, Command]:
    write_graph(folder / "edges.csv", nodes)
    run = ours("-graph", "edges.csv", "-walks", 1, "-output", "nodes.npy")
    return {"p = q = 1": run, "p = q = 0.25": [*run, "-p", 0.25, "-q", 0.25]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edges", type=Path, help="a list with tabs, and no header")
    parser.add_argument("--pecanpy", type=shlex.split, default="pecanpy", help="its command")
    parser.add_argument("--nodes", type=int, help="train on a generated graph of so many")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--vectors", type=Path, help="a folder for the vectors, to score them")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = given.vectors or Path(name)
        for bias in (1, 0.25) if given.edges else ():
            compare(
                beside_pecanpy(given.edges.resolve(), given.pecanpy, bias), folder, given.rounds
            )
        if given.nodes:
            compare(on_generated(given.nodes, folder), folder, given.rounds)


if __name__ == "__main__":
    main()
