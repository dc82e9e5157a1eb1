"""Tells apart the kinds of corpus that training takes."""

import errno
import os
from collections.abc import Iterable, Mapping, Sequence, Sized
from itertools import chain
from numbers import Integral
from typing import Any, NamedTuple, Protocol, TypeAlias

from . import _arguments, _core, _frames
from ._arguments import Path

Kind: TypeAlias = _core.Source.Kind


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


Texts: TypeAlias = Iterable[str | None] | ArrowStream
Corpus: TypeAlias = (
    Path | Iterable[Path] | Iterable[Iterable[str]] | Iterable[Iterable[int]] | Texts
)


class Source(NamedTuple):
    kind: Kind
    data: object = None
    paths: Sequence[bytes] = ()
    is_graph: bool = False
    keys: Sequence[Any] | None = None  # Of the documents, or of the nodes.
    edges: tuple[Any, Any] | None = None  # The nodes' numbers in pairs, and any weights.

    def core(self) -> _core.Source:
        words, integers = (None, False) if self.keys is None else _arguments.spell_keys(self.keys)
        source = _core.Source(self.kind, self.data, self.paths, self.is_graph, words, integers)
        if self.edges is not None:
            source.set_edges(*self.edges)
        return source

    def flags(self, options: Mapping[str, object]) -> list[tuple[str, bytes]]:
        """The options, with this as the input."""
        if self.kind != Kind.PATHS and options.get("input") is not None:
            raise TypeError("input is a second corpus; give either it or the first argument")
        return _arguments.settings(options) + [("input", path) for path in self.paths]


def is_path(value: object) -> bool:
    return isinstance(value, str | bytes | os.PathLike)


def of_paths(paths: Sequence[Any]) -> Source:
    advice = "for raw text, use texts=[...], and give each sentence as a list of tokens"
    for index, path in enumerate(paths):
        if not is_path(path):
            raise TypeError(
                f"a list that starts with a string must hold only paths, but index {index} has "
                f"{path!r:.60}; {advice}"
            )
    first = paths[0]
    if isinstance(first, str) and first != "-" and not os.access(first, os.F_OK):
        raise FileNotFoundError(
            errno.ENOENT, f"there is no file {first!r:.200}; strings here are paths: {advice}"
        )
    return Source(Kind.PATHS, paths=[os.fsencode(path) for path in paths])


def of_items(items: Iterable[Any]) -> Source:
    """Goes by the first text or token, and keeps all the items, even those of a generator."""
    rest = iter(items)
    passed: list[object] = []
    for given in rest:
        if isinstance(given, os.PathLike):
            return of_paths([*passed, given, *rest])
        if isinstance(given, str | bytes):
            return Source(Kind.TEXTS, chain(passed, [given], rest))
        if _core.is_missing(given):
            passed.append(given)
            continue
        unsized = isinstance(given, Iterable) and not isinstance(given, Sized)
        sentence = list(given) if unsized else given
        # What is not iterable gets its error later, with its place.
        for token in sentence if isinstance(sentence, Iterable) else [None]:
            kind = Kind.INTEGERS if isinstance(token, Integral) else Kind.WORDS
            return Source(kind, chain(passed, [sentence], rest))
        passed.append(())
    return Source(Kind.WORDS, passed)


def with_ids(source: Source, ids: Iterable[Any] | None) -> Source:
    if ids is None:
        return source
    keys = list(ids)
    if not _arguments.are_plain(keys):
        raise TypeError("the ids must be all str or all int")
    return source._replace(keys=keys)


def classify(corpus: Corpus | None, texts: Texts | None = None) -> Source:
    if corpus is not None and texts is not None:
        raise TypeError("texts is a second corpus; give either it or the first argument")
    if (opener := _frames.opener(corpus if texts is None else texts)) is not None:
        return Source(Kind.FRAME, opener)
    if texts is not None:
        return Source(Kind.TEXTS, [texts] if isinstance(texts, str | bytes) else texts)
    if corpus is None:
        return Source(Kind.PATHS)
    if is_path(corpus):
        return of_paths([corpus])
    if isinstance(corpus, list | tuple) and corpus and is_path(corpus[0]):
        return of_paths(corpus)
    if not isinstance(corpus, Iterable) or isinstance(corpus, Mapping):
        raise TypeError(
            "the corpus must be paths, a data frame, or an iterable of texts or of token lists, "
            f"not {type(corpus).__name__}"
        )
    return of_items(corpus)
