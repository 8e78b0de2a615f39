"""What the lessons need beyond rt_widgets. It belongs to the course, and is no public API."""

from coursekit.change import measure_change, placebo
from coursekit.exercises import check
from coursekit.judging import run_audit
from coursekit.material import CASES
from coursekit.sliders import Sliders
from coursekit.student import start
from coursekit.tables import as_labels, as_samples

__all__ = [
    "CASES",
    "Sliders",
    "as_labels",
    "as_samples",
    "check",
    "measure_change",
    "placebo",
    "run_audit",
    "start",
]
