"""Times the Python module and gensim in turn, on files, queries and training from lists."""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from gensim.models import KeyedVectors, Word2Vec

import w2v_fast

Task = Callable[[], object]
Tasks = dict[str, tuple[Task, Task]]  # Ours, then gensim's.


def seconds(task: Task) -> float:
    start = time.perf_counter()
    result = task()  # Freeing it is not part of the task.
    elapsed = time.perf_counter() - start
    del result
    return elapsed


def compare(name: str, ours: Task, other: Task, rounds: int) -> None:
    mine, theirs = zip(*((seconds(ours), seconds(other)) for _ in range(rounds)), strict=True)
    ratios = [b / a for a, b in zip(mine, theirs, strict=True)]
    spread = f"{min(ratios):.1f} to {max(ratios):.1f}"
    print(
        f"| {name} | {median(mine):.3g} | {median(theirs):.3g} | {median(ratios):.1f} | {spread} |",
        flush=True,
    )


def write_million_rows(path: Path) -> None:
    rows = np.random.default_rng(1).standard_normal((1_000_000, 100), np.float32)
    with path.open("wb") as file:
        file.write(b"1000000 100\n")
        file.writelines(b"w%d %b\n" % (number, row.tobytes()) for number, row in enumerate(rows))


def file_tasks(ours: w2v_fast.Vectors, theirs: KeyedVectors, folder: Path) -> Tasks:
    tasks: Tasks = {}
    for kind, name in {"text": "v.vec", "binary": "v.bin", "gzipped binary": "v.bin.gz"}.items():
        path, binary = folder / name, "binary" in kind
        tasks[f"Save {kind}"] = (
            partial(ours.save, path),
            partial(theirs.save_word2vec_format, str(folder / f"g{name}"), binary=binary),
        )
        tasks[f"Load {kind}"] = (
            partial(w2v_fast.load, path),
            partial(KeyedVectors.load_word2vec_format, str(path), binary=binary),
        )
    write_million_rows(big := folder / "big.bin")
    tasks["Load binary, a million rows"] = (
        partial(w2v_fast.load, big),
        partial(KeyedVectors.load_word2vec_format, big, binary=True),
    )
    return tasks


def query_tasks(ours: w2v_fast.Vectors, theirs: KeyedVectors, analogies: Path) -> Tasks:
    words = ours.index_to_key
    triples = [words[first : first + 3] for first in range(1000)]
    queries: dict[str, Callable[[Any], object]] = {
        "Analogies, 30,000 words": lambda v: v.evaluate_word_analogies(analogies, 30000),
        "`most_similar`, 1,000 calls": lambda v: [v.most_similar(a) for a, _, _ in triples],
        "`most_similar_cosmul`, 100 calls": lambda v: [
            v.most_similar_cosmul([a, b], [c]) for a, b, c in triples[:100]
        ],
        "`similarity`, 1,000 calls": lambda v: [v.similarity(a, b) for a, b, _ in triples],
        "`doesnt_match`, 1,000 calls": lambda v: [v.doesnt_match(three) for three in triples],
        "`get_mean_vector`, 1,000 calls": lambda v: [v.get_mean_vector(some) for some in triples],
        "`[word]`, for each word": lambda v: [v[word] for word in words],
        "`[words]`, for all at once": lambda v: v[words],
    }
    return {name: (partial(ask, ours), partial(ask, theirs)) for name, ask in queries.items()}


def compare_vectors(corpus: Path, analogies: Path, folder: Path, rounds: int) -> None:
    ours = w2v_fast.train(corpus, debug=0)
    theirs = ours.to_gensim()
    tasks = file_tasks(ours, theirs, folder) | query_tasks(ours, theirs, analogies)
    for name, (mine, other) in tasks.items():
        compare(name, mine, other, rounds)


def compare_training(corpus: Path, rounds: int) -> None:
    tokens = corpus.read_text().split()
    lists = [tokens[start : start + 1000] for start in range(0, len(tokens), 1000)]
    cores = len(os.sched_getaffinity(0))

    def from_lists() -> object:
        return w2v_fast.train(lists, debug=0)

    compare(
        "Train from lists; the other is our run from the file",
        from_lists,
        lambda: w2v_fast.train(corpus, debug=0),
        rounds,
    )
    compare("Train from lists", from_lists, lambda: Word2Vec(lists, sg=1, workers=cores), 1)


def main() -> None:
    parser = argparse.ArgumentParser(prog="perf/vectors", description=__doc__)
    parser.add_argument("corpus", type=Path, help="plain text")
    parser.add_argument("analogies", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    print("| Task | w2v-fast, s | gensim, s | Ratio | Ratio's range |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        compare_vectors(arguments.corpus, arguments.analogies, Path(folder), arguments.rounds)
    compare_training(arguments.corpus, arguments.rounds)


if __name__ == "__main__":
    main()
