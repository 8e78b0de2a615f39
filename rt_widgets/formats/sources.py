"""Turns whatever was passed as `items=` into distinct items."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from rt_widgets.core.errors import StudyError, at, brief, listing, warn
from rt_widgets.core.items import Incoming
from rt_widgets.formats import hh, jsonl, native

ItemSource: TypeAlias = str | os.PathLike[str] | pd.DataFrame | Iterable[Mapping[str, Any]]


def read_items(source: ItemSource) -> list[Incoming]:
    """An item that brings no id has an empty one, to be named when it meets the study."""
    found = []
    for place, record in _records(source):
        with at(place):
            fields = native.fields_of(record)
            found.append(native.read(hh.convert(fields) if hh.matches(fields) else fields, place))
    if not found:
        where = source if isinstance(source, str | os.PathLike) else "`items`"
        raise StudyError(f"{where} holds no items. Give at least one dialogue or pair.")
    return _distinct(found)


def _records(source: ItemSource) -> Iterator[tuple[str, object]]:
    if isinstance(source, str | os.PathLike):
        yield from jsonl.records(Path(source).expanduser())
    elif isinstance(source, pd.DataFrame):
        if not source.columns.is_unique:
            twice = source.columns[source.columns.duplicated()]
            raise StudyError(f"`items` has two columns named {listing(twice)}. Rename one.")
        ids_in_index = source.index.name == "id" and "id" not in source.columns
        frame = source.reset_index() if ids_in_index else source
        for row, record in enumerate(frame.to_dict("records")):
            yield f"items.iloc[{row}]", record
    elif isinstance(source, Iterable) and not isinstance(source, Mapping | bytes):
        for row, record in enumerate(source):
            yield f"items[{row}]", record
    else:
        raise StudyError(
            f"`items` must be a path, DataFrame or list of dicts, not {brief(source)}."
        )


def _distinct(found: list[Incoming]) -> list[Incoming]:
    by_id: dict[object, Incoming] = {}
    repeats = []
    for one in found:
        first = by_id.setdefault(one.item.id or (one.item.details_hash,), one)
        if first is one:
            continue
        if replace(one, place=first.place) != first:
            raise StudyError(
                f"{first.place} and {one.place} differ but share the id "
                f"{one.item.id or one.item.hash!r}. "
                "Give each its own id."
            )
        repeats.append(f"{one.place} repeats {first.place}")
    if repeats:
        warn(f"Exact repeats are loaded once: {'; '.join(repeats[:3])} ({len(repeats):,} in all).")
    return list(by_id.values())
