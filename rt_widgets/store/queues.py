"""`queues/`: named sets of items that someone chose for review. Each addition is a new file."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from rt_widgets.core.errors import warn
from rt_widgets.store import files

SCHEMA = pa.schema([("queue", pa.string()), ("item", pa.string())])


def read_queues(root: Path) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for path in sorted(files.parquet_files(root / "queues")):
        try:
            for row in files.read_parquet(path, SCHEMA).drop_null().to_pylist():
                found.setdefault(row["queue"], set()).add(row["item"])
        except files.UnreadableError as error:
            warn(str(error))
    return found


def add_to_queue(root: Path, name: str, items: Sequence[str]) -> None:
    files.write_table(root / "queues", pa.table([[name] * len(items), items], schema=SCHEMA))
