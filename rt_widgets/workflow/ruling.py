"""Turns an adjudicator's answers into rows that settle the disputed units, and only those."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from rt_widgets.core.answers import Answers, asked_parts
from rt_widgets.core.items import Item
from rt_widgets.core.labels import Submission, Unit, extra_of
from rt_widgets.core.raters import GOLD, PEOPLE, Rater
from rt_widgets.store.ledger import Save
from rt_widgets.workflow.workspace import Workspace


@dataclass(frozen=True)
class Vote:
    rater: Rater
    stage: str
    save: Save
    answers: Answers


class Case:
    """What people said about one item. With `saw`, only what was on the adjudicator's screen."""

    def __init__(
        self, workspace: Workspace, item: Item, saw: Collection[str] | None = None
    ) -> None:
        self.item = item
        self._workspace = workspace
        ledger = workspace.labels.ledger
        self.votes = [
            Vote(rater, stage, save, workspace.answers(save))
            for rater, stage in sorted(ledger.desks_of(item.id))
            if rater.kind in PEOPLE and stage in ("label", "revisit")
            for save in ledger.every(rater, stage)[item.id]
            if save.answered
            and save.item_hash == item.hash
            and (
                save == ledger.current(rater, stage)[item.id]
                if saw is None
                else save.submission in saw
            )
        ]

    @property
    def saw(self) -> list[str]:
        return [vote.save.submission for vote in self.votes]

    @cached_property
    def _said(self) -> dict[Unit, set[tuple[str, ...]]]:
        said, questions = defaultdict(set), self._workspace.config.rubric.by_name
        for vote in self.votes:
            for name, parts in vote.answers.items() if vote.stage == "label" else ():
                for part, values in parts.items() if questions[name].type != "text" else ():
                    said[name, part].add(tuple(values))
        return said

    @cached_property
    def disputed(self) -> set[Unit]:
        return {unit for unit, values in self._said.items() if len(values) > 1}

    @cached_property
    def open(self) -> set[Unit]:
        """The disputed units, those that hang on them, and any that were ruled on before."""
        units = self.disputed | {
            (row["question"], row["part"]) for row in self._earlier if extra_of(row).get("settles")
        }
        for question in self._workspace.config.rubric.questions:
            for name in question.when if question.type != "text" else ():
                theirs = self._workspace.config.rubric.by_name[name].parts_of(self.item.shape)
                units |= {
                    (question.name, part)
                    for part in question.parts_of(self.item.shape)
                    if any((name, one) in units for one in ([part] if part in theirs else theirs))
                }
        return units

    @property
    def agreed(self) -> Answers:
        answers: Answers = {}
        for (name, part), values in self._said.items():
            if len(values) == 1:
                answers.setdefault(name, {})[part] = list(*values)
        return answers

    @cached_property
    def _earlier(self) -> list[dict[str, Any]]:
        """The rows of everyone's standing adjudications of this item."""
        ledger = self._workspace.labels.ledger
        return [
            row
            for rater, stage in ledger.desks_of(self.item.id)
            if stage == "adjudicate" and rater.kind in PEOPLE
            for row in self._workspace.labels.rows_of(ledger.current(rater, stage)[self.item.id])
            if row["status"] == "ok"
        ]

    def ruling(self, given: Submission, cause: str | None) -> Submission:
        """`given`, marked unit by unit, plus this adjudicator's earlier rulings on other units."""
        # Counting rounds makes the latest win even when two people's clocks differ.
        latest = max((extra_of(row).get("round", 0) for row in self._earlier), default=0)
        mark = {"cause": cause, "saw": self.saw, "round": latest + 1}
        answers = {name: dict(parts) for name, parts in given.answers.items()}
        extra = {
            (name, part): mark | {"settles": (name, part) in self.open}
            for name, parts in answers.items()
            for part in parts
        }
        ruled_now = set(extra)
        for row in self._earlier:
            unit = row["question"], row["part"]
            if Rater(row["kind"], row["rater"]) == given.rater and unit not in ruled_now:
                values = answers.setdefault(unit[0], {}).setdefault(unit[1], [])
                values += [] if row["value"] is None else [row["value"]]
                extra[unit] = extra_of(row)
        return replace(given, answers=answers, extra=extra)

    def overreach(self, answers: Answers) -> list[Unit]:
        """Units on which `answers` go against raters who all agreed."""
        return [
            (name, part)
            for name, parts in answers.items()
            for part, values in parts.items()
            if (name, part) not in self.open
            and self._said.get((name, part), {tuple(values)}) != {tuple(values)}
        ]

    def as_known_answer(self, ruling: Submission) -> Submission:
        """The agreed answers with the ruling laid over them, and its note as the reason."""
        answers: Answers = {}
        for question in ruling.rubric.questions:
            found = self.agreed.get(question.name, {}) | ruling.answers.get(question.name, {})
            asked = asked_parts(ruling.rubric, question, self.item.shape, answers)
            if question.type != "text" and (kept := {p: found[p] for p in asked if p in found}):
                answers[question.name] = kept
        return Submission(
            GOLD,
            self.item,
            ruling.rubric,
            answers,
            "adjudicate",
            ruling.note,
            id=f"{ruling.id}-gold",
        )
