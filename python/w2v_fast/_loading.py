"""Reads vector files and models."""

import os

from . import _arguments, _core
from ._arguments import Path
from ._vectors import Vectors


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
    `vectors` picks a model's "input" or "output" vectors, their "sum", or its "documents". A
    compressed file is unpacked in `temp_dir`.
    """
    if mmap not in (None, False, True, "r"):
        raise ValueError('vectors are read-only, so mmap must be True or "r"')
    _arguments.check_at_least(1, limit=limit)
    _arguments.check_at_least(0, threads=threads)
    which = _arguments.settings({"vectors": vectors})
    return Vectors(
        _core.load(os.fsencode(path), limit or 0, bool(mmap), which, threads, os.fsencode(temp_dir))
    )
