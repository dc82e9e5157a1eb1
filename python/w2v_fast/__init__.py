"""Trains and queries word2vec vectors.

vectors = w2v_fast.train("corpus.txt", size=200)
vectors.most_similar("king")
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from . import _core
from ._core import Progress

__all__ = ["Phrases", "Progress", "Vectors", "load", "tokenize", "train"]
__version__ = _core.version

os.register_at_fork(before=_core.end_threads)

if TYPE_CHECKING:
    from ._loading import load
    from ._phrases import Phrases
    from ._training import tokenize, train
    from ._vectors import Vectors
else:
    # These are imported at first use, so that the command does not wait for NumPy.
    _HOMES = {
        "load": "._loading",
        "Phrases": "._phrases",
        "tokenize": "._training",
        "train": "._training",
        "Vectors": "._vectors",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(_HOMES[name], __name__), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__doc__", "__version__"]
