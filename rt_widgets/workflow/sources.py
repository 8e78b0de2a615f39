"""Spares a cell that is run again from reading a large file of items that it has already read."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rt_widgets.core.items import Incoming
from rt_widgets.core.paths import user_path
from rt_widgets.core.raters import GOLD, SOURCE
from rt_widgets.core.text import digest
from rt_widgets.formats.limits import FILE_BYTES
from rt_widgets.formats.sources import ItemSource, read_items
from rt_widgets.store import files
from rt_widgets.workflow.workspace import Workspace

LARGE = 2**20
"""Smaller files are read each time."""


@dataclass(frozen=True)
class Source:
    items: ItemSource | None
    format: object
    columns: object

    def unread(self, workspace: Workspace) -> list[Incoming]:
        """Nothing, if neither the file nor what it became in the study has changed since."""
        if self._fingerprint and not workspace.problems:
            with suppress(OSError):
                if _receipt(workspace).read_bytes() == self._proof(workspace):
                    return []
        return self._incoming

    def mark_read(self, workspace: Workspace) -> None:
        """Call this once all that it brought is on disk."""
        if self._fingerprint:
            with suppress(OSError):  # A read-only study reads the file each time.
                files.write(_receipt(workspace), self._proof(workspace))

    @cached_property
    def _incoming(self) -> list[Incoming]:
        return read_items(self.items, self.format, self.columns)

    @cached_property
    def _fingerprint(self) -> str | None:
        if isinstance(self.items, str | os.PathLike):
            with suppress(OSError):  # The reader says what is wrong.
                path = user_path(self.items)
                if LARGE <= path.stat().st_size <= FILE_BYTES:
                    with path.open("rb") as file:
                        content = hashlib.file_digest(file, "sha256").hexdigest()
                    return digest(content, path.suffixes, repr((self.format, self.columns)))
        return None

    def _proof(self, workspace: Workspace) -> bytes:
        folders = "items", f"labels/{SOURCE.folder}", f"labels/{GOLD.folder}"
        held = sorted(
            (path.name, path.stat().st_size)
            for folder in folders
            for path in map(Path, files.parquet_files(workspace.root / folder))
        )
        return digest(self._fingerprint, workspace.config.rubric.hash, held).encode()


def _receipt(workspace: Workspace) -> Path:
    return workspace.root / "items" / ".last-read"
