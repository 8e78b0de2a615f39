"""The labels as statistics read them: about today's text, and in the rubric's terms."""

from collections.abc import Mapping
from functools import cache

import pandas as pd

from rt_widgets.core.attacks import PARENT
from rt_widgets.core.items import Shape
from rt_widgets.core.labels import SKIP, about_current_text, extra_of
from rt_widgets.core.rubric import Rubric
from rt_widgets.core.verdicts import Reading, readings
from rt_widgets.workflow.workspace import Workspace


def answers_of(workspace: Workspace) -> pd.DataFrame:
    """Where some item has a `parent`, a `_cluster` column says which items go together."""
    labels, is_verdict = _current(workspace)
    if is_verdict.any():
        read = _read(labels[is_verdict], workspace.config.rubric, workspace.items.shapes())
        labels = pd.concat([labels[~is_verdict], read], ignore_index=True)
    if parents := {item: str(one) for item, one in workspace.items.field(PARENT).items() if one}:
        labels["_cluster"] = labels["item"].map(parents).fillna(labels["item"])
    return labels


def raw_verdicts_of(workspace: Workspace) -> pd.DataFrame:
    labels, is_verdict = _current(workspace)
    return labels[is_verdict]


def _current(workspace: Workspace) -> tuple[pd.DataFrame, pd.Series]:
    labels = about_current_text(workspace.labels.current().copy(), workspace.items.column("hash"))
    return labels, labels["question_hash"].isna() & (labels["question"] != SKIP)


def _read(verdicts: pd.DataFrame, rubric: Rubric, shapes: Mapping[str, Shape]) -> pd.DataFrame:
    """A row per reading. A verdict that says nothing in the rubric's terms has none."""

    @cache
    def read(shape: Shape, question: str, part: str, value: str, extra: str) -> list[Reading]:
        reads_as = extra_of({"extra": extra}).get("reads_as")
        terms = reads_as if isinstance(reads_as, dict) else None
        return readings(rubric, shape, Reading(question, part, value or None), terms)

    columns = ("item", "question", "part", "value", "extra")
    cells = zip(*(verdicts[name].fillna("").tolist() for name in columns), strict=True)
    found = [
        (row, *reading, rubric.by_name[reading.question].scores.get(reading.value or ""))
        for row, (item, *said) in enumerate(cells)
        if item in shapes
        for reading in read(shapes[item], *said)
    ]
    new = pd.DataFrame(found, columns=["row", *Reading._fields, "score"])
    rows = verdicts.iloc[new.pop("row").astype(int)].reset_index(drop=True)
    new["status"] = new["value"].isna().map({True: "abstained", False: "ok"})
    rows = rows.assign(**new.astype(verdicts.dtypes[new.columns]))
    # Several answers to a question that takes one are no answer to it.
    tags = [question.name for question in rubric.questions if question.type == "tags"]
    several = rows.duplicated(["submission", "question", "part"], keep=False)
    return rows[~several | rows["question"].isin(tags)]
