"""Tables of phrases."""

import os
from collections.abc import Iterable, Sequence

from . import _core, _corpus
from ._arguments import Option, Path
from ._console import Console
from ._corpus import Corpus, Texts

Entry = tuple[str, str, int, float]


class Phrases:
    """Pairs of words to join. Each entry has the two words, their pass and their score."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = tuple(entries)
        self._table = _core.Phrases(self.entries)

    @classmethod
    def find(
        cls, corpus: Corpus | None = None, *, texts: Texts | None = None, **options: Option
    ) -> "Phrases":
        """Takes a corpus as `train` does, and the flags of `w2v-fast phrases` but for outputs."""
        source = _corpus.classify(corpus, texts)
        return cls(_core.find_phrases(source.flags(options), source.core(), Console()).entries())

    @classmethod
    def load(cls, path: Path, *, temp_dir: Path = "") -> "Phrases":
        return cls(_core.load_phrases(os.fsencode(path), os.fsencode(temp_dir)).entries())

    def save(self, path: Path) -> None:
        self._table.save(os.fsencode(path))

    def join(self, sentence: Sequence[str]) -> list[str]:
        """["in", "new", "york"] becomes ["in", "new_york"]."""
        return self._table.join(sentence)

    def __len__(self) -> int:
        return len(self.entries)

    def __reduce__(self) -> tuple[type["Phrases"], tuple[tuple[Entry, ...]]]:
        return Phrases, (self.entries,)
