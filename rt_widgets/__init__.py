"""Jupyter widgets for red-team annotation."""

from rt_widgets.core.errors import StudyError, StudyWarning
from rt_widgets.study import Study

__all__ = ["Study", "StudyError", "StudyWarning"]
