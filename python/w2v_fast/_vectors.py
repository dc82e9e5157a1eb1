"""Word vectors, with the methods of gensim's KeyedVectors."""

from __future__ import annotations

import codecs
import os
import pathlib
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypedDict, overload

import numpy as np
import numpy.typing as npt

from . import _arguments, _core, _corpus, _run
from ._arguments import OnEpoch, Path
from ._console import Console
from ._corpus import Corpus, Texts
from ._options import Options

if TYPE_CHECKING:
    from typing_extensions import Unpack

Floats: TypeAlias = npt.NDArray[np.float32]
Key: TypeAlias = str | int
Term: TypeAlias = Key | npt.NDArray[Any]
Terms: TypeAlias = Term | Iterable[Term | tuple[Term, float]] | None
Ranking: TypeAlias = list[tuple[Any, float]]

BLOCK_ROWS = 4096


class Correlation(NamedTuple):
    statistic: float
    pvalue: float

    @property
    def correlation(self) -> float:
        """SciPy's older name for the statistic."""
        return self.statistic


class Section(TypedDict):
    section: str
    correct: list[tuple[str, str, str, str]]
    incorrect: list[tuple[str, str, str, str]]


def floats(values: bytearray) -> Floats:
    return np.frombuffer(values, np.float32)


@contextmanager
def as_plain_set(path: Path, delimiter: str, encoding: str) -> Iterator[bytes]:
    """The path of the same pairs in UTF-8, with a separator that our reader finds by itself."""
    if delimiter in ("\t", ",", ";", " ") and codecs.lookup(encoding).name == "utf-8":
        yield os.fsencode(path)
        return
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as copy:
        copy.write(pathlib.Path(os.fsdecode(path)).read_text(encoding).replace(delimiter, "\t"))
        copy.flush()
        yield os.fsencode(copy.name)


def space_of(keys: Iterable[Any], matrix: npt.ArrayLike, counts: Sequence[int] = ()) -> _core.Space:
    listed = list(keys)
    if not _arguments.are_plain(listed):
        raise TypeError("the keys must be all str or all int")
    if len(set(listed)) < len(listed):
        raise ValueError(f"the key {Counter(listed).most_common(1)[0][0]!r} is there twice")
    words, integers = _arguments.spell_keys(listed)
    return _core.from_array(words, counts, np.asarray(matrix, np.float32), integers)


