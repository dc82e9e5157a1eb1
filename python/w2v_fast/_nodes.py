"""Vectors whose keys may be anything that a dict can hold, as the nodes of a NetworkX graph may."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Any

from . import _core
from ._vectors import Floats, Vectors


class NodeVectors(Vectors):
    """Each key's word is its repr, which is what a saved file has."""

    def __init__(self, space: _core.Space, keys: Iterable[Any]) -> None:
        super().__init__(space)
        self._key_of_word = {repr(key): key for key in keys}

    def __reduce__(self) -> tuple[Any, ...]:
        return NodeVectors, (self._space, self._keys)

    @cached_property
    def _keys(self) -> list[Any]:
        return [self._key_of_word.get(word, word) for word in self._words]

    def __contains__(self, key: object) -> bool:
        return isinstance(key, Hashable) and key in self.key_to_index

    def __getitem__(self, keys: Any) -> Floats:
        if isinstance(keys, Hashable):
            return self._rows[self.key_to_index[keys], :]
        return self._rows[[self.key_to_index[key] for key in keys]]

    def _word(self, key: object) -> str:
        return self._words[self.key_to_index[key]]

    def _terms(self, terms: Any, sign: float) -> list[tuple[str | list[float], float]]:
        # A key may itself look like a list of keys, or like a key and its weight.
        listed = [terms] if terms in self else terms
        if isinstance(listed, list):
            listed = [(term, sign) if term in self else term for term in listed]
        return super()._terms(listed, sign)
