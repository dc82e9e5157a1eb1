"""Times the Python module and gensim in turn, on files, queries and training from lists."""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np
from gensim.models import KeyedVectors, Word2Vec

import w2v_fast

Task = Callable[[], object]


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
        f"| {name} | {median(mine):.3f} | {median(theirs):.3f} | {median(ratios):.1f} | {spread} |",
        flush=True,
    )


def write_million_rows(path: Path) -> None:
    rows = np.random.default_rng(1).standard_normal((1_000_000, 100), np.float32)
    with path.open("wb") as file:
        file.write(b"1000000 100\n")
        file.writelines(b"w%d %b\n" % (number, row.tobytes()) for number, row in enumerate(rows))


def compare_vectors(corpus: Path, analogies: Path, folder: Path, rounds: int) -> None:
    ours = w2v_fast.train(corpus, debug=0)
    theirs = ours.to_gensim()
    text, big, words = folder / "v.vec", folder / "big.bin", ours.index_to_key[:1000]
    write_million_rows(big)
    tasks: dict[str, tuple[Task, Task]] = {
        "Save text": (lambda: ours.save(text), lambda: theirs.save_word2vec_format(folder / "g")),
        "Load text": (lambda: w2v_fast.load(text), lambda: KeyedVectors.load_word2vec_format(text)),
        "Load binary, a million rows": (
            lambda: w2v_fast.load(big),
            lambda: KeyedVectors.load_word2vec_format(big, binary=True),
        ),
        "Analogies, 30,000 words": (
            lambda: ours.evaluate_word_analogies(analogies, restrict_vocab=30000),
            lambda: theirs.evaluate_word_analogies(analogies, restrict_vocab=30000),
        ),
        "`most_similar`, 1,000 calls": (
            lambda: [ours.most_similar(word) for word in words],
            lambda: [theirs.most_similar(word) for word in words],
        ),
    }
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
