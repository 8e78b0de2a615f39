"""`seen/`: who has been shown other people's answers, or the known ones, for which items."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Set
from pathlib import Path

import pyarrow as pa

from rt_widgets.store import files

SCHEMA = pa.schema([("rater", pa.string()), ("item", pa.string())])


class SeenStore:
    """A rater of None stands for whoever was at the screen."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._read: set[str] = set()
        self._items: dict[str | None, set[str]] = defaultdict(set)
        self.log: list[str] = []
        """The item of each sighting, in order of arrival."""
        self.problems: list[str] = []

    def refresh(self) -> None:
        self.problems = []
        for path in set(files.parquet_files(self._folder)) - self._read:
            try:
                for row in files.read_parquet(path, SCHEMA).to_pylist():
                    self._items[row["rater"]].add(row["item"])
                    self.log.append(row["item"])
                self._read.add(path)
            except files.UnreadableError as error:
                self.problems.append(str(error))

    def by(self, rater: str | None) -> Set[str]:
        return self._items.get(rater, set())

    def who(self, item: str) -> list[str]:
        return [rater for rater, items in self._items.items() if rater and item in items]

    def add(self, rater: str | None, items: Iterable[str]) -> None:
        if new := sorted(set(items) - self.by(rater)):
            table = pa.table([[rater] * len(new), new], schema=SCHEMA)
            files.write(self._folder / f"{uuid.uuid4().hex[:16]}.parquet", files.to_parquet(table))
            self.refresh()
