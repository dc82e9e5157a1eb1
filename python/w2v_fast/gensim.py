"""gensim's Word2Vec, FastText and Doc2Vec, with our counting and training. The rest is gensim's.

from w2v_fast.gensim import Word2Vec, FastText  # in place of gensim.models

import w2v_fast.gensim; w2v_fast.gensim.patch()  # for libraries that import gensim themselves
"""

import functools
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

from gensim import models
from gensim.models.doc2vec import TaggedDocument, TaggedLineDocument
from gensim.models.word2vec import LineSentence

from . import _core, _gensim_run, _gensim_setup

__all__ = ["Doc2Vec", "FastText", "Word2Vec", "patch", "unpatch"]

# gensim's own versions of the methods that we replace. `patch` rules out super().
_GENSIMS = {
    name: getattr(models.Word2Vec, name)
    for name in (
        "__init__",
        "train",
        "_scan_vocab",
        "_train_epoch",
        "_train_epoch_corpusfile",
        "make_cum_table",
        "prepare_weights",
    )
}
_GENSIMS_FASTTEXT = {"_clear_post_train": models.FastText._clear_post_train}
_GENSIMS_DOC2VEC = {"_scan_vocab": models.Doc2Vec._scan_vocab}


@dataclass
class _Call:
    """What one call of a constructor or of `train` keeps, apart from the model that is saved."""

    model: object
    text: _core.KeyedText | None = None
    trained: list[_gensim_run.Epoch] = field(default_factory=list)  # Ahead of gensim's loop.
    left_to_gensim: bool = False
    # Of each document.
    tags: list[Any] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)

    def read(self, corpus: Iterable[Any]) -> _core.KeyedText:
        def words_of_documents() -> Iterator[Any]:
            for document in corpus:
                self.tags.append(document.tags)
                self.lengths.append(len(document.words))
                yield document.words

        self.tags, self.lengths = [], []
        tagged = _gensim_run.has_documents(self.model)
        self.text = _core.KeyedText(words_of_documents() if tagged else corpus, tagged)
        return self.text

    def leave_to_gensim(self, reason: object) -> None:
        self.left_to_gensim = True
        message = f"gensim's own, slower code trains this model: {reason}"
        warnings.warn(message, RuntimeWarning, stacklevel=2)


_call: ContextVar[_Call | None] = ContextVar("call", default=None)


def _call_for(model: object) -> _Call:
    call = _call.get()
    return call if call is not None and call.model is model else _Call(model)


