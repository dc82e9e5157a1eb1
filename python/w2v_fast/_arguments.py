"""Turns Python values into what the C++ side takes."""

import os
from collections.abc import Callable, Iterable, Mapping, Sized
from itertools import chain, repeat
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np

from . import _core
from ._console import Console

Path: TypeAlias = str | bytes | os.PathLike[str]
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
        if isinstance(value, bytes | os.PathLike):
            return os.fsencode(value)
        return os.fsencode(str(int(value) if isinstance(value, bool | np.bool_) else value))

    return [(name.replace("_", "-"), spell(v)) for name, v in options.items() if v is not None]


def check_at_least(least: int, **values: int | None) -> None:
    for name, value in values.items():
        if value is not None and value < least:
            raise ValueError(f"{name} must be at least {least}, not {value}")


def is_path(value: object) -> bool:
    return isinstance(value, str | bytes | os.PathLike)


def as_paths(corpus: Corpus | None) -> list[Any] | None:
    if corpus is None:
        return []
    if is_path(corpus):
        return [corpus]
    if not (isinstance(corpus, list | tuple) and corpus and is_path(corpus[0])):
        return None
    for index, path in enumerate(corpus):
        if not is_path(path):
            raise TypeError(
                f"a list that starts with a string must hold only paths, but index {index} has "
                f"{path!r:.60}; give each sentence as a list of tokens"
            )
    return list(corpus)


def peek(sentences: Iterable[Any]) -> tuple[object, Iterable[object]]:
    """The first token, and all the sentences still, even from a generator."""
    rest = iter(sentences)
    for index, given in enumerate(rest):
        unsized = isinstance(given, Iterable) and not isinstance(given, Sized)
        sentence = list(given) if unsized else given
        # What is not iterable gets its error later, with its place.
        for token in sentence if isinstance(sentence, Iterable) else [None]:
            return token, chain(repeat((), index), [sentence], rest)
    return None, []


def unpack(
    corpus: Corpus | None, options: Mapping[str, Option]
) -> tuple[list[tuple[str, bytes]], Iterable[object] | None, bool]:
    """The flags, the sentences if the corpus is not in files, and whether they hold ids."""
    if (paths := as_paths(corpus)) is not None:
        return settings(options) + [("input", os.fsencode(path)) for path in paths], None, False
    if not isinstance(corpus, Iterable):
        raise TypeError("the corpus must be paths, or an iterable of token lists or id lists")
    if options.get("input") is not None:
        raise TypeError("input is a second corpus; give either it or the sentences")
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
    check_at_least(0, id_count=id_count)
    for name in ("init", "resume"):
        if earlier is not None and options.get(name) is not None:
            raise TypeError(f"{name} would take the place of these vectors; use w2v_fast.train")
    flags, sentences, ids = unpack(corpus, options)
    for name in WORD_OPTIONS:
        if ids and (options.get(name) or 0) not in ((0, 1) if name == "min_count" else (0,)):
            raise ValueError(f"{name} needs words; a corpus of ids has a row for every id")
    rows = id_count if ids else None
    return _core.train(flags, sentences, rows, earlier, on_epoch, Console()), ids
