"""Remembers what each label file is about, so that opening a study need not decode them all.

Outlines are kept by the checksum of a file's bytes, so one is never out of date, on any machine.
"""

from contextlib import suppress
from pathlib import Path

import pyarrow as pa
from pydantic import TypeAdapter, ValidationError

from rt_widgets.store import files
from rt_widgets.store.columns import first_rows

Outline = list[tuple[str, str | None, str, str | None]]
"""Each rater, stage, question and question hash that occur together."""

WORTH_WRITING = 16
"""With fewer new files than this, they are simply decoded at each opening."""

_COLUMNS = ["rater", "stage", "question", "question_hash"]
_STORED = TypeAdapter(dict[str, tuple[int, Outline]])


def outline_of(rows: pa.Table) -> Outline:
    table = rows.select(_COLUMNS)
    return list(zip(*table.take(first_rows(*table.columns)).to_pydict().values(), strict=True))


class Outlines:
    def __init__(self, labels: Path) -> None:
        self._path = labels / ".outlines"
        self.known: dict[str, tuple[int, Outline]] = {}
        """By checksum, a file's number of rows and its outline."""
        with suppress(OSError, ValidationError):
            seal, _, text = self._path.read_bytes().partition(b"\n")
            if seal == files.checksum(text).encode():
                self.known = _STORED.validate_json(text)

    def keep(self, present: dict[str, tuple[int, Outline]]) -> None:
        """A rater whose files were deleted is forgotten here too."""
        news = present.keys() - self.known.keys()
        if len(news) >= WORTH_WRITING or _raters(self.known) - _raters(present):
            text = _STORED.dump_json(present)
            with suppress(OSError):  # A read-only study only opens more slowly.
                files.write(self._path, files.checksum(text).encode() + b"\n" + text)


def _raters(outlines: dict[str, tuple[int, Outline]]) -> set[str]:
    return {rater for _, outline in outlines.values() for rater, *_ in outline}
