"""Which adjudication stands on each unit, and whether answers have arrived since."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from rt_widgets.analysis.ratings import Ratings, tags_text
from rt_widgets.analysis.tables import only
from rt_widgets.core.labels import extra_of
from rt_widgets.core.raters import PEOPLE

Key = tuple[Any, str]
"""An item and a part."""


class Answer(NamedTuple):
    rater: str
    stage: str
    submission: str | None
    value: str
    row: dict[str, Any]


@dataclass(frozen=True)
class Ruling:
    value: str
    adjudicator: str
    cause: str | None
    note: str | None
    under: dict[str, str]
    """The picks that it was made under."""
    flagged: bool
    """An answer arrived that the adjudicator had not seen."""
    reopened: bool
    """And it was a new dissent."""


def rulings(rows: pd.DataFrame, ratings: Ratings) -> dict[Key, Ruling]:
    """`rows` are all tidy rows; `ratings` say which question, and of what type."""
    rows = only(rows, question=[ratings.question], kind=PEOPLE, status=["ok"])
    rows = only(rows, item=only(rows, stage=["adjudicate"])["item"].unique())
    found = {}
    for key, answers in _answers(rows, ratings.tag_sets).items():
        votes = {one.rater: one.value for one in answers if one.stage == "label"}
        disputed = len(set(votes.values())) > 1
        # A table from elsewhere does not say what was in dispute, so go by the votes.
        made = [
            a
            for a in answers
            if a.stage == "adjudicate" and extra_of(a.row).get("settles", disputed)
        ]
        if not made:
            continue
        last = max(
            reversed(made),
            key=lambda a: (
                extra_of(a.row).get("round", 0),
                str(a.row.get("saved_at")),
                str(a.submission),
            ),
        )
        saw = extra_of(last.row).get("saw")
        late = [
            a
            for a in answers
            if a.stage in ("label", "revisit") and saw is not None and a.submission not in saw
        ]
        dissent = [
            a
            for a in late
            if a.value != last.value and (a.stage == "label" or a.value != votes.get(a.rater))
        ]
        note = last.row.get("note")
        found[key] = Ruling(
            last.value,
            last.rater,
            extra_of(last.row).get("cause"),
            note if isinstance(note, str) else None,
            extra_of(last.row).get("under", {}),
            bool(late),
            bool(dissent),
        )
    return found


def _answers(rows: pd.DataFrame, tag_sets: bool) -> dict[Key, list[Answer]]:
    saves = defaultdict(list)
    wanted = ["item", "part", "rater", "stage", "submission", "value", "saved_at", "note", "extra"]
    for row in rows[[name for name in wanted if name in rows]].to_dict("records"):
        saves[row["item"], row["part"], row["rater"], row["stage"]].append(row)
    found = defaultdict(list)
    for (item, part, rater, stage), cells in saves.items():
        values = [cell["value"] for cell in cells if isinstance(cell["value"], str)]
        if tag_sets or values:
            value = tags_text(values) if tag_sets else values[-1]
            found[item, part].append(
                Answer(rater, stage, cells[0].get("submission"), value, cells[0])
            )
    return found
