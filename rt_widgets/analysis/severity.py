"""Who rates higher or lower than the others, and whose ratings move over time."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rt_widgets.analysis.intervals import (
    around,
    cluster_sums,
    jackknife_error,
    mean_interval,
    named,
    with_ends,
)
from rt_widgets.analysis.people import people
from rt_widgets.analysis.ratings import Floats, Ints, clusters_of
from rt_widgets.analysis.tables import Data, positions_by
from rt_widgets.core.errors import StudyError


def severity(
    data: Data,
    *,
    question: str | None = None,
    order: Sequence[object] | None = None,
    raters: Iterable[str] | None = None,
) -> pd.DataFrame:
    """Per rater and scale, how many points above the others they rate the same units.

    Units that nobody else rated do not count, so an unlucky draw of items makes nobody severe.
    The arguments are as for `agreement`.
    """
    rows = []
    for about, own in _each_rater(data, question, order, raters):
        shared = own.dropna(subset="above")
        figures = mean_interval(shared["above"].to_numpy(), shared["cluster"].to_numpy())
        rows.append(about | {"units": len(shared)} | named("severity", figures))
    return pd.DataFrame(rows, columns=_columns("severity"))


def drift(
    data: Data,
    *,
    question: str | None = None,
    order: Sequence[object] | None = None,
    raters: Iterable[str] | None = None,
) -> pd.DataFrame:
    """Per rater and scale, how many points their ratings moved from first item to last.

    `drift` is the trend against the others on the same units, so it misses a team that moves
    together. `raw_drift` is the trend in their own ratings, which also follows the items, and so
    is fair only if those came in random order. A table needs a `saved_at` column.
    """
    rows = []
    for about, own in _each_rater(data, question, order, raters):
        own = own.assign(time=_share_of_work(own))
        row = about | {"units": own["above"].count()}
        for name, column in (("drift", "above"), ("raw_drift", "points")):
            known = own.dropna(subset=[column, "time"])
            row |= named(name, _slope(*(known[c].to_numpy() for c in ("time", column, "cluster"))))
        rows.append(row)
    return pd.DataFrame(rows, columns=_columns("drift", "raw_drift"))


def _columns(*figures: str) -> list[str]:
    return ["question", "rater", "units", *with_ends(*figures), "simulated"]


def _each_rater(
    data: Data, question: str | None, order: Sequence[object] | None, raters: Iterable[str] | None
) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    scales = [one for one in people(data, question, order=order, raters=raters) if one.is_scale]
    if not scales:
        raise StudyError(
            "This needs a scale, and there is none. For a table of words, pass `order=`."
        )
    for ratings in scales:
        unit, points = ratings.unit, ratings.numbers[ratings.codes("value")]
        others = (np.bincount(unit) - 1.0)[unit]
        theirs = (np.bincount(unit, points)[unit] - points) / np.where(others > 0, others, np.nan)
        rows = ratings.rows.assign(
            points=points, above=points - theirs, cluster=clusters_of(ratings.rows)
        )
        names = rows["rater"].cat.categories
        for code, at in sorted(positions_by(ratings.codes("rater")), key=lambda one: names[one[0]]):
            yield (
                {
                    "question": ratings.question,
                    "rater": names[code],
                    "simulated": ratings.simulated,
                },
                rows.iloc[at],
            )


def _share_of_work(own: pd.DataFrame) -> pd.Series:
    """From 0 for the rater's first save to 1 for their last."""
    if "saved_at" not in own:
        raise StudyError("Drift needs to know the order of rating. Add a `saved_at` column.")
    when = own["saved_at"]
    if not pd.api.types.is_numeric_dtype(when):
        try:
            when = pd.to_datetime(when, utc=True, format="ISO8601")
        except ValueError:
            raise StudyError(
                "`saved_at` is not in ISO form, and a date like 01/02 could be read two ways. "
                "Convert it with pd.to_datetime, giving its format."
            ) from None
    rank = when.rank(method="dense") - 1
    return rank / max(rank.max(), 1)


def _slope(x: Floats, y: Floats, item: Ints) -> tuple[float, float, float]:
    cluster, items = pd.factorize(item)
    if len(items) < 3:
        return np.nan, np.nan, np.nan
    own = cluster_sums(cluster, np.stack([np.ones(len(x)), x, y, x * x, x * y], axis=1))
    n, sx, sy, sxx, sxy = np.vstack([own.sum(axis=0), own.sum(axis=0) - own]).T
    spread = n * sxx - sx**2
    slopes = (n * sxy - sx * sy) / np.where(spread > 1e-9, spread, np.nan)
    return around(float(slopes[0]), jackknife_error(slopes[1:]), len(items))
