"""An index of submissions, so that saving and queueing never scan the label table."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rt_widgets.core.labels import SKIP
from rt_widgets.core.raters import Rater


class Save(NamedTuple):
    """One submission. Saves compare as `core.labels.current` ranks them: the greatest stands."""

    answered: bool
    revision: int
    saved_at: int
    """Microseconds since 1970."""
    submission: str
    item_hash: str
    seconds: float | None
    withheld: bool
    """It holds nothing but abstentions."""
    file: str


class Ledger:
    def __init__(self) -> None:
        self.log: list[str] = []
        """The item of each save, in order of arrival, for readers to see what is new."""
        self._by_id: dict[str, Save] = {}
        self._desks: dict[str, list[tuple[Rater, str]]] = defaultdict(list)
        self._all: dict[tuple[Rater, str], dict[str, list[Save]]] = defaultdict(dict)
        self._current: dict[tuple[Rater, str], dict[str, Save]] = defaultdict(dict)

    def add(self, rows: pa.Table, file: str) -> None:
        _, firsts = np.unique(_codes(rows["submission"]), return_index=True)
        heads = rows.take(firsts)
        keys = (heads[name].to_pylist() for name in ("kind", "rater", "stage", "item"))
        fields = (
            pc.not_equal(heads["question"], SKIP),
            heads["revision"].fill_null(0),
            heads["saved_at"].cast(pa.int64()).fill_null(0),
            heads["submission"].fill_null(""),
            heads["item_hash"].fill_null(""),
            heads["seconds"],
            pc.equal(heads["status"], "abstained").fill_null(False),  # Answers come first.
        )
        saves = map(Save, *(field.to_pylist() for field in fields), [file] * len(firsts))
        for kind, name, stage, item, save in zip(*keys, saves, strict=True):
            self._add((Rater(kind, name), stage), item, save)

    def _add(self, desk: tuple[Rater, str], item: str, save: Save) -> None:
        saves = self._all[desk].setdefault(item, [])
        if copy := self._by_id.get(save.submission):
            # Two kernels can each replay one save. The earlier copy counts.
            if copy <= save or copy not in saves:
                return
            saves.remove(copy)
        if item not in self._current[desk]:
            self._desks[item].append(desk)
        saves.append(save)
        self.log.append(item)
        self._by_id[save.submission] = save
        self._current[desk][item] = max(saves)

    def get(self, submission: str) -> Save | None:
        return self._by_id.get(submission)

    def desks(self) -> list[tuple[Rater, str]]:
        """Each rater and stage that has a save."""
        return list(self._current)

    def desks_of(self, item: str) -> list[tuple[Rater, str]]:
        return self._desks.get(item, [])

    def current(self, rater: Rater, stage: str) -> Mapping[str, Save]:
        """By item, the save that stands."""
        return self._current.get((rater, stage), {})

    def every(self, rater: Rater, stage: str) -> Mapping[str, list[Save]]:
        """By item, all saves."""
        return self._all.get((rater, stage), {})


def _codes(column: pa.ChunkedArray) -> np.ndarray:
    encoded = column.combine_chunks().dictionary_encode(null_encoding="encode")
    return np.asarray(encoded.indices)
