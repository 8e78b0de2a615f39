"""All that code below `study.py` may know about a study."""

from typing import Protocol, runtime_checkable

import pandas as pd

from rt_widgets.core.rubric import Rubric


@runtime_checkable
class StudyView(Protocol):
    @property
    def _rubric(self) -> Rubric:
        """Private on `Study`, so that the rubric's classes are free to change."""

    def items(self) -> pd.DataFrame: ...

    def labels(self, history: bool = False) -> pd.DataFrame: ...


def rubric_of(study: StudyView) -> Rubric:
    return study._rubric
