"""Tables of phrases."""

import os
from collections.abc import Iterable, Sequence

from . import _arguments, _core
from ._arguments import Corpus, Option, Path
from ._console import Console

Entry = tuple[str, str, int, float]


class Phrases:
    """Pairs of words to join. Each entry has the two words, their pass and their score."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = tuple(entries)
        self._table = _core.Phrases(self.entries)

    @classmethod
    def find(cls, corpus: Corpus, **options: Option) -> "Phrases":
        """Takes paths or token lists, and the flags of `w2v-fast phrases` but for its outputs."""
        flags, sentences, _ = _arguments.unpack(corpus, options)
        return cls(_core.find_phrases(flags, sentences, Console()).entries())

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
