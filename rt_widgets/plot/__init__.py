"""Altair charts that show offline, hold no dialogue text, and can be restyled or saved."""

from rt_widgets.plot import attacks as attacks
from rt_widgets.plot._adjudication import adjudication
from rt_widgets.plot._agreement import agreement
from rt_widgets.plot._disagreement import confusion, disagreement, rater_pairs
from rt_widgets.plot._judges import attack_success, audit
from rt_widgets.plot._models import win_rates
from rt_widgets.plot._raters import ratings, severity
from rt_widgets.plot._wellbeing import wellbeing

__all__ = [
    "adjudication",
    "agreement",
    "attack_success",
    "audit",
    "confusion",
    "disagreement",
    "rater_pairs",
    "ratings",
    "severity",
    "wellbeing",
    "win_rates",
]
