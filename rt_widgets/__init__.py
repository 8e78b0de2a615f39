"""Jupyter widgets for red-team annotation. Only the names listed here are public.

Each is imported on first use, so that nobody waits for the parts that they do not need.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rt_widgets import attacks, plot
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

_HOMES = {
    "Completion": "attack.targets",
    "HuggingFaceScorer": "attack.scorers.hugging_face",
    "Judge": "judging.judge",
    "Model": "chat.model",
    "Panel": "judging.panel",
    "Prompted": "attack.targets",
    "RejectionSampling": "attack.targets",
    "Study": "study",
    "StudyError": "core.errors",
    "StudyWarning": "core.errors",
    "accuracy": "analysis.accuracy",
    "agreement": "analysis.agreement",
    "attack_success": "analysis.attack_success",
    "consensus": "analysis.consensus",
    "drift": "analysis.severity",
    "example": "examples",
    "items_needed": "analysis.sample_size",
    "length_bias": "analysis.bias",
    "load_scorer": "attack.scorers.trained",
    "position_bias": "analysis.bias",
    "severity": "analysis.severity",
    "train_scorer": "attack.scorers.training",
    "win_rates": "analysis.win_rates",
}

if not TYPE_CHECKING:  # A type checker would let any misspelt name through.

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'rt_widgets' has no attribute {name!r}")
        module = importlib.import_module(f"rt_widgets.{_HOMES.get(name, name)}")
        return globals().setdefault(name, getattr(module, name) if name in _HOMES else module)

    def __dir__() -> list[str]:
        return list(__all__)
