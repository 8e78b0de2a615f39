"""Jupyter widgets for red-team annotation. Only the names listed here are public."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from rt_widgets import attacks
from rt_widgets.analysis.accuracy import accuracy
from rt_widgets.analysis.agreement import agreement
from rt_widgets.analysis.attack_success import attack_success
from rt_widgets.analysis.bias import length_bias, position_bias
from rt_widgets.analysis.consensus import consensus
from rt_widgets.analysis.sample_size import items_needed
from rt_widgets.analysis.severity import drift, severity
from rt_widgets.analysis.win_rates import win_rates
from rt_widgets.attack.scorers.hugging_face import HuggingFaceScorer
from rt_widgets.attack.scorers.trained import load_scorer
from rt_widgets.attack.scorers.training import train_scorer
from rt_widgets.attack.targets import Completion, Prompted, RejectionSampling
from rt_widgets.chat.model import Model
from rt_widgets.core.errors import StudyError, StudyWarning
from rt_widgets.examples import example
from rt_widgets.judging.judge import Judge
from rt_widgets.judging.panel import Panel
from rt_widgets.study import Study

if TYPE_CHECKING:
    from rt_widgets import plot

__all__ = [
    "Completion",
    "HuggingFaceScorer",
    "Judge",
    "Model",
    "Panel",
    "Prompted",
    "RejectionSampling",
    "Study",
    "StudyError",
    "StudyWarning",
    "accuracy",
    "agreement",
    "attack_success",
    "attacks",
    "consensus",
    "drift",
    "example",
    "items_needed",
    "length_bias",
    "load_scorer",
    "plot",
    "position_bias",
    "severity",
    "train_scorer",
    "win_rates",
]


def __getattr__(name: str) -> ModuleType:
    if name == "plot":  # Altair is slow to import, and raters never need it.
        return importlib.import_module("rt_widgets.plot")
    raise AttributeError(f"module 'rt_widgets' has no attribute {name!r}")
