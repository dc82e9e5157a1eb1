"""One training run, for `train` and `Vectors.train` alike."""

import inspect
import textwrap
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar, get_args

from . import _arguments, _core, _corpus, _graphs, _translation
from ._arguments import OnEpoch
from ._console import Console
from ._corpus import Corpus, Kind, Texts
from ._options import Options

Function = TypeVar("Function", bound=Callable[..., Any])

# Each with the value that does nothing. These split or join words,
TEXT_OPTIONS = {
    "tokenize": "spaces",
    "labels": None,
    "phrases": 0,
    "read_phrases": None,
    "minn": 0,
    "maxn": 0,
    "bucket": 0,
}
# and these choose among them.
CHOOSING_OPTIONS = {"min_count": 1, "max_vocab": 0, "read_vocab": None, "save_lines": None}


def with_every_option(function: Function) -> Function:
    """Spells out `**options` in the signature and the docstring, for help and tab completion."""
    signature = inspect.signature(function)
    parameters = [p for p in signature.parameters.values() if p.kind != p.VAR_KEYWORD]
    lines = [inspect.getdoc(function) or "", ""]
    for name, annotation in Options.__annotations__.items():
        kind, text = get_args(annotation)
        parameters.append(
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        )
        lines += textwrap.wrap(f"{name}: {text}", 96, subsequent_indent="    ")
    function.__doc__ = "\n".join(lines)
    vars(function)["__signature__"] = signature.replace(parameters=parameters)
    return function


def typed_options(settings: list[tuple[str, str]]) -> dict[str, Any]:
    """The inverse of _arguments.settings, without the corpus."""
    options: dict[str, Any] = {}
    for flag, text in settings:
        name = flag.replace("-", "_")
        if name == "input" or name not in Options.__annotations__:
            continue
        first = get_args(get_args(Options.__annotations__[name])[0])[0]
        options[name] = (
            text == "1" if first is bool else first(text) if first in (int, float) else text
        )
    return options


def refuse(options: Mapping[str, object], unused: Mapping[str, object], reason: str) -> None:
    for name, harmless in unused.items():
        if options.get(name) not in (None, 0, harmless):
            raise ValueError(f"{name} {reason}")


def source_of(
    corpus: Corpus | None,
    texts: Texts | None,
    graph: Any,
    ids: Iterable[Any] | None,
    options: Mapping[str, object],
) -> tuple[_corpus.Source, Mapping[str, object]]:
    """What to read, and the options with any that it implies."""
    if graph is None:
        return _corpus.with_ids(_corpus.classify(corpus, texts), ids), options
    if corpus is not None or texts is not None or ids is not None:
        raise TypeError("graph takes the place of the corpus, texts and ids")
    return _graphs.classify(graph, options)


def run(
    source: _corpus.Source,
    validate: Corpus | None,
    earlier: _core.Space | None,
    on_epoch: OnEpoch | None,
    id_count: int | None,
    options: Mapping[str, object],
) -> _core.Space:
    _arguments.check_at_least(0, id_count=id_count)
    _translation.refuse_gensims_names(options)
    may_have_documents = any(options.get(name) for name in ("documents", "init", "resume"))
    if source.keys is not None and not (source.is_graph or earlier or may_have_documents):
        raise ValueError("ids are the keys of documents, so they need documents=...")
    if source.kind == Kind.INTEGERS:
        refuse(options, TEXT_OPTIONS, "needs words, and this corpus has integers")
    if id_count is not None:
        if source.kind != Kind.INTEGERS and id_count > 0:
            raise ValueError("id_count needs lists or an array of integers")
        refuse(options, {"documents": None}, "cannot go with id_count")
        refuse(options, CHOOSING_OPTIONS, "cannot go with id_count, which gives a row for every id")
    held_out = None
    if _corpus.is_path(validate):
        options = {**options, "validate": validate}  # So a checkpoint keeps it.
    elif validate is not None and source.is_graph:
        held_out = _graphs.classify(validate, options)[0].core()
    elif validate is not None:
        held_out = _corpus.classify(validate).core()
    flags = source.flags(options)
    return _core.train(flags, source.core(), held_out, id_count, earlier, on_epoch, Console())
