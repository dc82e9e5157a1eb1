"""Times the classes of w2v_fast.gensim beside gensim's own, from the call to its return."""

import argparse
import time
from pathlib import Path
from statistics import median
from typing import Any

import gensim.models
from gensim.models.word2vec import LineSentence

import w2v_fast.gensim

JOBS = {"skip-gram": ("Word2Vec", 1), "CBOW": ("Word2Vec", 0), "FastText": ("FastText", 0)}


def seconds(kind: Any, sentences: list[list[str]], sg: int, output: Path | None) -> float:
    start = time.perf_counter()
    model = kind(sentences, sg=sg, workers=2)
    elapsed = time.perf_counter() - start
    if output is not None:
        model.wv.save_word2vec_format(str(output), binary=True)
    return elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="it is read into lists first")
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--vectors", type=Path, help="a folder for the vectors, to score them")
    given = parser.parse_args()
    sentences = list(LineSentence(str(given.corpus)))
    print("| Job | w2v-fast, s | gensim, s | Ratio |\n|---|---|---|---|")
    for job in given.jobs:
        name, sg = JOBS[job]
        sides = [
            (
                getattr(module, name),
                given.vectors and given.vectors / f"{job}.{module.__name__}.bin",
            )
            for module in (w2v_fast.gensim, gensim.models)
        ]
        rounds = [
            [seconds(kind, sentences, sg, path) for kind, path in sides]
            for _ in range(given.rounds)
        ]
        ours, theirs = map(median, zip(*rounds, strict=True))
        print(
            f"| {job} | {ours:.3g} | {theirs:.3g} | {median(b / a for a, b in rounds):.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
