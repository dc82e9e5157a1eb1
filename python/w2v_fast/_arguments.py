"""Turns Python values into what the C++ side takes."""

import os
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np

from . import _core

Path: TypeAlias = str | bytes | os.PathLike[str]
Option: TypeAlias = Path | float | bool | timedelta | None
OnEpoch: TypeAlias = Callable[[_core.Progress], object]


def settings(options: Mapping[str, object]) -> list[tuple[str, bytes]]:
    def spell(value: object) -> bytes:
        if isinstance(value, bytes | os.PathLike):
            return os.fsencode(value)
        if isinstance(value, timedelta):
            return b"%.6fs" % value.total_seconds()
        return os.fsencode(str(int(value) if isinstance(value, bool | np.bool_) else value))

    return [(name.replace("_", "-"), spell(v)) for name, v in options.items() if v is not None]


def are_plain(keys: Sequence[Any]) -> bool:
    kinds = set(map(type, keys))
    return any(all(issubclass(kind, plain) for kind in kinds) for plain in (str, Integral))


def spell_keys(keys: Sequence[Any]) -> tuple[list[str], bool]:
    """The keys as words, and whether they are integers."""
    if not are_plain(keys):
        return list(map(repr, keys)), False
    integers = not any(isinstance(key, str) for key in keys[:1])
    return [str(int(key)) for key in keys] if integers else list(keys), integers


def check_at_least(least: int, **values: int | None) -> None:
    for name, value in values.items():
        if value is not None and value < least:
            raise ValueError(f"{name} must be at least {least}, not {value}")
