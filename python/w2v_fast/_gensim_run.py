"""Trains the arrays of a gensim model with our trainer."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from . import _arguments, _core


class Epoch(NamedTuple):
    trained_tokens: int
    loss: float  # The sum, as gensim gives it.


class Table(NamedTuple):
    """One of our tables, and where its rows are in the model."""

    name: str
    array: npt.NDArray[Any]
    places: npt.NDArray[Any]
    lock_factors: npt.NDArray[Any] | None = None


def has_ngrams(model: Any) -> bool:
    return bool(getattr(model.wv, "bucket", 0)) and model.wv.max_n > 0


def has_documents(model: Any) -> bool:
    return hasattr(model, "dv")


def lock_factors(model: Any) -> list[npt.NDArray[Any]]:
    """Those of the words' rows, and then those of any n-grams or documents."""
    wv = model.wv
    if has_documents(model):
        return [wv.vectors_lockf, model.dv.vectors_lockf]
    if hasattr(wv, "vectors_vocab"):
        return [wv.vectors_vocab_lockf, wv.vectors_ngrams_lockf]
    return [wv.vectors_lockf]


def obstacle(model: Any) -> str | None:
    """Why our trainer could not do what gensim's would, if it could not."""
    if not model.sg and not model.cbow_mean:
        return "cbow_mean=0 sums the context, and we take only its mean"
    if not model.sg and getattr(model, "dm_concat", False):
        return "dm_concat=1 joins the context's vectors end to end, and we take only their mean"
    if not all(np.isin(factors, (0, 1)).all() for factors in lock_factors(model)):
        return "a lock factor is neither 0 nor 1"
    return None


def settings(model: Any, epochs: range) -> list[tuple[str, bytes]]:
    def rate(epoch: int) -> float:
        falling = model.alpha - (model.alpha - model.min_alpha) * epoch / model.epochs
        return float(max(model.min_alpha, falling))

    options = {
        "size": model.wv.vector_size,
        "cbow": not model.sg,
        "window": model.window,
        "num_skips": 0 if model.shrink_windows else 2 * model.window,
        "hs": bool(model.hs),
        "negative": model.negative,
        "ns_exponent": model.ns_exponent,
        "iter": len(epochs),
        "alpha": rate(epochs.start),
        "min_alpha": rate(epochs.stop),
        "threads": model.workers,
        "seed": int.from_bytes(model.random.bytes(4), "little"),
    }
    if has_ngrams(model):
        options |= {"minn": model.wv.min_n, "maxn": model.wv.max_n, "bucket": model.wv.bucket}
    if has_documents(model):
        options |= {
            "documents": "dbow" if model.sg else "dm",
            "train_words": bool(model.dbow_words or not model.sg),
        }
    return _arguments.settings(options)


def tree_paths(model: Any, order: npt.NDArray[Any]) -> list[list[int]]:
    """gensim numbers the root last and starts a path there. We do the opposite."""
    root = len(order) - 2
    points, codes = (model.wv.expandos[name][order] for name in ("point", "code"))
    return [
        (2 * (root - np.asarray(point, np.int64)) + code)[::-1].tolist()
        for point, code in zip(points, codes, strict=True)
    ]


def tables(model: Any, run: _core.SetUpRun, order: npt.NDArray[Any]) -> Iterator[Table]:
    wv, locks = model.wv, lock_factors(model)
    yield Table("inputs", getattr(wv, "vectors_vocab", wv.vectors), order, locks[0])
    if model.negative:
        yield Table("outputs", model.syn1neg, order)
    if model.hs:
        yield Table("nodes", model.syn1, np.arange(len(order) - 1)[::-1])
    if has_ngrams(model):
        yield Table("ngrams", wv.vectors_ngrams, np.array(run.buckets(), np.int64), locks[1])
    if has_documents(model):
        yield Table("documents", model.dv.vectors, np.arange(len(model.dv)), locks[1])


def total_loss(model: Any, mean: float, tokens: int, lines: int) -> float:
    """gensim reports the sum over all predictions, whose number we can only estimate."""
    predictions = float(tokens)
    if model.sg:
        distances = np.arange(1, model.window + 1)
        reached = 1 - (distances - 1) / model.window if model.shrink_windows else 1
        predictions = float(2 * np.sum(reached * np.maximum(0, tokens - distances * lines)))
    return 0 if np.isnan(mean) else mean * max(1, predictions)


def rows_of_tags(model: Any, tags: list[Any]) -> tuple[int, list[list[int]]]:
    dv = model.dv
    return len(dv), [[dv.get_index(tag) for tag in own if tag in dv] for own in tags]


def train(model: Any, text: _core.KeyedText, tags: list[Any], epochs: range) -> list[Epoch]:
    """Trains those of the model's epochs. After an exception, its arrays are as they were."""
    wv = model.wv
    counts = wv.expandos["count"][: len(wv)].astype(np.int64)
    order = np.argsort(-counts, kind="stable")  # We need the frequent words first.
    word_of_index = np.append(np.argsort(order), -1)
    indexes = np.fromiter((wv.key_to_index.get(key, -1) for key in text.counts), np.int64)
    names = [wv.index_to_key[i] for i in order] if has_ngrams(model) else map(str, range(len(wv)))
    chances = wv.expandos["sample_int"][order] / (2**32 - 1) if model.sample else np.ones(len(wv))
    run = _core.SetUpRun(
        text,
        word_of_index[indexes],
        list(zip(names, counts[order].tolist(), strict=True)),
        chances.tolist(),
        tree_paths(model, order) if model.hs else [],
        rows_of_tags(model, tags) if has_documents(model) else None,
        settings(model, epochs),
    )
    if not run.can_learn():
        return [Epoch(0, 0)] * len(epochs)

    run.start()
    used = list(tables(model, run, order))
    for name, array, places, factors in used:
        run.rows(name)[:] = array[places]
        if factors is not None and not factors.all():
            run.freeze(name, (factors[places % len(factors)] == 0).tolist())
    results = run.train()
    for name, array, places, _ in used:
        array[places] = run.rows(name)
    return [Epoch(kept, total_loss(model, loss, kept, text.sentences)) for kept, loss in results]
