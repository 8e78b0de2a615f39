"""95% intervals in which the item is the cluster, since the turns of a dialogue go together."""

import math

import numpy as np

from rt_widgets.analysis.ratings import Floats, Ints

Interval = tuple[float, float]
NO_INTERVAL = (math.nan, math.nan)


def t_quantile(clusters: int) -> float:
    from scipy.special import stdtrit  # Slow to import, so only on use.

    return float(stdtrit(clusters - 1, 0.975))


def cluster_sums(cluster: Ints, columns: Floats) -> Floats:
    return np.stack([np.bincount(cluster, column) for column in columns.T], axis=1)


def jackknife_error(left_out: Floats) -> float:
    """The standard error, from a statistic's values with each cluster left out in turn."""
    if len(left_out) < 2 or not np.isfinite(left_out).all():
        return math.nan
    return math.sqrt((len(left_out) - 1) * left_out.var())


def coefficient_interval(estimate: float, left_out: Floats) -> Interval:
    """For a coefficient that ends at 1. Fisher's z makes it reach further down than up."""
    error = jackknife_error(left_out)
    if not (abs(estimate) < 1 and error > 1e-12):
        return NO_INTERVAL
    reach = t_quantile(len(left_out)) * error / (1 - estimate**2)
    return math.tanh(math.atanh(estimate) - reach), math.tanh(math.atanh(estimate) + reach)
