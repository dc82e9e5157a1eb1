"""Corpora of awkward shapes, cut from a real one or generated."""

import random
from collections.abc import Sequence
from pathlib import Path

GROUP = 10  # Items that occur together.


def write_lines(path: Path, words: Sequence[bytes], length: int) -> None:
    with path.open("wb") as file:
        for first in range(0, len(words), length):
            file.write(b" ".join(words[first : first + length]) + b"\n")


def write_items(path: Path, items: int, uses: int) -> None:
    """Each item about equally often. A line is a group's items, with half swapped for any item."""
    draw = random.Random(1)
    groups = list(range(0, items, GROUP)) * uses
    draw.shuffle(groups)
    with path.open("w") as file:
        for first in groups:
            line = draw.sample(range(first, first + GROUP), GROUP)
            line = [item if draw.random() < 0.5 else draw.randrange(items) for item in line]
            print(*(f"i{item}" for item in line), file=file)


def write_item_pairs(path: Path, items: int) -> None:
    """A similarity set: 1 for items of a group, else 0. Parting them perfectly scores 86.6."""
    draw = random.Random(2)
    with path.open("w") as file:
        for _ in range(2000):
            first, other = draw.sample(range(0, items, GROUP), 2)
            a, b = draw.sample(range(first, first + GROUP), 2)
            file.write(f"i{a}\ti{b}\t1\ni{a}\ti{other}\t0\n")
