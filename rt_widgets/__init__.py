"""Jupyter widgets for red-team annotation."""

from rt_widgets.core.errors import StudyError, StudyWarning

__all__ = ["StudyError", "StudyWarning"]
