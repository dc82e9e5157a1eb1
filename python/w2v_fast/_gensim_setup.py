"""Quicker forms of the slow steps before and after gensim's training. They give the same arrays."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import numpy.typing as npt

BLOCK_FLOATS = 1 << 17  # It stays in the cache while it is scaled.


def noise_table(model: Any, domain: int) -> npt.NDArray[np.uint32]:
    counts = model.wv.expandos["count"][: len(model.wv)] if len(model.wv) else np.zeros(0)
    sums = np.cumsum(counts.astype(np.float64) ** model.ns_exponent)
    return np.round(sums / sums[-1:] * domain).astype(np.uint32)


def random_rows(rows: int, size: int, seed: int, threads: int) -> npt.NDArray[np.float32]:
    values = np.empty(rows * size, np.float32)

    def fill(starts: range) -> None:
        # Each of the generator's numbers gives two floats.
        random = np.random.Generator(np.random.PCG64(seed).advance(starts.start // 2))
        for start in starts:
            block = values[start : start + BLOCK_FLOATS]
            random.random(dtype=np.float32, out=block)
            block -= 0.5
            block /= size / 2

    starts = range(0, len(values), BLOCK_FLOATS)
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(fill, (starts[at : at + 64] for at in range(0, len(starts), 64))))
    return values.reshape(rows, size)


def compose_vectors(wv: Any) -> None:
    """Sets each word's vector to the mean of its own row and its n-grams'."""
    parts = np.array([len(buckets) for buckets in wv.buckets_word])
    buckets = np.concatenate(wv.buckets_word)
    starts = np.cumsum(parts) - parts
    wv.vectors = wv.vectors_vocab.copy()
    # The words of one length go together. Adding in gensim's order gives the same last bits.
    for count in np.unique(parts):
        words = np.flatnonzero(parts == count)
        sums = wv.vectors[words]
        for part in range(count):
            sums += wv.vectors_ngrams[buckets[starts[words] + part]]
        wv.vectors[words] = sums
    wv.vectors /= (parts[:, None] + 1).astype(np.float32)


@contextmanager
def composing_quickly(wv: Any) -> Iterator[None]:
    """The vectors stay gensim's own class, so the method is replaced only for a while."""
    if getattr(wv, "bucket", 0) and len(wv):
        wv.adjust_vectors = partial(compose_vectors, wv)
    try:
        yield
    finally:
        vars(wv).pop("adjust_vectors", None)
