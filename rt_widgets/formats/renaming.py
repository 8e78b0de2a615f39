"""`columns=`: the user's names for the fields that formats look for."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from rt_widgets.core.errors import StudyError, brief, suggest, word
from rt_widgets.formats.fields import fold


def set_aside(name: object) -> str:
    """The name under which a field is kept as metadata when its own has another use."""
    return f"source_{name}"


class Renaming:
    """Takes `{"prompt": "Question"}`, or the reverse, and `{"id": None}` for a field to ignore."""

    def __init__(self, columns: object, known: Collection[str]) -> None:
        if not isinstance(columns, Mapping):
            raise StudyError(
                f"`columns` must be a dict such as {{'prompt': 'Question'}}, not {brief(columns)}."
            )
        self._ways: list[list[tuple[str, str]]] = []
        """Per entry, the readings of it as (theirs, ours)."""
        self._ignored = {fold(key) for key, value in columns.items() if value is None}
        for key, value in columns.items():
            if value is None:
                continue
            names = fold(word(value)), fold(key)
            if not (ways := [way for way in (names, names[::-1]) if way[1] in known]):
                raise StudyError(f"`columns`: no format has a field {key!r}. {suggest(key, known)}")
            self._ways.append(ways)
        self._used: set[int] = set()
        self._seen: dict[str, None] = {}

    def __call__(self, record: Any) -> Any:
        if not (self._ways or self._ignored) or not isinstance(record, Mapping):
            return record
        self._seen.update(dict.fromkeys(map(word, record)))
        ways = self._fitting(record)
        self._used.update(ways)
        return dict(zip(self._names(record, ways.values()), record.values(), strict=True))

    def header(self, cells: Collection[str]) -> list[str]:
        return self._names(cells, self._fitting(cells).values())

    def check_used(self) -> None:
        """A name that no record had is a slip, which would otherwise pass in silence."""
        for number, ((theirs, _), *_) in enumerate(self._ways):
            if number not in self._used and self._seen:
                raise StudyError(
                    f"`columns`: there is no {theirs!r}. {suggest(theirs, self._seen)}"
                )

    def _fitting(self, keys: Iterable[object]) -> dict[int, tuple[str, str]]:
        present = {fold(key) for key in keys}
        return {
            number: way
            for number, ways in enumerate(self._ways)
            for way in reversed(ways)
            if way[0] in present
        }

    def _names(self, keys: Iterable[Any], ways: Iterable[tuple[str, str]]) -> list[Any]:
        ours = dict(ways)
        taken = {*ours.values(), *self._ignored}
        return [ours.get(fold(key), set_aside(key) if fold(key) in taken else key) for key in keys]
