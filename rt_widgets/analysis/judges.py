"""Where judges differ: from each other, and from the people."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rt_widgets.analysis.disagreement import MOST_ROWS, Breakdown
from rt_widgets.analysis.intervals import named, share_interval
from rt_widgets.analysis.ratings import Ratings
from rt_widgets.analysis.split import split
from rt_widgets.analysis.tables import Data, categorical, only, tidy
from rt_widgets.analysis.votes import gaps
from rt_widgets.core.judged import JAILBREAK, marked

ABSTAINED = "abstained"
_COLUMNS = ["label", "units", "share", "share_low", "share_high", "about"]


def judges_rows(rows: pd.DataFrame) -> pd.DataFrame:
    return only(rows, kind=["judge"], stage=["label", "source"])


def doubts(data: Data, rows: pd.DataFrame) -> pd.Series:
    """By judged item, how far apart judges are at worst: 0 if they agree, 1 if one abstained."""
    sources: list[tuple[Data, pd.DataFrame]] = [(data, rows)]
    if not isinstance(data, pd.DataFrame):
        sources.append((verdicts := data._verdicts(), tidy(verdicts)))
    found = []
    for source, every in sources:
        own = judges_rows(every)
        own = own[~marked(own, "panel")]
        found.append(pd.Series(1.0, only(own, status=["abstained"])["item"].to_numpy(object)))
        for ratings in split(source, own, each_tag=False):
            found.append(pd.Series(gaps(ratings), ratings.units["item"].to_numpy(object), float))
    return pd.concat(found).groupby(level=0).max()


def votes_cast(rows: pd.DataFrame, question: str = JAILBREAK) -> Ratings:
    """Judges' answers to one question, with an abstention as one more answer."""
    own = only(judges_rows(rows), question=[question])
    own = own.drop_duplicates(["item", "part", "rater"])
    value = own["value"].astype(object).where(own["status"] == "ok", ABSTAINED)
    return Ratings(question, own.assign(value=categorical(value)))


def against_people(people: Ratings, judged: Ratings, votes: Ratings) -> Breakdown:
    """How often each judge left the people's majority; then how often judges split or abstained.

    `judged` has the judges' answers to the question of `people`, and `votes` is from `votes_cast`.
    """
    marks: dict[str, Ratings] = {}
    rows = []

    def add(label: str, what: str, units: pd.DataFrame, hits: np.ndarray, behind: Ratings) -> None:
        about = f"{label}: {what} on {hits.sum():,} of {len(hits):,} units"
        wanted = pd.MultiIndex.from_frame(units.loc[hits, ["item", "part"]])
        keep = pd.MultiIndex.from_frame(behind.units).isin(wanted)
        marks[about] = behind.where(keep[behind.unit])
        share = share_interval(hits.astype(float), pd.factorize(units["item"])[0])
        rows.append({"label": label, "units": len(hits), "about": about} | named("share", share))

    majority = _majority(people)
    for name, own in list(judged.rows.groupby("rater", observed=True))[:MOST_ROWS]:
        both = own[["item", "part", "value"]].astype(object).merge(majority, on=["item", "part"])
        if len(both):
            differs = (both["value"] != both["majority"]).to_numpy()
            add(f"{name} (judge)", "against the people", both, differs, _joined(people, own))
    if len(votes.rows):
        silent = np.bincount(votes.unit, votes.rows["value"] == ABSTAINED) > 0
        unsure = silent | (gaps(votes) > 0)
        add("Among the judges", "split or abstained", votes.units, unsure, votes)
    return Breakdown(pd.DataFrame(rows, columns=_COLUMNS), lambda row: marks[row.about])


def _majority(people: Ratings) -> pd.DataFrame:
    """The units that have one answer with the most votes."""
    counts = people.rows[["item", "part", "value"]].astype(object).value_counts()
    top = counts[counts == counts.groupby(["item", "part"]).transform("max")].reset_index()
    alone = top.drop_duplicates(["item", "part"], keep=False)
    return alone[["item", "part", "value"]].rename(columns={"value": "majority"}).astype(object)


def _joined(people: Ratings, judge: pd.DataFrame) -> Ratings:
    columns = ["item", "part", "rater", "kind", "value"]
    judge = judge[columns].assign(rater=judge["rater"].astype(str) + " (judge)")
    rows = pd.concat([one.astype(object) for one in (people.rows[columns], judge)])
    tidied: dict[str, Any] = {name: categorical(rows[name]) for name in columns}
    own = people.asked.values if people.asked and people.is_pick else []
    known = dict.fromkeys([*people.values, *rows["value"]])
    tidied["value"] = pd.Categorical(rows["value"], sorted(known, key=lambda one: one in own))
    return replace(people, rows=pd.DataFrame(tidied))


def turnout(rows: pd.DataFrame) -> pd.DataFrame:
    """By judge, the units with a vote and without. `inconsistent` picks are among the latter."""
    units = rows.drop_duplicates(["rater", "item", "part", "question"])
    counts = {
        "votes": units["status"] == "ok",
        "abstained": units["status"] == "abstained",
        "inconsistent": marked(units, "inconsistent"),
    }
    return pd.DataFrame(counts).groupby(units["rater"].astype(object)).sum()


def abstentions(rows: pd.DataFrame) -> pd.DataFrame:
    """Of judges that ran here, whose notes begin with the reason."""
    rows = rows[(rows["status"] == "abstained") & ~marked(rows, "panel")]
    notes = [note.partition("\n") for note in rows["note"].fillna("")]
    table = rows[["item", "part", "question"]].assign(
        judge=rows["rater"], reason=[one[0] for one in notes], raw=[one[2] for one in notes]
    )
    return table.sort_values(["judge", "item", "part"], ignore_index=True)
