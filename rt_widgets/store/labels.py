"""`labels/`: everyone's segments, read once each and kept up to date."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rt_widgets.core.labels import SCHEMA, Row, current, table_of, without_copies
from rt_widgets.core.raters import Rater
from rt_widgets.store import files
from rt_widgets.store.columns import distinct
from rt_widgets.store.ledger import Ledger, Save
from rt_widgets.store.segments import FULL, Writer

_WORTH_THREADS = 16
"""Files, that is."""


class _Segment(NamedTuple):
    stamp: files.Stamp | None
    rows: pa.Table
    problem: str | None = None


class LabelStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._segments: dict[str, _Segment] = {}
        self._frames: dict[str, pd.DataFrame] = {}
        self.ledger = Ledger()

    @property
    def problems(self) -> list[str]:
        return [segment.problem for segment in self._segments.values() if segment.problem]

    def has_unreadable(self, rater: Rater) -> bool:
        folder = self._folder / rater.folder
        return any(one.problem and Path(at).parent == folder for at, one in self._segments.items())

    def writer(self, rater: Rater) -> Writer:
        return Writer(self._folder / rater.folder)

    def refresh(self) -> None:
        """Catch up with every file. Only changed ones are read."""
        paths = set(files.parquet_files(self._folder))
        if gone := self._segments.keys() - paths:
            for path in gone:
                del self._segments[path]
            self._reindex()
        self._read(sorted(paths))

    def refresh_open(self) -> None:
        """Catch up with the files that can still grow."""
        self._read(
            path
            for path in files.parquet_files(self._folder)
            if (known := self._segments.get(path)) is None or known.rows.num_rows < FULL
        )

    def append(self, writer: Writer, rows: Sequence[Row]) -> None:
        table = writer.append(pa.Table.from_pylist(rows, SCHEMA))
        self._keep(str(writer.path), _Segment(files.stamp(writer.path), table))

    def add_merged(self, owner: Rater, rows: pd.DataFrame) -> None:
        """Rows from a copy of the study, as they are. `refresh` takes them up."""
        files.write_table(self._folder / owner.folder, table_of(rows), files.MERGED)

    def rows_of(self, save: Save) -> list[Row]:
        rows = self._segments[save.file].rows
        found: list[Row] = rows.filter(pc.equal(rows["submission"], save.submission)).to_pylist()
        return found

    def wordings(self) -> list[tuple[str, str]]:
        """Each question that has answers, with each hash under which it was asked."""
        table = self._table()
        return sorted(distinct(table["question"], table["question_hash"]))

    def by_file(self) -> Iterator[tuple[str, pd.DataFrame]]:
        return ((path, one.rows.to_pandas()) for path, one in sorted(self._segments.items()))

    def history(self) -> pd.DataFrame:
        if "history" not in self._frames:
            self._frames["history"] = without_copies(self._table().to_pandas())
        return self._frames["history"]

    def current(self) -> pd.DataFrame:
        if "current" not in self._frames:
            self._frames["current"] = current(self.history())
        return self._frames["current"]

    def _table(self) -> pa.Table:
        tables = [self._segments[path].rows for path in sorted(self._segments)]
        return pa.concat_tables([SCHEMA.empty_table(), *tables])

    def _read(self, paths: Iterable[str]) -> None:
        changed = [
            path
            for path in paths
            if not (known := self._segments.get(path))
            or known.problem
            or known.stamp != files.stamp(path)
        ]
        if len(changed) < _WORTH_THREADS:
            segments = list(map(_segment, changed))
        else:
            with ThreadPoolExecutor(pa.cpu_count()) as pool:
                segments = list(pool.map(_segment, changed))
        for path, segment in zip(changed, segments, strict=True):
            self._keep(path, segment)

    def _keep(self, path: str, segment: _Segment) -> None:
        before = self._segments[path].rows if path in self._segments else None
        self._segments[path] = segment
        if before is None:
            self.ledger.add(segment.rows, path)
        elif not segment.rows["submission"][: before.num_rows].equals(before["submission"]):
            self._reindex()
        elif segment.rows.num_rows > before.num_rows:
            self.ledger.add(segment.rows[before.num_rows :], path)
        self._frames = {}

    def _reindex(self) -> None:
        self.ledger, self._frames = Ledger(), {}
        for path, segment in self._segments.items():
            self.ledger.add(segment.rows, path)


def _segment(path: str) -> _Segment:
    stamp = files.stamp(path)  # Before the read, so that a change in between is noticed next time.
    try:
        return _Segment(stamp, files.read_parquet(path, SCHEMA))
    except files.UnreadableError as error:
        return _Segment(stamp, SCHEMA.empty_table(), str(error))