def _as_one_call(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def wrapped(self: Any, *arguments: Any, **options: Any) -> Any:
        token = _call.set(_call_for(self))
        try:
            return method(self, *arguments, **options)
        finally:
            _call.reset(token)

    return wrapped


def _obstacle(model: Any) -> str | None:
    kind = next(
        k for k in (models.Doc2Vec, models.FastText, models.Word2Vec) if isinstance(model, k)
    )
    for name in ("_do_train_job", "_do_train_epoch", "_get_next_alpha"):
        if getattr(type(model), name) is not getattr(kind, name):
            return f"{type(model).__name__} has its own {name}"
    return _gensim_run.obstacle(model)


def _train_epoch(
    model: Any,
    sentences: Iterable[Any],
    cur_epoch: int = 0,
    total_examples: int | None = None,
    total_words: int | None = None,
    callbacks: Sequence[object] = (),
    **_: object,
) -> tuple[int, int, int] | None:
    """Returns what gensim's method does, or None if that must do the work."""
    call, start = _call_for(model), time.perf_counter()
    if not call.left_to_gensim and (obstacle := _obstacle(model)):
        call.leave_to_gensim(obstacle)
    if call.left_to_gensim:
        return None
    text = call.text or call.read(sentences)
    if not call.trained:
        # A callback may look at the model between epochs, or change it.
        epochs = range(cur_epoch, cur_epoch + 1 if callbacks else model.epochs)
        try:
            call.trained = _gensim_run.train(model, text, call.tags, epochs)
        except (ValueError, FloatingPointError) as error:
            call.leave_to_gensim(error)
            return None
        if callbacks:
            model._clear_post_train()
    tokens, loss = call.trained.pop(0)
    if model.compute_loss:
        model.running_training_loss += loss
    model._get_next_alpha(1, cur_epoch)  # It notes the lowest rate so far.
    seconds = time.perf_counter() - start
    model.total_train_time += seconds
    model._log_epoch_end(
        cur_epoch, text.sentences, total_examples, text.tokens, total_words, tokens, seconds, False
    )
    return tokens, text.tokens, 1 + text.tokens // model.batch_words


class Word2Vec(models.Word2Vec):  # type: ignore[misc]
    __doc__ = models.Word2Vec.__doc__
    __init__ = _as_one_call(_GENSIMS["__init__"])
    train = _as_one_call(_GENSIMS["train"])

    def _scan_vocab(self, sentences: Any, progress_per: int, trim_rule: Any) -> Any:
        # With max_vocab_size, the counts depend on when gensim prunes them.
        if self.max_vocab_size:
            return _GENSIMS["_scan_vocab"](self, sentences, progress_per, trim_rule)
        rest = iter(sentences)
        first = list(islice(rest, 1))
        _GENSIMS["_scan_vocab"](self, first, progress_per, trim_rule)  # For its warnings.
        text = _call_for(self).read(chain(first, rest))
        self.raw_vocab = defaultdict(int, text.counts)
        return text.tokens, text.sentences

    def _train_epoch(self, data_iterable: Any, **options: Any) -> Any:
        ours = _train_epoch(self, data_iterable, **options)
        return ours or _GENSIMS["_train_epoch"](self, data_iterable, **options)

    def _train_epoch_corpusfile(self, corpus_file: Any, **options: Any) -> Any:
        lines = TaggedLineDocument if _gensim_run.has_documents(self) else LineSentence
        ours = _train_epoch(self, lines(corpus_file), **options)
        return ours or _GENSIMS["_train_epoch_corpusfile"](self, corpus_file, **options)

    def make_cum_table(self, domain: int = 2**31 - 1) -> None:
        self.cum_table = _gensim_setup.noise_table(self, domain)

    def prepare_weights(self, update: bool = False) -> None:
        wv = self.wv
        if getattr(wv, "bucket", 0) and wv.vectors_ngrams is None:
            shape = wv.bucket, wv.vector_size
            wv.vectors_ngrams = _gensim_setup.random_rows(*shape, self.seed + 1, self.workers)
        with _gensim_setup.composing_quickly(wv):
            _GENSIMS["prepare_weights"](self, update)

    def save(self, *arguments: Any, **options: Any) -> None:
        """Writes gensim's own class, so that the file loads without w2v-fast."""
        ours, save = type(self), super().save
        self.__class__ = _STANDS_FOR.get(ours, ours)
        try:
            save(*arguments, **options)
        finally:
            self.__class__ = ours

    @classmethod
    def load(cls, *arguments: Any, **options: Any) -> Any:
        """The model trains on with our trainer."""
        model = super().load(*arguments, **options)
        for ours, gensims in _STANDS_FOR.items():
            if type(model) is gensims:
                model.__class__ = ours
        return model


class FastText(models.FastText, Word2Vec):  # type: ignore[misc]
    __doc__ = models.FastText.__doc__

    def _clear_post_train(self) -> None:
        with _gensim_setup.composing_quickly(self.wv):
            _GENSIMS_FASTTEXT["_clear_post_train"](self)


@dataclass
class _Counted:
    """Stands for words that are counted already."""

    length: int

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[Any]:
        return iter(())


class Doc2Vec(models.Doc2Vec, Word2Vec):  # type: ignore[misc]
    __doc__ = models.Doc2Vec.__doc__

    def _scan_vocab(self, documents: Any, progress_per: int, trim_rule: Any) -> Any:
        scan = _GENSIMS_DOC2VEC["_scan_vocab"]
        if self.max_vocab_size:
            return scan(self, documents, progress_per, trim_rule)
        rest = iter(documents)
        first = list(islice(rest, 1))
        if first and isinstance(first[0].words, str):  # gensim warns of that.
            return scan(self, chain(first, rest), progress_per, trim_rule)
        call = _call_for(self)
        text = call.read(chain(first, rest))
        totals = scan(
            self,
            map(TaggedDocument, map(_Counted, call.lengths), call.tags),
            progress_per,
            trim_rule,
        )
        self.raw_vocab = defaultdict(int, text.counts)
        return totals


_STANDS_FOR: dict[type, type] = {
    Word2Vec: models.Word2Vec,
    FastText: models.FastText,
    Doc2Vec: models.Doc2Vec,
}


_PATCHES = [(Word2Vec, _GENSIMS), (FastText, _GENSIMS_FASTTEXT), (Doc2Vec, _GENSIMS_DOC2VEC)]


def patch() -> None:
    """Makes gensim's own classes use our trainer, wherever they are or were imported."""
    for ours, methods in _PATCHES:
        for name in methods:
            setattr(_STANDS_FOR[ours], name, getattr(ours, name))


def unpatch() -> None:
    for ours, methods in _PATCHES:
        for name, method in methods.items():
            setattr(_STANDS_FOR[ours], name, method)
