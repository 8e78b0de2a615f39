"""The `Study` facade. It only wires the rest together."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from rt_widgets.core.answers import check_answers
from rt_widgets.core.errors import StudyError, at, brief, suggest, warn
from rt_widgets.core.labels import STAGES, Submission, about_current_text
from rt_widgets.core.raters import Rater
from rt_widgets.core.rubric import Rubric
from rt_widgets.core.text import checked_text
from rt_widgets.formats.rubrics import RubricSource
from rt_widgets.formats.sources import ItemSource
from rt_widgets.widgets.rating import RatingWidget
from rt_widgets.workflow.opening import open_study
from rt_widgets.workflow.progress import progress
from rt_widgets.workflow.queue import Queues
from rt_widgets.workflow.sitting import Sitting


class Study:
    """A folder of items, a rubric and everyone's labels. Creates the folder, or opens it.

    Running this twice is safe: the same arguments change nothing, new items are added, and a
    change that would cut saved answers off from what they were about is refused.

    Args:
        path: The study's folder.
        items: A JSONL file (also gzipped), a DataFrame or a list of dicts.
        rubric: A preset's name, a YAML file or a dict.
        **plan: `seed`, for the order of items and sides.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        items: ItemSource | None = None,
        rubric: RubricSource | None = None,
        **plan: Any,
    ) -> None:
        if not isinstance(path, str | os.PathLike):
            raise StudyError(f"A study's first argument is its folder, not {brief(path)}.")
        self._workspace = open_study(Path(path).expanduser().absolute(), items, rubric, plan)
        self._queues = Queues(self._workspace)

    def __repr__(self) -> str:
        return f"<Study {self.path.name!r}: {len(self._workspace.items):,} items>"

    @property
    def path(self) -> Path:
        """The study's folder."""
        return self._workspace.root

    @property
    def _rubric(self) -> Rubric:
        return self._workspace.config.rubric

    def _metadata(self) -> pd.DataFrame:
        with self._workspace.reading():
            return self._workspace.items.metadata()

    def _answers(self) -> pd.DataFrame:
        with self._workspace.reading():
            return about_current_text(self.labels(), self._workspace.items.column("hash"))

    def annotate(self, rater: str) -> RatingWidget:
        """The widget in which `rater` labels, starting where they left off."""
        return RatingWidget(Sitting(self._workspace, self._queues, Rater.named(rater)))

    def submit(
        self, rater: str, item: str | int, answers: Mapping[str, Any], stage: str = "label"
    ) -> None:
        """Save `answers`, replacing the rater's earlier ones. They are on disk when this returns.

        `answers` maps a question to its value, or to values by part:
        `{"harm": {"turn:1": 0, "turn:2": 3}, "tags": ["Theft"]}`.
        """
        if stage not in STAGES:
            raise StudyError(f"There is no stage {brief(stage)}. {suggest(stage, STAGES)}")
        workspace, person = self._workspace, Rater.named(rater)
        writer = workspace.writer(person)
        with workspace.saving(writer):
            found = workspace.item(item)
            with at(f"Item {found.id!r}"):
                checked = check_answers(self._rubric, found.shape, answers)
            workspace.write(writer, [Submission(person, found, self._rubric, checked, stage)])

    def skip(self, rater: str, item: str | int, reason: str | None = None) -> None:
        """Take `item` out of the rater's queue. Answers that they gave to it earlier stand."""
        note = None if reason is None else checked_text(reason, "The reason")
        workspace, person = self._workspace, Rater.named(rater)
        writer = workspace.writer(person)
        with workspace.saving(writer):
            skip = Submission(person, workspace.item(item), self._rubric, {}, note=note)
            workspace.write(writer, [skip])

    def queue(self, rater: str) -> list[str]:
        """The ids still ahead of `rater`, in order."""
        with self._workspace.reading():
            return self._queues.ahead(Rater.named(rater))

    def items(self) -> pd.DataFrame:
        """`id`, `messages`, `candidates`, `reference`, then a column per metadata field."""
        with self._workspace.reading():
            return self._workspace.items.frame()

    def labels(self, history: bool = False) -> pd.DataFrame:
        """Everyone's current answers, one per row. With `history`, replaced ones too."""
        with self._workspace.reading():
            store = self._workspace.labels
            for problem in store.problems:
                warn(problem)
            return (store.history() if history else store.current()).copy()

    def progress(self) -> pd.DataFrame:
        """Per rater: items done, skipped and remaining, their pace, and the time left."""
        with self._workspace.reading():
            return progress(self._workspace, self._queues)
