"""Whether stored rows are what this package would have written."""

import json
from collections.abc import Iterator, Mapping

import pandas as pd

from rt_widgets.core.errors import brief, listing
from rt_widgets.core.items import Shape
from rt_widgets.core.labels import SKIP, current
from rt_widgets.core.raters import clean_name
from rt_widgets.core.rubric import Rubric

_NEEDED = [
    "item",
    "part",
    "question",
    "rater",
    "status",
    "kind",
    "stage",
    "submission",
    "revision",
    "saved_at",
]


def label_faults(
    history: pd.DataFrame, rubric: Rubric, shapes: Mapping[str, Shape], hashes: Mapping[str, str]
) -> Iterator[str]:
    if gaps := [name for name in _NEEDED if history[name].isna().any()]:
        yield f"Some labels have no {listing(gaps)}."
        return
    if odd := [n for n in history["rater"].unique() if not n.strip() or clean_name(n) != n]:
        yield f"The raters {listing(odd)} are not named as saved labels name them."
    saves = history[["submission", "kind", "rater", "stage", "item"]].drop_duplicates()
    if shared := list(saves.loc[saves["submission"].duplicated(), "submission"]):
        yield f"The submissions {listing(shared)} each claim several raters or items."
    if unknown := [item for item in history["item"].unique() if item not in shapes]:
        yield f"There are labels for {listing(unknown)}, which the study does not have."
    rows = current(history)
    rows = rows[rows["item"].isin(list(shapes)) & (rows["question"] != SKIP)]
    stale = rows["item_hash"].notna() & (rows["item_hash"] != rows["item"].map(hashes))
    if stale.any():
        yield f"Answers to {listing(rows.loc[stale, 'item'].unique())} were given to another text."
    yield from _answer_faults(rows[~stale & rows["question_hash"].notna()], rubric, shapes)


def _answer_faults(
    rows: pd.DataFrame, rubric: Rubric, shapes: Mapping[str, Shape]
) -> Iterator[str]:
    """The first fault of each question."""
    for name, asked in rows.groupby("question"):
        question = rubric.by_name.get(name)
        if not (question and all(map(question.has_meaning_of, asked["question_hash"].unique()))):
            yield f"The answers to {name!r} were given to a question that the rubric does not have."
            continue
        given = asked[asked["status"] == "ok"]
        twice = given.duplicated(["submission", "part"]) & (question.type != "tags")
        cells = (given[column].fillna("").tolist() for column in ("item", "part", "value", "shown"))
        for item, part, value, shown, again in zip(*cells, twice.tolist(), strict=True):
            shape = shapes[item]
            free = question.type == "text" if value else question.type == "tags"
            if again or part not in question.parts_of(shape):
                yield f"Item {brief(item)} cannot have this answer to {name!r} for {brief(part)}."
            elif not (free or value in question.allowed(shape)):
                yield f"In item {brief(item)}, {brief(value)} is not an option of {name!r}."
            elif shown and not _is_order(shown, shape):
                yield f"In item {brief(item)}, {brief(shown)} is not an order of its sides."
            else:
                continue
            break


def _is_order(shown: str, shape: Shape) -> bool:
    try:
        return json.loads(shown) in (list(shape.names), list(reversed(shape.names)))
    except (ValueError, RecursionError):
        return False
