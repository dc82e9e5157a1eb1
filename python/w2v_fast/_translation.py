"""Says what to give `train` in place of gensim's options."""

from collections.abc import Mapping
from typing import Any

RENAMED = {
    "vector_size": "size",
    "epochs": "iter",
    "workers": "threads",
    "max_final_vocab": "max_vocab",
    "min_n": "minn",
    "max_n": "maxn",
}
ADVICE = {
    "sentences": "the corpus is the first argument",
    "corpus_file": "the corpus is the first argument",
    "corpus_iterable": "the corpus is the first argument",
    "callbacks": "on_epoch is called after each epoch",
    "compute_loss": "the result's losses has each epoch's",
    "max_vocab_size": "counts are exact here, and max_vocab limits the words that are kept",
    "cbow_mean": "CBOW always takes the mean",
    "trim_rule": "read_vocab takes a list of the words to keep",
} | dict.fromkeys(
    ("batch_words", "hashfxn", "null_word", "sorted_vocab", "total_examples", "total_words"),
    "it is not needed here",
)


def advice_for(name: str, options: Mapping[str, Any]) -> str | None:
    value = options[name]
    if name in RENAMED:
        return f"use {RENAMED[name]}={value!r}"
    if name == "sg":
        return f"use cbow={int(not value)}"
    if name == "shrink_windows":
        return "it is the default" if value else f"use num_skips={2 * (options.get('window') or 5)}"
    return ADVICE.get(name)


def refuse_gensims_names(options: Mapping[str, Any]) -> None:
    found = [(name, advice) for name in options if (advice := advice_for(name, options))]
    if found:
        listed = "; ".join(f"unknown option {name}; {advice}" for name, advice in found)
        raise TypeError(f"{listed}. The classes of w2v_fast.gensim take gensim's own options")
