"""Turns Python values into what the C++ side takes."""

import os
from collections.abc import Callable, Iterable, Mapping, Sized
from itertools import chain, repeat
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np

from . import _core
from ._console import Console

Path: TypeAlias = str | os.PathLike[str]
Corpus: TypeAlias = Path | Iterable[Path] | Iterable[Iterable[str]] | Iterable[Iterable[int]]
Option: TypeAlias = Path | float | bool | None
OnEpoch: TypeAlias = Callable[[_core.Progress], object]

# These choose words, and a corpus of ids has a row for every id.
WORD_OPTIONS = (
    "min_count",
    "max_vocab",
    "read_vocab",
    "tokenize",
    "labels",
    "phrases",
    "read_phrases",
    "minn",
    "maxn",
    "bucket",
)


def settings(options: Mapping[str, Option]) -> list[tuple[str, bytes]]:
    def spell(value: Option) -> bytes:
        if isinstance(value, os.PathLike):
            return os.fsencode(value)
        return os.fsencode(str(int(value) if isinstance(value, bool | np.bool_) else value))

    return [(name.replace("_", "-"), spell(v)) for name, v in options.items() if v is not None]


def as_paths(corpus: Corpus | None) -> list[Any] | None:
    if corpus is None:
        return []
    if isinstance(corpus, str | os.PathLike):
        return [corpus]
    if isinstance(corpus, list | tuple) and corpus and isinstance(corpus[0], str | os.PathLike):
        return list(corpus)
    return None


def peek(sentences: Iterable[Any]) -> tuple[object, Iterable[object]]:
    """The first token, and all the sentences still, even from a generator."""
    rest = iter(sentences)
    empty = 0
    for given in rest:
        unsized = isinstance(given, Iterable) and not isinstance(given, Sized)
        sentence = list(given) if unsized else given
        # What is not iterable gets its error later, with its place.
        for token in sentence if isinstance(sentence, Iterable) else [None]:
            return token, chain(repeat((), empty), [sentence], rest)
        empty += 1
    return None, []


def unpack(
    corpus: Corpus | None, options: Mapping[str, Option]
) -> tuple[list[tuple[str, bytes]], Iterable[object] | None, bool]:
    """The flags, the sentences if the corpus is not in files, and whether they hold ids."""
    if (paths := as_paths(corpus)) is not None:
        return settings(options) + [("input", os.fsencode(path)) for path in paths], None, False
    if not isinstance(corpus, Iterable):
        raise TypeError("the corpus must be paths, or an iterable of token lists or id lists")
    first, sentences = peek(corpus)
    return settings(options), sentences, isinstance(first, Integral)


def run(
    corpus: Corpus | None,
    earlier: _core.Space | None,
    on_epoch: OnEpoch | None,
    id_count: int,
    options: Mapping[str, Option],
) -> tuple[_core.Space, bool]:
    """Trains, and also tells whether the corpus held ids."""
    flags, sentences, ids = unpack(corpus, options)
    for name in WORD_OPTIONS:
        if ids and (options.get(name) or 0) not in ((0, 1) if name == "min_count" else (0,)):
            raise ValueError(f"{name} needs words; a corpus of ids has a row for every id")
    rows = id_count if ids else None
    return _core.train(flags, sentences, rows, earlier, on_epoch, Console()), ids
