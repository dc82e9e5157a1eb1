"""Times whole processes in turn."""

import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median

import trainers

Command = Sequence[object]


def measure(command: Command, folder: Path) -> tuple[float, float]:
    """Seconds, and the peak of resident memory in MB."""
    start = time.perf_counter()
    words = ["/usr/bin/time", "--format=%M", "--output=peak", *map(str, command)]
    subprocess.run(words, cwd=folder, check=True)
    return time.perf_counter() - start, int((folder / "peak").read_text()) / 1024


def compare(commands: Mapping[str, Command], folder: Path, rounds: int) -> None:
    """Prints each one's time over the first one's, taken within each round."""
    results = [[measure(command, folder) for command in commands.values()] for _ in range(rounds)]
    print("| Run | Seconds | Ratio | Ratio's range | MB |\n|---|---|---|---|---|")
    for index, name in enumerate(commands):
        seconds, megabytes = map(median, zip(*(runs[index] for runs in results), strict=True))
        ratios = [runs[index][0] / runs[0][0] for runs in results]
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
        print(f"| {name} | {seconds:.2f} | {median(ratios):.2f} | {spread} | {megabytes:.0f} |")


def ours(*flags: object) -> Command:
    return [trainers.W2V_FAST, "-threads", 2, "-debug", 0, *flags]
