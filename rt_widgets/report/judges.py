"""What the report says of the judges."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from rt_widgets.analysis.accuracy import accuracy
from rt_widgets.analysis.attack_success import attack_success
from rt_widgets.analysis.audit import Audit
from rt_widgets.analysis.judges import abstentions, turnout
from rt_widgets.analysis.successes import Successes
from rt_widgets.analysis.tables import only, tidy
from rt_widgets.core.judged import fingerprints
from rt_widgets.core.labels import extra_of
from rt_widgets.core.view import StudyView
from rt_widgets.judging.archive import saved_audits


@dataclass
class JudgeFacts:
    study: StudyView
    root: Path

    @cached_property
    def _rows(self) -> pd.DataFrame:
        labels = self.study.labels()
        rows = labels[(labels["kind"] == "judge") & labels["stage"].isin(["label", "source"])]
        names = rows["rater"].mask(rows["stage"] == "source", rows["rater"] + " (source)")
        return rows.assign(rater=names)

    @cached_property
    def turnout(self) -> pd.DataFrame:
        """By judge, with the `model` and what it `answers`."""
        rows = self._rows
        firsts = rows.drop_duplicates("rater").to_dict("records")
        models = {row["rater"]: _model(extra_of(row)) for row in firsts}
        asked = rows.groupby("rater")["question"].unique().map(", ".join)
        return turnout(rows).assign(model=pd.Series(models), answers=asked)

    @cached_property
    def abstentions(self) -> pd.Series:
        """By judge and reason. What follows a colon is the server's, and may quote a dialogue."""
        table = abstentions(self._rows[fingerprints(self._rows) != ""])
        reasons = [reason.partition(":")[0].rstrip(".") for reason in table["reason"]]
        return table.assign(reason=reasons)[["judge", "reason"]].value_counts()

    @cached_property
    def audits(self) -> list[tuple[str, Audit]]:
        """Each panel's latest, newest first, with its time."""
        return sorted(saved_audits(self.root).values(), key=lambda one: one[0], reverse=True)

    @cached_property
    def accuracy(self) -> pd.DataFrame:
        """Of the judges who answered the same questions as the people."""
        if not (self.study._answers()["kind"] == "judge").any():
            return pd.DataFrame()
        table = accuracy(self.study, "consensus")
        return table[(table["kind"] == "judge") & table["tag"].isna()]

    @cached_property
    def rates(self) -> list[pd.Series]:
        """Of attack success, by each judge or panel that gave verdicts on it."""
        names = only(tidy(self.study._verdicts()), kind=["judge"])["rater"].unique()
        panels = Successes(self.study).judges()
        ordered = sorted(names, key=lambda name: (not panels[name], name))
        return [attack_success(self.study, rater=name).iloc[0] for name in ordered]


def _model(extra: dict[str, object]) -> str:
    votes = extra.get("votes")
    if extra.get("panel") and isinstance(votes, dict):
        return f"panel of {', '.join(votes)}"
    return str(extra.get("model", "–"))
