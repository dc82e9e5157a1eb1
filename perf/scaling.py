"""Sweeps threads, size and corpus length, and writes a table, JSON and a plot."""

import json
import os
import sys
import tempfile
from argparse import Namespace
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import median

from matplotlib.figure import Figure

import compare
from trainers import Job

AXES = {"threads": "Threads", "size": "Vector size", "share": "Share of the corpus"}


@dataclass(frozen=True)
class Point:
    sweep: str
    value: float
    trainer: str
    seconds: list[float]


def parse_arguments() -> Namespace:
    cores = len(os.sched_getaffinity(0))
    parser = compare.make_parser("perf/scaling", __doc__)
    parser.set_defaults(threads=sorted({min(2**k, cores) for k in range(cores.bit_length() + 1)}))
    parser.add_argument("--sizes", nargs="+", type=int, default=[50, 100, 300])
    parser.add_argument("--shares", nargs="+", type=float, default=[0.25, 0.5, 1], help="up to 1")
    parser.add_argument("--output", type=Path, default="scaling", help="name of the .json and .svg")
    return parser.parse_args()


def list_jobs(arguments: Namespace, folder: Path) -> dict[tuple[str, float], Job]:
    """Each sweep changes one thing from the run with the most threads."""
    base = compare.make_job(arguments, max(arguments.threads))
    jobs: dict[tuple[str, float], Job] = {
        ("threads", n): replace(base, threads=n) for n in sorted(arguments.threads)
    }
    jobs |= {("size", size): replace(base, size=size) for size in sorted(arguments.sizes)}
    for share in sorted(arguments.shares):
        part = base.corpus if share >= 1 else folder / f"share-{share}"
        if share < 1:
            with base.corpus.open("rb") as whole:
                part.write_bytes(whole.read(int(share * base.corpus.stat().st_size)))
        jobs["share", min(share, 1)] = replace(base, corpus=part)
    return jobs


def sweep(arguments: Namespace) -> list[Point]:
    chosen = compare.choose_trainers(arguments)
    times: dict[tuple[Job, str], list[float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        jobs = list_jobs(arguments, Path(folder))
        for number in range(1, arguments.rounds + 1):
            for job in dict.fromkeys(jobs.values()):
                for trainer in (t for t in chosen if t.can_run(job)):
                    seconds = compare.measure(trainer, job, []).seconds
                    times.setdefault((job, trainer.name), []).append(seconds)
                    print(f"round {number}: {trainer.name}, {seconds:.2f} s", file=sys.stderr)
    return [
        Point(name, value, trainer.name, times[job, trainer.name])
        for (name, value), job in jobs.items()
        for trainer in chosen
        if trainer.can_run(job)
    ]


def draw(points: list[Point], path: Path) -> None:
    figure = Figure(figsize=(11, 3.4), layout="constrained")
    for axes, (name, label) in zip(figure.subplots(1, 3), AXES.items(), strict=True):
        for index, trainer in enumerate(dict.fromkeys(point.trainer for point in points)):
            line = [point for point in points if (point.sweep, point.trainer) == (name, trainer)]
            x, y = [point.value for point in line], [median(point.seconds) for point in line]
            axes.loglog(x, y, "o-", label=trainer)
            if index == 0:
                ideal = [y[0] * (x[0] / v if name == "threads" else v / x[0]) for v in x]
                axes.loglog(x, ideal, "k:", label="ideal" if name == "threads" else "linear")
        axes.set_xticks(x, [f"{value:g}" for value in x])
        axes.set_xticks([], minor=True)
        axes.set(xlabel=label, ylabel="Seconds")
        axes.yaxis.set_major_formatter("{x:g}")
        axes.legend(fontsize="small")
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    arguments = parse_arguments()
    points = sweep(arguments)
    print("| Sweep | Value | Trainer | Seconds |\n|---|---|---|---|")
    for point in points:
        print(
            f"| {point.sweep} | {point.value:g} | {point.trainer} | {median(point.seconds):.2f} |"
        )
    arguments.output.with_suffix(".json").write_text(json.dumps([asdict(p) for p in points]))
    draw(points, arguments.output.with_suffix(".svg"))


if __name__ == "__main__":
    main()
