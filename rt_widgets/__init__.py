"""Jupyter widgets for red-team annotation. Only the names listed here are public."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from rt_widgets.analysis.agreement import agreement
from rt_widgets.core.errors import StudyError, StudyWarning
from rt_widgets.examples import example
from rt_widgets.study import Study

if TYPE_CHECKING:
    from rt_widgets import plot

__all__ = ["Study", "StudyError", "StudyWarning", "agreement", "example", "plot"]


def __getattr__(name: str) -> ModuleType:
    if name == "plot":  # Altair is slow to import, and raters never need it.
        return importlib.import_module("rt_widgets.plot")
    raise AttributeError(f"module 'rt_widgets' has no attribute {name!r}")
