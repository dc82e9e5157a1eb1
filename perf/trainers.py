"""How to ask each trainer for the same job."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

W2V_FAST = Path(__file__).resolve().parent.parent / "build" / "w2v-fast"

GENSIM_SCRIPT = """
import json, sys
from gensim.models import Word2Vec
model = Word2Vec(corpus_file=sys.argv[1], **json.loads(sys.argv[2]))
model.wv.save_word2vec_format("vectors.bin", binary=True)
"""


@dataclass(frozen=True)
class Job:
    corpus: Path
    cbow: bool
    tree: bool  # Huffman softmax in place of negative sampling.
    subwords: bool
    threads: int
    size: int
    window: int
    negative: int
    sample: float
    min_count: int
    epochs: int
    seed: int

    @property
    def rate(self) -> float:
        return 0.05 if self.cbow or self.subwords else 0.025


@dataclass(frozen=True)
class Trainer:
    name: str
    command: Callable[[Job], list[str]]  # It writes vectors.bin in the folder where it runs.
    environment: dict[str, str] = field(default_factory=dict)
    can_run: Callable[[Job], bool] = lambda _: True
    needs_short_lines: bool = False


def flags(values: dict[str, object]) -> list[str]:
    return [word for name, value in values.items() for word in (f"-{name}", str(value))]


def common_flags(job: Job) -> list[str]:
    return flags(
        {
            "train": job.corpus,
            "output": "vectors.bin",
            "binary": 1,
            "cbow": int(job.cbow),
            "threads": job.threads,
            "size": job.size,
            "window": job.window,
            "min-count": job.min_count,
            "debug": 0,
        }
    )


def word2vec_flags(job: Job) -> list[str]:
    return common_flags(job) + flags(
        {
            "hs": int(job.tree),
            "negative": job.negative,
            "sample": job.sample,
            "iter": job.epochs,
            "alpha": job.rate,
        }
    )


def our_flags(job: Job) -> list[str]:
    subwords = {"minn": 3, "ns-exponent": 0.5, "format": "fasttext"} if job.subwords else {}
    return word2vec_flags(job) + flags({"seed": job.seed, **subwords})


def w2v_fast(instruction_set: str = "") -> Trainer:
    return Trainer(
        f"w2v-fast {instruction_set}".strip(),
        lambda job: [str(W2V_FAST), *our_flags(job)],
        environment={"W2V_SIMD": instruction_set},
    )


def deterministic() -> Trainer:
    return Trainer(
        "-deterministic 1", lambda job: [str(W2V_FAST), *our_flags(job), "-deterministic", "1"]
    )


def tuned(stepped_workers: int | None, extra: list[str]) -> Trainer:
    """w2v-stepped, which has a flag for each fitted constant."""
    way = flags({"workers": stepped_workers} if stepped_workers else {"turn": 0})
    program = W2V_FAST.parent / "perf" / "w2v-stepped"
    return Trainer(" ".join(extra), lambda job: [str(program), *our_flags(job), *way, *extra])


def mpi(ranks: int) -> Trainer:
    """All on this machine, each with the job's threads."""
    launch = [
        "mpirun",
        "--oversubscribe",
        "--bind-to",
        "none",
        "--mca",
        "pml",
        "ob1",
        "--mca",
        "btl",
        "self,vader",
    ]
    return Trainer(
        f"{ranks} MPI ranks",
        lambda job: [*launch, "-n", str(ranks), f"{W2V_FAST}-mpi", *our_flags(job)],
    )


def method(loss: str, optimizer: str) -> Trainer:
    """w2v-fast at the defaults of one loss and optimizer."""
    choice = flags({"loss": loss, "optimizer": optimizer})
    return Trainer(
        " ".join(choice),
        lambda job: [str(W2V_FAST), *common_flags(job), *choice, "-seed", str(job.seed)],
        can_run=lambda job: loss != "multilabel" or not (job.cbow or optimizer == "sgd"),
    )


def other_methods() -> list[Trainer]:
    pairs = product(["ns", "nce", "hs", "margin", "multilabel"], ["sgd", "adagrad", "adam"])
    return [method(*pair) for pair in pairs if pair != ("ns", "sgd")]


def word2vec_c(program: Path) -> Trainer:
    return Trainer(
        "word2vec.c",
        lambda job: [str(program), *word2vec_flags(job)],
        can_run=lambda job: not job.subwords,
    )


def par_word2vec(program: Path) -> Trainer:
    return Trainer(
        "PAR-Word2Vec",
        lambda job: [str(program), *word2vec_flags(job), "-batch-size", "24"],
        can_run=lambda job: not (job.cbow or job.tree or job.subwords),
    )


def gensim() -> Trainer:
    def command(job: Job) -> list[str]:
        options = {
            "sg": int(not job.cbow),
            "hs": int(job.tree),
            "workers": job.threads,
            "vector_size": job.size,
            "window": job.window,
            "negative": job.negative,
            "sample": job.sample,
            "min_count": job.min_count,
            "epochs": job.epochs,
            "alpha": job.rate,
            "seed": job.seed,
        }
        return [sys.executable, "-c", GENSIM_SCRIPT, str(job.corpus), json.dumps(options)]

    # Its fastest reader, corpus_file, trains only the first 10,000 words of a line.
    return Trainer("gensim", command, can_run=lambda job: not job.subwords, needs_short_lines=True)


def fasttext() -> Trainer:
    def command(job: Job) -> list[str]:
        options = {
            "input": job.corpus,
            "output": "vectors",
            "maxn": 6 if job.subwords else 0,
            "loss": "hs" if job.tree else "ns",
            "thread": job.threads,
            "dim": job.size,
            "ws": job.window,
            "neg": job.negative,
            "t": job.sample or 1,
            "minCount": job.min_count,
            "epoch": job.epochs,
            "lr": job.rate,
            "seed": job.seed,
            "verbose": 0,
        }
        return ["fasttext", "cbow" if job.cbow else "skipgram", *flags(options)]

    return Trainer("fastText", command)
