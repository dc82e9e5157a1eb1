"""Trains and queries word2vec vectors.

vectors = w2v_fast.train("corpus.txt", size=200)
vectors.most_similar("king")
"""

import os

from . import _arguments, _core
from ._arguments import Corpus, OnEpoch, Option, Path
from ._core import Progress
from ._phrases import Phrases
from ._vectors import Vectors

__all__ = ["Phrases", "Progress", "Vectors", "load", "train"]
__version__ = _core.version

os.register_at_fork(before=_core.end_threads)


def train(
    corpus: Corpus | None = None,
    *,
    on_epoch: OnEpoch | None = None,
    id_count: int = 0,
    **options: Option,
) -> Vectors:
    """Trains on paths, or on an iterable of token lists or id lists, which is read once.

    The options are the flags of `w2v-fast -help`, with `_` for `-`. Ids get a row each, up to the
    highest, and at least `id_count` rows. `resume=` needs no corpus if that was in files.
    """
    return Vectors(*_arguments.run(corpus, None, on_epoch, id_count, options))


def load(
    path: Path,
    *,
    limit: int | None = None,
    mmap: bool | str | None = None,
    vectors: str = "input",
    threads: int = 0,
    temp_dir: Path = "",
) -> Vectors:
    """Reads any vector file or model.

    `limit` takes only the first words. `mmap=True` or "r" leaves npy and safetensors on disk.
    `vectors` picks a model's "input" or "output" vectors, or their "sum". A compressed file is
    unpacked in `temp_dir`.
    """
    if mmap not in (None, False, True, "r"):
        raise ValueError('vectors are read-only, so mmap must be True or "r"')
    _arguments.check_at_least(1, limit=limit)
    _arguments.check_at_least(0, threads=threads)
    which = _arguments.settings({"vectors": vectors})
    return Vectors(
        _core.load(os.fsencode(path), limit or 0, bool(mmap), which, threads, os.fsencode(temp_dir))
    )
