"""Review queues: items that someone chose, as on the map, for raters to go through."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import pandas as pd

from rt_widgets.core.errors import StudyError, brief, suggest
from rt_widgets.core.labels import Submission
from rt_widgets.core.raters import Rater
from rt_widgets.core.text import checked_text
from rt_widgets.store.queues import add_to_queue, read_queues
from rt_widgets.workflow.case import by_unit
from rt_widgets.workflow.deck import Entry
from rt_widgets.workflow.queue import Queues
from rt_widgets.workflow.sitting import Sitting
from rt_widgets.workflow.workspace import Workspace

MARK = "queue"
"""In `extra`, on answers given in a review queue. Such items are no random sample."""


@dataclass(frozen=True, repr=False)
class Enqueued:
    queue: str
    added: int
    items: list[str]
    """All that the queue now holds."""

    def __repr__(self) -> str:
        return (
            f"Added {self.added:,} to {self.queue!r}, which now holds {len(self.items):,}. "
            f"Review with study.annotate(rater, queue={self.queue!r})."
        )


def enqueue(workspace: Workspace, items: object, queue: str) -> Enqueued:
    name = _clean(queue)
    if isinstance(items, pd.DataFrame) and "item" in items:
        items = items["item"]
    if isinstance(items, str | Mapping | pd.DataFrame) or not isinstance(items, Iterable):
        raise StudyError(f"Give a list of ids, or a table with `item`, not {brief(items)}.")
    with workspace.reading():
        wanted = {workspace.item(one).id for one in items}
        held = read_queues(workspace.root).get(name, set())
        if new := sorted(wanted - held):
            add_to_queue(workspace.root, name, new)
    return Enqueued(name, len(new), sorted(wanted | held))


def _clean(queue: object) -> str:
    if not (name := checked_text(queue, "A queue's name").strip().casefold()):
        raise StudyError("A queue needs a name, such as 'review'.")
    return name


class QueueSitting(Sitting):
    """Rating as usual, but only what the queue held on opening. The plan still says who rates."""

    def __init__(self, workspace: Workspace, queues: Queues, rater: Rater, queue: str) -> None:
        super().__init__(workspace, queues, rater)
        self._queue, stored = _clean(queue), read_queues(workspace.root)
        if self._queue not in stored:
            raise StudyError(f"There is no queue {brief(queue)}. {suggest(queue, stored)}")
        self._chosen = stored[self._queue]

    def _ahead(self) -> list[str]:
        return [item for item in super()._ahead() if item in self._chosen]

    def _filed(self, given: Submission, entry: Entry) -> list[Submission]:
        if given.item.id in self._chosen:
            marks = {unit: {MARK: self._queue} for unit in by_unit(given.answers)}
            given = replace(given, extra=marks)
        return super()._filed(given, entry)