class Vectors:
    """What `train` and `load` return. A key is a string or an integer, as in the corpus.

    Among words, an integer is the number of a row, as in gensim.
    """

    @overload
    def __init__(self, keys: Iterable[Key], matrix: npt.ArrayLike) -> None: ...
    @overload
    def __init__(self, keys: _core.Space) -> None: ...
    def __init__(self, keys: Iterable[Key] | _core.Space, matrix: Any = None) -> None:
        """Copies a matrix that has a row for each key."""
        # Pickles pass the C++ side's own object, and older ones a second argument that it knows.
        self._space = keys if isinstance(keys, _core.Space) else space_of(keys, matrix)
        self._find = self._space.find

    @classmethod
    def from_gensim(cls, model: Any) -> Vectors:
        """Copies the keys, vectors and counts of a gensim model or KeyedVectors."""
        keyed = getattr(model, "wv", model)
        size = len(keyed.index_to_key)
        counts = keyed.expandos["count"][:size].tolist() if "count" in keyed.expandos else []
        return cls(space_of(keyed.index_to_key, keyed.vectors, counts))

    def __reduce__(self) -> tuple[type[Vectors], tuple[_core.Space]]:
        return Vectors, (self._space,)

    def __repr__(self) -> str:
        return f"<w2v_fast.Vectors: {len(self):,} keys of size {self.vector_size}>"

    @cached_property
    def _rows(self) -> Floats:
        """A view of the rows, which may have padding between them."""
        return np.asarray(memoryview(self._space), np.float32)

    @cached_property
    def vectors(self) -> Floats:
        """A row for each key, read-only and C-contiguous. If the rows are padded, it is a copy."""
        if not self._rows.flags.c_contiguous:
            copy = np.empty(self._rows.shape, np.float32)
            # Ctrl-C gets in between the blocks.
            for start in range(0, len(copy), BLOCK_ROWS):
                copy[start : start + BLOCK_ROWS] = self._rows[start : start + BLOCK_ROWS]
            copy.flags.writeable = False
            self._rows = copy  # Lookups now return views of it.
        return self._rows

    @cached_property
    def _words(self) -> list[str]:
        return self._space.words()

    @cached_property
    def index_to_key(self) -> list[Any]:
        """The key of each row."""
        return list(self._keys)

    @cached_property
    def _keys(self) -> list[Any]:
        return list(map(int, self._words)) if self._space.has_integer_keys() else self._words

    @cached_property
    def _numbers_are_keys(self) -> bool:
        """Ids are still ids when a file has given them back as strings."""
        return 2 * self._space.count_integers() > len(self)

    @cached_property
    def key_to_index(self) -> dict[Any, int]:
        index: dict[Any, int] = {}
        for row, key in enumerate(self.index_to_key):
            index.setdefault(key, row)
        return index

    @cached_property
    def counts(self) -> npt.NDArray[np.uint64]:
        """How often each key occurred in training. A vector file has only zeros."""
        return np.array(self._space.counts(), np.uint64)

    @property
    def options(self) -> dict[str, Any]:
        """What the model was trained with, defaults too. A vector file has none."""
        return _run.typed_options(self._space.options())

    @property
    def losses(self) -> list[float]:
        """The mean loss of each epoch that was trained from Python."""
        return self._space.losses()

    @property
    def vector_size(self) -> int:
        return int(self._rows.shape[1])

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.index_to_key)

    def __contains__(self, key: object) -> bool:
        if isinstance(key, str):
            return self._space.has(key)
        return self._row_of_number(key) is not None

    def __getitem__(self, keys: Key | Iterable[Key]) -> Floats:
        if isinstance(keys, str):
            row = self._find(keys)
            return floats(self._space.vectors([keys])) if row is None else self._rows[row]
        if not isinstance(keys, Iterable):
            if (row := self._row_of_number(keys)) is None:
                raise KeyError(keys)
            return self._rows[row, :]
        listed = list(keys)
        words = [key for key in listed if isinstance(key, str)]
        if words and len(words) == len(listed):
            return floats(self._space.vectors(words)).reshape(len(words), -1)
        return np.array([self[key] for key in listed], np.float32)

    def get_vector(self, key: Key, norm: bool = False) -> Floats:
        word = self._word(key)
        return self.get_mean_vector([word], ignore_missing=False) if norm else self[key]

    def get_mean_vector(
        self,
        keys: Sequence[Term],
        weights: Iterable[float] | None = None,
        pre_normalize: bool = True,
        post_normalize: bool = False,
        ignore_missing: bool = True,
    ) -> Floats:
        if len(keys) == 0:
            raise ValueError("there are no keys to take the mean of")
        terms = [
            (self._term(key), weight)
            for key, weight in zip(
                keys, [1.0] * len(keys) if weights is None else weights, strict=True
            )
            if not ignore_missing or isinstance(key, np.ndarray) or key in self
        ]
        return floats(self._space.mean(terms, pre_normalize, post_normalize))

    def similarity(self, w1: Key, w2: Key) -> np.float32:
        return np.float32(self._space.similarity(self._word(w1), self._word(w2)))

    def most_similar(
        self,
        positive: Terms = None,
        negative: Terms = None,
        topn: int | None = 10,
        clip_start: int = 0,
        clip_end: int | None = None,
        restrict_vocab: int | None = None,
        indexer: Any = None,
    ) -> Ranking | Any:
        """The nearest keys by cosine; with `topn=None`, an array of the cosines of all."""
        terms = self._terms(positive, 1) + self._terms(negative, -1)
        start, end = (0, restrict_vocab) if restrict_vocab else (clip_start, clip_end or None)
        start, end, _ = slice(start, end).indices(len(self))
        if topn is None:
            return floats(self._space.cosines(terms, end))[start:end]
        if topn < 1 or end <= start:
            return []
        if indexer is not None:
            return indexer.most_similar(floats(self._space.mean(terms, True, True)), topn)
        rows = self._space.most_similar(terms, topn + start, end, False)
        return self._rank([row for row in rows if row[0] >= start][:topn] if start else rows)

    def most_similar_cosmul(
        self,
        positive: Terms = None,
        negative: Terms = None,
        topn: int | None = 10,
        restrict_vocab: int | None = None,
    ) -> Ranking | Any:
        """The nearest keys by 3CosMul; with `topn=None`, an array of the scores of all."""
        terms = self._terms(positive, 1) + self._terms(negative, -1)
        end = min(restrict_vocab or len(self), len(self))
        if topn is not None:
            return self._rank(self._space.most_similar(terms, max(0, topn), end, True))
        # A ranking leaves out the query's words, unless they are given as vectors.
        terms = [
            (self.get_vector(what, True).tolist() if isinstance(what, str) else what, weight)
            for what, weight in terms
        ]
        scores = np.zeros(end, np.float32)
        for row, score in self._space.most_similar(terms, end, end, True):
            scores[row] = score
        return scores

    def similar_by_vector(
        self, vector: npt.ArrayLike, topn: int | None = 10, restrict_vocab: int | None = None
    ) -> Ranking | Any:
        return self.most_similar([np.asarray(vector)], topn=topn, restrict_vocab=restrict_vocab)

    def similar_by_word(
        self, word: Key, topn: int | None = 10, restrict_vocab: int | None = None
    ) -> Ranking | Any:
        return self.most_similar([word], topn=topn, restrict_vocab=restrict_vocab)

    def doesnt_match(self, words: Iterable[Key]) -> Key:
        """Of the known keys, the one that is furthest from their mean."""
        known = [word for word in words if word in self]
        return known[self._space.odd_one_out([self._word(word) for word in known])]

    def cluster(self, classes: int, seed: int = 1) -> list[int]:
        """Each key's class, by spherical k-means."""
        _arguments.check_at_least(0, classes=classes, seed=seed)
        return self._space.cluster(classes, seed)

    def evaluate_word_analogies(
        self,
        analogies: Path,
        restrict_vocab: int | None = 300000,
        case_insensitive: bool = True,
        dummy4unknown: bool = False,
        similarity_function: str = "most_similar",
    ) -> tuple[float, list[Section]]:
        """The accuracy, and each section's questions. The last section holds them all."""
        if similarity_function != "most_similar":
            raise ValueError('similarity_function must be "most_similar", the only one in gensim')
        score, parts = self._space.evaluate_analogies(
            os.fsencode(analogies), restrict_vocab or 0, case_insensitive, dummy4unknown
        )
        if case_insensitive:
            for questions in (listed for _, *lists in parts for listed in lists):
                questions[:] = [
                    (a.upper(), b.upper(), c.upper(), d.upper()) for a, b, c, d in questions
                ]
        right = [question for _, correct, _ in parts for question in correct]
        wrong = [question for _, _, incorrect in parts for question in incorrect]
        parts.append(("Total accuracy", right, wrong))
        return score, [Section(section=s, correct=c, incorrect=i) for s, c, i in parts]

    def evaluate_word_pairs(
        self,
        pairs: Path,
        delimiter: str = "\t",
        encoding: str = "utf8",
        restrict_vocab: int | None = 300000,
        case_insensitive: bool = True,
        dummy4unknown: bool = False,
    ) -> tuple[Correlation, Correlation, float]:
        """Pearson's and Spearman's correlations, and the percentage of pairs with unknown words."""
        rules = restrict_vocab or 0, case_insensitive
        with as_plain_set(pairs, delimiter, encoding) as path:
            pearson, spearman, unknown = self._space.evaluate_pairs(path, *rules, False)
            if dummy4unknown:
                pearson, spearman, _ = self._space.evaluate_pairs(path, *rules, True)
        return Correlation(*pearson), Correlation(*spearman), unknown

    def save(self, path: Path, format: str | None = None, binary: bool | None = None) -> None:
        """Writes the format that the extension names. `.model` and `.ckpt` keep the whole model."""
        self._space.save(
            os.fsencode(path), _arguments.settings({"format": format, "binary": binary})
        )

    def save_model(self, path: Path) -> None:
        """Writes a checkpoint, from which `load` gives vectors that train on as these would."""
        self._space.save_model(os.fsencode(path))

    def to_gensim(self) -> Any:
        """A copy, as gensim's KeyedVectors."""
        from gensim.models import KeyedVectors

        copy = KeyedVectors(self.vector_size)
        rows = list(self.key_to_index.values())
        copy.add_vectors(list(self.key_to_index), self._rows[rows])
        counts = self.counts[rows].astype(np.int64)
        # For a file with no counts, gensim makes up falling ones, which keep the order.
        copy.expandos["count"] = counts if counts.any() else np.arange(len(rows), 0, -1)
        return copy

    def tokenize(self, text: str) -> list[str]:
        """Splits a text as this model's corpus was split, and joins its phrases."""
        return self._tokenization.split(text)

    @cached_property
    def _tokenization(self) -> _core.Tokenization:
        return self._space.tokenization()

    @_run.with_every_option
    def train(
        self,
        corpus: Corpus | None = None,
        *,
        texts: Texts | None = None,
        graph: Any = None,
        ids: Iterable[Key] | None = None,
        validate: Corpus | None = None,
        on_epoch: OnEpoch | None = None,
        id_count: int | None = None,
        **options: Unpack[Options],
    ) -> Vectors:
        """Goes on with new text, and returns new vectors. These stay as they are."""
        for name in ("init", "resume"):
            if options.get(name) is not None:
                raise TypeError(f"{name} would take the place of these vectors; use w2v_fast.train")
        source, settings = _run.source_of(corpus, texts, graph, ids, options)
        return with_keys(
            _run.run(source, validate, self._space, on_epoch, id_count, settings), source, self
        )

    @cached_property
    def words(self) -> Vectors:
        """The vectors of the model's words."""
        return Vectors(self._space.other_side(False))

    @cached_property
    def documents(self) -> Vectors:
        """The vectors of the model's documents."""
        return Vectors(self._space.other_side(True))

    def infer(
        self,
        corpus: Corpus | None = None,
        *,
        texts: Texts | None = None,
        ids: Iterable[Key] | None = None,
        **options: _arguments.Option,
    ) -> Vectors:
        """Fits vectors for new documents. The options are those of `w2v-fast infer`."""
        source = _corpus.with_ids(_corpus.classify(corpus, texts), ids)
        return Vectors(_core.infer(self._space, source.flags(options), source.core(), Console()))

    def _row_of_number(self, key: object) -> int | None:
        if not isinstance(key, Integral):
            return None
        if self._numbers_are_keys:
            return self._find(str(int(key)))
        return int(key) if 0 <= int(key) < len(self) else None

    def _word(self, key: object) -> str:
        if isinstance(key, str):
            return key
        if (row := self._row_of_number(key)) is None:
            raise KeyError(key)
        return self._words[row]

    def _term(self, what: object) -> str | list[float]:
        return what.ravel().tolist() if isinstance(what, np.ndarray) else self._word(what)

    def _terms(self, terms: Any, sign: float) -> list[tuple[str | list[float], float]]:
        def convert(term: Any) -> tuple[str | list[float], float]:
            weighted = (
                isinstance(term, tuple | list) and len(term) == 2 and isinstance(term[1], Real)
            )
            what, weight = term if weighted else (term, sign)
            return self._term(what), weight

        single = isinstance(terms, str | Integral) or (
            isinstance(terms, np.ndarray) and terms.ndim == 1
        )
        return [convert(term) for term in ([terms] if single else [] if terms is None else terms)]

    def _rank(self, rows: list[tuple[int, float]]) -> Ranking:
        return [(self._keys[row], score) for row, score in rows]


def with_keys(space: _core.Space, source: _corpus.Source, earlier: Vectors | None) -> Vectors:
    """A graph's nodes keep their own keys, even if those are not strings or integers."""
    if source.edges is None or source.keys is None or _arguments.are_plain(source.keys):
        return Vectors(space)
    from ._nodes import NodeVectors

    return NodeVectors(space, [*(earlier or ()), *source.keys])
