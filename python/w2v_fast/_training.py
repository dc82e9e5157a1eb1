"""Trains vectors, and splits text as training does."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

from . import _arguments, _core, _run
from ._arguments import OnEpoch, Path
from ._corpus import Corpus, Texts
from ._options import Options
from ._vectors import Vectors, with_keys

if TYPE_CHECKING:
    from typing_extensions import Unpack


@_run.with_every_option
def train(
    corpus: Corpus | None = None,
    *,
    texts: Texts | None = None,
    graph: Any = None,
    ids: Iterable[str | int] | None = None,
    init: Path | Vectors | None = None,
    validate: Corpus | None = None,
    on_epoch: OnEpoch | None = None,
    id_count: int | None = None,
    **options: Unpack[Options],
) -> Vectors:
    """Trains vectors on a corpus, which is read once.

    corpus: a path or a list of paths; a data frame; a Series, Arrow array or iterator of raw texts;
        or an iterable of lists of strings or integers. A resumed run on files needs none.
    texts: raw texts in a list or any other iterable, in place of the corpus
    graph: in place of the corpus: a path, a data frame, an array or list of edges, a SciPy sparse
        matrix, or a NetworkX graph
    ids: with `documents`, the key of each. The result is then the documents' vectors, and its
        `words` has the words'.
    init: start from this model, vector file or Vectors, and add the corpus's new words
    validate: a held-out corpus of any kind, whose loss is reported after each epoch
    on_epoch: called with a Progress after each epoch
    id_count: make row i the id i, with at least so many rows
    """
    earlier = init._space if isinstance(init, Vectors) else None
    if earlier is not None and options.get("resume") is not None:
        raise TypeError("resume finishes its own run, so it cannot go with init")
    settings: Mapping[str, object] = {**options, "init": init} if earlier is None else options
    source, settings = _run.source_of(corpus, texts, graph, ids, settings)
    space = _run.run(source, validate, earlier, on_epoch, id_count, settings)
    return with_keys(space, source, init if isinstance(init, Vectors) else None)


@cache
def tokenization(rule: str) -> _core.Tokenization:
    return _core.Tokenization(_arguments.settings({"tokenize": rule}))


def tokenize(text: str, tokenize: Literal["spaces", "words"] = "spaces") -> list[str]:
    """Splits a text as `train` does with the same `tokenize`. See also `Vectors.tokenize`."""
    return tokenization(tokenize).split(text)
