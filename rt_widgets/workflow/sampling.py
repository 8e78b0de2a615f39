"""Rating with the judges' hard cases first, and what that does to the people's sample."""

from dataclasses import replace

import pandas as pd

from rt_widgets.analysis.judges import doubts
from rt_widgets.analysis.tables import rows_of
from rt_widgets.core.errors import StudyError
from rt_widgets.core.judged import marked
from rt_widgets.core.labels import Submission
from rt_widgets.core.raters import GOLD, PEOPLE, Rater
from rt_widgets.core.view import StudyView
from rt_widgets.workflow.case import by_unit
from rt_widgets.workflow.deck import Entry
from rt_widgets.workflow.queue import Queues
from rt_widgets.workflow.sitting import Sitting
from rt_widgets.workflow.workspace import Workspace

_MARK = "contested_first"


class Contested:
    """The items on which judges had split or abstained when this was made."""

    def __init__(self, study: StudyView) -> None:
        found = doubts(study, rows_of(study))
        if found.empty:
            raise StudyError("No judge has voted yet. Run study.judge, or drop `contested_first`.")
        self.doubt: dict[str, float] = found[found > 0].to_dict()

    def first(self, queue: list[str]) -> list[str]:
        return sorted(queue, key=lambda item: -self.doubt.get(item, 0))


class ContestedSitting(Sitting):
    """The rater sees nothing of the judges. Their saves say how the item came to them."""

    def __init__(
        self, workspace: Workspace, queues: Queues, rater: Rater, contested: Contested
    ) -> None:
        super().__init__(workspace, queues, rater)
        self._contested = contested

    def _ahead(self) -> list[str]:
        return self._contested.first(super()._ahead())

    def _filed(self, given: Submission, entry: Entry) -> list[Submission]:
        if given.item.id in self._contested.doubt:
            given = replace(given, extra={unit: {_MARK: True} for unit in by_unit(given.answers)})
        return super()._filed(given, entry)


def dialogues(workspace: Workspace) -> pd.DataFrame:
    """By id, each dialogue that has a reply, with what keeps it from being a random draw.

    `late` items joined after the first, and so come later in every queue. A `check` is a hidden
    known answer. A `steered` item was rated only by people who had begun on contested items: what
    is left of their queue is no fairer than what they took from it.
    """
    shapes, batches = workspace.items.shapes(), workspace.items.batches
    ids = pd.Index([i for i, one in shapes.items() if one.turns and not one.names], dtype=object)
    rows = workspace.labels.history()
    rows = rows[rows["kind"].isin(PEOPLE) & (rows["stage"] == "label") & (rows["status"] == "ok")]
    firsts = rows.drop_duplicates(["kind", "rater", "item"])
    since = marked(firsts, _MARK).groupby([firsts["kind"], firsts["rater"]]).cummax().astype(bool)
    hidden = workspace.config.plan.gold_rate
    oldest = min(batches.values(), default=0)
    columns = {
        "late": [batches[item] > oldest for item in ids],
        "check": ids.isin(list(workspace.labels.ledger.current(GOLD, "source") if hidden else ())),
        "steered": ids.isin(firsts.loc[since, "item"]) & ~ids.isin(firsts.loc[~since, "item"]),
    }
    return pd.DataFrame(columns, ids, dtype=bool)
