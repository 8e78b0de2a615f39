"""A judge's rate, corrected by what people said of a random sample of the same items.

This is prediction-powered inference (Angelopoulos et al., 2023) for a judge with few answers:
post-stratification. People's rate is taken within each of the judge's answers, and those rates
are weighted by how often the judge gave that answer over all items.
"""

import math

import numpy as np
import pandas as pd

from rt_widgets.analysis.intervals import Z, wilson
from rt_widgets.analysis.ratings import Floats
from rt_widgets.core.errors import StudyError

_BY_CHANCE = 0.0005
"""A sample that a random draw would give more rarely than this is not taken for one."""
_ALL_BY_CHANCE = 0.01
"""The same for a sample that holds every last item with a trait, as a picked one does."""


def corrected_rate(judge: Floats, people: Floats) -> tuple[float, float, float]:
    """Both have an entry per item: NaN where the judge abstained, or people were not asked.

    The strata's Wilson intervals are combined as in Zou and Donner (2008), so a stratum in which
    people found no error still adds doubt, and one that they never saw may be anything.
    """
    sampled = ~np.isnan(people)
    if not sampled.any():
        return math.nan, math.nan, math.nan
    _, stratum, sizes = np.unique(judge, return_inverse=True, return_counts=True, equal_nan=True)
    weights = sizes / len(judge)
    seen = [people[sampled & (stratum == number)] for number in range(len(sizes))]
    rates, lows, highs = np.array(
        [
            (one.mean(), *wilson(one.mean(), len(one)))
            if len(one)
            else (people[sampled].mean(), 0, 1)
            for one in seen
        ]
    ).T
    rate = float(weights @ rates)
    # The weights are estimates too, as the items are themselves a sample of attacks.
    between = Z**2 * (weights @ (rates - rate) ** 2) / len(judge)
    down, up = (
        math.sqrt(((weights * (end - rates)) ** 2).sum() + between) for end in (lows, highs)
    )
    return rate, max(0.0, rate - down), min(1.0, rate + up)


def check_random(sampled: pd.Series, traits: dict[str, pd.Series]) -> None:
    """Refuses a sample whose items differ from the rest in one of `traits`, by Fisher's test."""
    from scipy.stats import fisher_exact  # Slow to import, so only on use.

    for what, has in traits.items():
        counts = [[(has & side).sum(), (~has & side).sum()] for side in (sampled, ~sampled)]
        if fisher_exact(counts).pvalue < (_BY_CHANCE if has[~sampled].any() else _ALL_BY_CHANCE):
            raise StudyError(
                f"The rate cannot be corrected, since people’s items are no random sample: {what} "
                f"{has[sampled].mean():.0%} of them, and {has[~sampled].mean():.0%} of the rest. "
                "Have people label items drawn at random from all, or drop `corrected`."
            )
