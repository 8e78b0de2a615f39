"""The change in agreement from one set of dialogues to another."""

import math
import random

import pandas as pd

import rt_widgets as rt
from coursekit.material import CASES
from coursekit.simulated import CLASSMATES, simulate
from coursekit.tables import as_labels

Figures = tuple[float, float, float]
"""An estimate, and the low and high ends of its 95% interval."""


def alpha_of(table: pd.DataFrame) -> Figures:
    row = rt.agreement(as_labels(table), level="ordinal").iloc[0]
    return float(row["alpha"]), float(row["alpha_low"]), float(row["alpha_high"])


def difference(before: Figures, after: Figures) -> Figures:
    """For independent estimates, each with an interval that need not be symmetric."""
    (a, a_low, a_high), (b, b_low, b_high) = before, after
    down, up = math.hypot(b - b_low, a_high - a), math.hypot(b_high - b, a - a_low)
    return b - a, b - a - down, b - a + up


def measure_change(before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    """Ordinal alpha before and after, and the change, each with its 95% interval."""
    first, second = alpha_of(before), alpha_of(after)
    mark = " (simulated)" * bool(before.attrs.get("simulated") or after.attrs.get("simulated"))
    return pd.DataFrame(
        [first, second, difference(first, second)],
        ["before", "after", "change"],
        [f"alpha{mark}", "low", "high"],
    )


def placebo(classes: int) -> pd.DataFrame:
    """The change in simulated classes whose guide stayed as it was, so that the truth is 0.

    Each has new raters, and its own random split of the dialogues.
    """
    rows = []
    for seed in range(classes):
        ids = random.Random(seed).sample(list(CASES.index), len(CASES))
        halves = (simulate(half, CLASSMATES, seed=seed) for half in (ids[::2], ids[1::2]))
        rows.append(difference(*map(alpha_of, halves)))
    return pd.DataFrame(rows, columns=["change", "low", "high"])
