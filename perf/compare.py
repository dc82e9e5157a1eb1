"""Runs w2v-fast and its peers in turn, and prints time, memory and quality side by side."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean, median

import trainers
from trainers import Job, Trainer

# These make OpenBLAS use kernels for an older CPU, which would slow a peer.
CLEARED_VARIABLES = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


@dataclass(frozen=True)
class Result:
    seconds: float
    megabytes: float
    scores: list[float]


def watch_memory(pid: int, done: threading.Event, kilobytes: list[int]) -> None:
    """Samples anonymous memory: pages of mapped files are the system's cache, not a need."""
    while not done.wait(0.02):
        with suppress(OSError):
            status = Path(f"/proc/{pid}/status").read_text()
            kilobytes += map(int, re.findall(r"RssAnon:\s*(\d+)", status))


def score(vectors: Path, sets: list[Path]) -> list[float]:
    if not sets:
        return []
    command: list[Path | str] = [trainers.W2V_FAST, "eval", vectors, *sets, "-json"]
    return [json.loads(line)["score"] for line in subprocess.check_output(command).splitlines()]


def cut_lines(corpus: Path, copy: Path) -> Path:
    """Breaks lines at a space after about 1,000 words, where word2vec.c breaks its sentences."""
    with copy.open("wb") as output:
        subprocess.run(
            ["fold", "--bytes", "--spaces", "--width=6000", corpus], stdout=output, check=True
        )
    return copy


def measure(trainer: Trainer, job: Job, sets: list[Path]) -> Result:
    environment = {k: v for k, v in os.environ.items() if k not in CLEARED_VARIABLES}
    done, kilobytes = threading.Event(), [0]
    with tempfile.TemporaryDirectory() as folder:
        if trainer.needs_short_lines:
            job = replace(job, corpus=cut_lines(job.corpus, Path(folder, "corpus.txt")))
        start = time.perf_counter()
        process = subprocess.Popen(
            trainer.command(job),
            cwd=folder,
            env={**environment, **trainer.environment},
            stdout=subprocess.DEVNULL,
        )
        threading.Thread(
            target=watch_memory, args=(process.pid, done, kilobytes), daemon=True
        ).start()
        status = process.wait()
        seconds = time.perf_counter() - start
        done.set()
        if status != 0:
            sys.exit(f"{trainer.name} failed with status {status}")
        return Result(seconds, max(kilobytes) / 1024, score(Path(folder, "vectors.bin"), sets))


def time_ratios(runs: Sequence[Result], base: Sequence[Result]) -> list[float]:
    """Each is taken within one round, since the machine's speed drifts."""
    return [run.seconds / ours.seconds for run, ours in zip(runs, base, strict=True)]


def print_table(results: dict[str, list[Result]], sets: list[Path]) -> None:
    """The first trainer is the base of the ratios."""
    base = next(iter(results.values()))
    rows = [["Trainer", "Seconds", "Ratio", "Ratio's range", "MB", *(s.stem for s in sets)]]
    for name, runs in results.items():
        ratios = time_ratios(runs, base)
        rows.append(
            [
                name,
                f"{median(run.seconds for run in runs):.2f}",
                f"{median(ratios):.1f}",
                f"{min(ratios):.1f} to {max(ratios):.1f}",
                f"{max(run.megabytes for run in runs):.0f}",
                *(f"{mean(run.scores[k] for run in runs):.1f}" for k in range(len(sets))),
            ]
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    for row in rows:
        print("|", " | ".join(map(str.ljust, row, widths)), "|", flush=True)


def existing(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"{text} is not a file")
    return Path(text).absolute()


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return int(text)


def make_parser(name: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        name, description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("corpus", type=existing)
    add("--sets", nargs="+", type=existing, default=[], help="evaluation sets")
    add("--rounds", type=positive, default=3, help="runs of each trainer")
    add(
        "--threads",
        nargs="+",
        type=int,
        default=[len(os.sched_getaffinity(0))],
        help="one or more counts",
    )
    add("--cbow", action="store_true", help="CBOW, not skip-gram")
    add("--hs", action="store_true", help="Huffman softmax, not negative sampling")
    add("--subwords", action="store_true", help="with n-grams, at fastText's rate")
    add("--deterministic", action="store_true", help="also run w2v-fast so")
    add("--ranks", nargs="+", type=positive, default=[], help="also run so many MPI ranks")
    add("--methods", action="store_true", help="also run each other loss and optimizer")
    for flag, value in {"size": 100, "window": 5, "negative": 5, "min-count": 5, "iter": 5}.items():
        add(f"--{flag}", type=int, default=value, help="as in w2v-fast")
    add("--sample", type=float, default=1e-3, help="as in w2v-fast")
    add("--simd", nargs="+", default=[], help="also run w2v-fast with these, such as AVX2")
    add("--word2vec", type=existing, help="a build of word2vec.c")
    add("--par", type=existing, help="a build of PAR-Word2Vec's CPU program")
    add("--skip", nargs="+", default=[], choices=["gensim", "fastText"], help="peers to leave out")
    return parser


def make_job(arguments: argparse.Namespace, threads: int, seed: int = 1) -> Job:
    return Job(
        corpus=arguments.corpus,
        cbow=arguments.cbow,
        tree=arguments.hs,
        subwords=arguments.subwords,
        threads=threads,
        size=arguments.size,
        window=arguments.window,
        negative=0 if arguments.hs else arguments.negative,
        sample=arguments.sample,
        min_count=arguments.min_count,
        epochs=arguments.iter,
        seed=seed,
    )


def choose_trainers(arguments: argparse.Namespace) -> list[Trainer]:
    chosen = [trainers.w2v_fast(name) for name in ["", *arguments.simd]]
    if arguments.deterministic:
        chosen.append(trainers.deterministic())
    chosen += map(trainers.mpi, arguments.ranks)
    if arguments.par:
        chosen.append(trainers.par_word2vec(arguments.par))
    if arguments.word2vec:
        chosen.append(trainers.word2vec_c(arguments.word2vec))
    chosen += [trainers.gensim(), trainers.fasttext()]
    if arguments.methods:
        chosen += trainers.other_methods()
    return [trainer for trainer in chosen if trainer.name not in arguments.skip]


def run(chosen: list[Trainer], arguments: argparse.Namespace) -> None:
    for threads in arguments.threads:
        results: dict[str, list[Result]] = {}
        for seed in range(1, arguments.rounds + 1):
            job = make_job(arguments, threads, seed)
            for trainer in (t for t in chosen if t.can_run(job)):
                result = measure(trainer, job, arguments.sets)
                results.setdefault(trainer.name, []).append(result)
                print(f"round {seed}: {trainer.name}, {result.seconds:.2f} s", file=sys.stderr)
        print(f"\n{'CBOW' if arguments.cbow else 'Skip-gram'}, threads: {threads}\n")
        print_table(results, arguments.sets)


def main() -> None:
    arguments = make_parser("perf/compare", __doc__).parse_args()
    run(choose_trainers(arguments), arguments)


if __name__ == "__main__":
    main()
