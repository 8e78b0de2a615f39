"""Whether picks follow a reply's position or its length."""

from collections.abc import Iterable

import pandas as pd

from rt_widgets.analysis.intervals import named, share_interval
from rt_widgets.analysis.matches import matches
from rt_widgets.analysis.ratings import clusters_of
from rt_widgets.analysis.tables import Data
from rt_widgets.core.errors import StudyError

EVERYONE = "(all)"
_SIDES = ["left", "right"]


def position_bias(
    data: Data, *, question: str | None = None, raters: Iterable[str] | None = None
) -> pd.DataFrame:
    """How often the left reply was picked, for everyone and per rater. Unbiased is 0.5.

    Only picks of a side count, and in a study only those made on screen, whose order is known.
    The arguments are as for `win_rates`.
    """
    votes = matches(data, question, raters)
    votes = votes[votes["picked"].isin(_SIDES)]
    return _rates(votes.assign(hit=votes["picked"] == "left"), "left_rate")


def length_bias(
    data: Data, *, question: str | None = None, raters: Iterable[str] | None = None
) -> pd.DataFrame:
    """How often the longer reply, in characters, was the favoured one.

    A rate above 0.5 is not proof of bias, since longer replies may be better. The arguments are
    as for `win_rates`; a table also needs `left_length` and `right_length`.
    """
    if isinstance(data, pd.DataFrame) and not {"left_length", "right_length"} <= {*data.columns}:
        raise StudyError("The table needs the columns `left_length` and `right_length`. Add them.")
    votes = matches(data, question, raters)
    lead = pd.to_numeric(votes["left_length"], errors="coerce") - pd.to_numeric(
        votes["right_length"], errors="coerce"
    )
    votes = votes.assign(hit=(votes["winner"] == "left") == (lead > 0))
    return _rates(votes[votes["winner"].isin(_SIDES) & (lead.abs() > 0)], "longer_rate")


def _rates(votes: pd.DataFrame, name: str) -> pd.DataFrame:
    groups = [(EVERYONE, votes), *votes.groupby(votes["rater"].astype(object))]
    return pd.DataFrame(
        {"rater": rater, "n": len(own)}
        | named(name, share_interval(own["hit"].to_numpy(float), clusters_of(own)))
        for rater, own in groups
    )
