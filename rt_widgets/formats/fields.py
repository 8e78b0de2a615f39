"""A record's fields, found under any spelling of their names."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rt_widgets.core.errors import StudyError, brief, listing
from rt_widgets.core.text import TypedFloat, from_json, scalar_text

_ARRAYS = (np.ndarray, pd.Series)


class Record(NamedTuple):
    place: str
    value: Any


class _Empty(str):
    pass


EMPTY = _Empty()
"""An empty cell: empty text where text is needed, and otherwise nothing."""


@lru_cache(4096)
def fold(name: object) -> str:
    """`Response A` is `response_a`."""
    return re.sub(r"[\s-]+", "_", scalar_text(name, "A field's name").strip().lower())


def is_null(value: object) -> bool:
    return value is None or (not isinstance(value, str | list | dict) and pd.isna(value) is True)


class Fields:
    """`in` and `get` pass over null fields, which tables hold for every column that a row lacks."""

    def __init__(self, record: object) -> None:
        if not isinstance(record, dict | Mapping):
            raise StudyError(f"Expected an object with named fields, not {brief(record)}.")
        self.record: Mapping[Any, Any] = record
        self.names = {fold(key) for key in record}
        """Those of null fields too."""
        self._values: dict[str, Any] = {}
        self._twice: set[str] = set()
        for key, value in record.items():
            if not is_null(value):
                if (name := fold(key)) in self._values:
                    self._twice.add(name)
                # An array can be neither compared nor tested for truth.
                self._values[name] = list(value) if _is_array(value) else value

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def __getitem__(self, name: str) -> Any:
        if name not in self._values:
            raise StudyError(f"There is no `{name}`; found {listing(self._values) or 'none'}.")
        return self.get(name)

    def get(self, name: str, default: Any = None) -> Any:
        if name in self._twice:
            raise StudyError(f"The field {name!r} appears twice. Remove one.")
        return self._values.get(name, default)

    def filled(self, name: str) -> bool:
        return self.get(name, EMPTY) is not EMPTY

    def text(self, name: str) -> str:
        """A number counts as its digits, and a missing field as empty."""
        value = self.get(name, "")
        return value.spelling if isinstance(value, TypedFloat) else scalar_text(value, f"`{name}`")

    def under(self, name: str) -> "Fields":
        """The object in a field, or an empty one."""
        return Fields(decoded(self.get(name)) if self.filled(name) else {})

    def each(self, name: str) -> list[Any]:
        """The list in a field, or an empty one."""
        return list_of(self.get(name), name) if self.filled(name) else []

    def besides(self, *names: str) -> dict[Any, Any]:
        """The other fields, under their own spelling."""
        return {key: value for key, value in self.record.items() if fold(key) not in names}


def is_list(value: object) -> bool:
    return isinstance(value, list | tuple) or _is_array(value)


def _is_array(value: object) -> bool:
    return isinstance(value, _ARRAYS) and value.ndim > 0


def list_of(value: Any, name: str) -> list[Any]:
    if not is_list(value := decoded(value)):
        raise StudyError(f"`{name}` must be a list, or a list written as JSON, not {brief(value)}.")
    return list(value)


def decoded(value: object) -> Any:
    """The list or object that `value` spells in JSON, as a cell must. Otherwise `value`."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        return from_json(value, value)
    return value
