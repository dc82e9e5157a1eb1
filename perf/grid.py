"""Changes one thing at a time, and prints time and quality beside the peers'."""

import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import mean, median

import compare
import corpora
from trainers import Job, Trainer


@dataclass(frozen=True)
class Case:
    job: Job
    sets: list[Path]
    write_corpus: Callable[[Path], None]


def list_cases(base: Job, sets: list[Path], folder: Path) -> dict[str, Callable[[], Case]]:
    words = base.corpus.read_bytes().split()
    job = replace(base, corpus=folder / "corpus")

    def text(job: Job, length: int = 1000, count: int = len(words)) -> Case:
        scored = sets if count == len(words) else []  # A short text has too few of their words.
        return Case(job, scored, lambda path: corpora.write_lines(path, words[:count], length))

    def items(count: int, uses: int) -> Case:
        corpora.write_item_pairs(pairs := folder / "pairs.txt", count)
        return Case(job, [pairs], lambda path: corpora.write_items(path, count, uses))

    jobs = {"Defaults": job}
    jobs |= {f"-size {n}": replace(job, size=n) for n in (8, 50, 128, 300, 1000)}
    jobs |= {f"-window {n}": replace(job, window=n) for n in (1, 2, 10, 50)}
    jobs |= {f"-negative {n}": replace(job, negative=n) for n in (1, 15, 64)}
    jobs |= {f"-sample {x}": replace(job, sample=x) for x in (0, 1e-5)}
    cases: dict[str, Callable[[], Case]] = {name: partial(text, one) for name, one in jobs.items()}
    cases |= {f"Lines of {n:,}": partial(text, job, n) for n in (2, 10, 1_000_000)}
    cases["17,000 words of text"] = partial(text, job, count=17_000)
    cases["100 items"] = partial(items, 100, 30)
    cases["20,000 items"] = partial(items, 20_000, 20)
    return cases


def run(case: Case, trainers: list[Trainer], rounds: int) -> list[str]:
    """Our seconds, each peer's time over ours, and everyone's scores."""
    case.write_corpus(case.job.corpus)
    by_round = [
        [compare.measure(one, replace(case.job, seed=seed), case.sets) for one in trainers]
        for seed in range(1, rounds + 1)
    ]
    ours, *peers = by_trainer = list(zip(*by_round, strict=True))
    seconds = median(result.seconds for result in ours)
    ratios = [median(compare.time_ratios(runs, ours)) for runs in peers]
    scores = [
        " / ".join(f"{mean(one):.1f}" for one in zip(*(r.scores for r in runs), strict=True))
        for runs in by_trainer
    ]
    return [f"{seconds:.3g}", *(f"{ratio:.1f}" for ratio in ratios), *scores]


def main() -> None:
    parser = compare.make_parser("perf/grid", __doc__)
    parser.add_argument("--only", type=re.compile, default="", help="a pattern for rows' names")
    arguments = parser.parse_args()
    base = compare.make_job(arguments, max(arguments.threads))
    trainers = [one for one in compare.choose_trainers(arguments) if one.can_run(base)]
    titles = ["Case", "Seconds", *(f"{one.name}, ratio" for one in trainers[1:])]
    titles += [f"{one.name}, scores" for one in trainers]
    print("|", " | ".join(titles), "|\n" + "|---" * len(titles) + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name, make in list_cases(base, arguments.sets, Path(folder)).items():
            if arguments.only.search(name):
                cells = run(make(), trainers, arguments.rounds)
                print("|", " | ".join([name, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
