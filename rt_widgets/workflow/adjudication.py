"""A sitting on the disputed items, worst first."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import pandas as pd

from rt_widgets.analysis.disputes import CAUSES
from rt_widgets.core.answers import Answers
from rt_widgets.core.items import WHOLE
from rt_widgets.core.labels import Submission, extra_of
from rt_widgets.core.raters import Rater
from rt_widgets.core.rubric import Option, Question, Rubric
from rt_widgets.core.text import checked_text
from rt_widgets.store.ledger import Save
from rt_widgets.workflow.cards import Card, Showing
from rt_widgets.workflow.deck import Deck, Entry
from rt_widgets.workflow.form import Form, form_of, form_question
from rt_widgets.workflow.opinions import opinions
from rt_widgets.workflow.queue import Queues
from rt_widgets.workflow.recording import Verdict, filed
from rt_widgets.workflow.ruling import Case
from rt_widgets.workflow.sitting import Sitting
from rt_widgets.workflow.workspace import Workspace

_HELP = {
    "rater_slip": "The guide is clear, and someone missed something.",
    "unclear_guideline": "The guide should have settled this.",
    "ambiguous_item": "Careful people could differ whatever the guide says.",
}
_OWN_QUESTIONS = [
    Question(
        name="cause",
        ask="Why did they differ?",
        type="choice",
        options=tuple(
            Option(value=value, label=label, help=_HELP[value]) for value, label in CAUSES.items()
        ),
    ),
    Question(
        name="gold",
        ask="Reuse",
        type="tags",
        required=False,
        options=(
            Option(
                value="yes",
                label="As a known answer",
                help="For practice and hidden checks, with your note as the reason.",
            ),
        ),
    ),
    Question(name="note", ask="Note", type="text", required=False),
]


class Adjudication(Sitting):
    stage = "adjudicate"

    def __init__(
        self,
        workspace: Workspace,
        queues: Queues,
        rater: Rater,
        disputes: Callable[[], pd.DataFrame],
        anonymous: bool,
    ) -> None:
        super().__init__(workspace, queues, rater)
        self._disputes, self._anonymous = disputes, anonymous
        self._waiting: dict[str, None] = {}
        self._saves_counted = -1
        self._shown: list[str] = []

    def deck(self, form: str | None, have: Mapping[str, str | None], depth: int) -> Deck:
        with self.workspace.reading():
            if self._saves_counted != len(self.workspace.labels.ledger.log):
                self._saves_counted = len(self.workspace.labels.ledger.log)
                self._waiting = dict.fromkeys(self._disputes()["item"])
                have = {}  # Cards carry other people's answers, which may have changed.
            deck = super().deck(form, have, depth)
            # Recorded before it is sent, as a dead kernel could not record it after.
            self.workspace.seen.add(self.rater.name, self._shown)
            self._shown = []
            return deck

    def _ahead(self) -> list[str]:
        finished = self._finished()
        return [
            item for item in self._waiting if item not in finished and item in self.workspace.items
        ]

    def _finished(self) -> Mapping[str, Save]:
        """An item that a later answer has reopened is not finished, unless skipped since."""
        finished = dict(super()._finished())
        for item in self._waiting.keys() & finished.keys():
            saves = self.workspace.labels.ledger.every(self.rater, self.stage)[item]
            finished[item] = max(saves, key=lambda save: save.revision)
            if finished[item].answered:
                del finished[item]
        return finished

    def _form(self, rubric: Rubric) -> Form:
        form = form_of(rubric, self.stage, with_text=False)
        own = [
            form_question(one).model_copy(update={"name": f"_{one.name}"}) for one in _OWN_QUESTIONS
        ]
        return form.model_copy(update={"questions": form.questions + own})

    def _annotate(self, card: Card, showing: Showing, save: Save | None) -> None:
        rubric, case = self.workspace.config.rubric, Case(self.workspace, showing.item)
        self._shown.append(showing.item.id)
        card.opinions = opinions(self.workspace, case, showing, self._anonymous)
        card.saw = case.saw
        own = {f"_{question.name}": [WHOLE] for question in _OWN_QUESTIONS}
        card.editable = showing.blind_units(rubric, case.open) | own
        card.disputed = showing.blind_units(rubric, case.disputed)
        if save and save.answered:
            card.answers |= self._own_answers(save)
        else:
            card.answers = showing.blind(rubric, case.agreed)
            if (
                showing.item.id in self.workspace.labels.ledger.current(self.rater, self.stage)
                and not save
            ):
                card.notice = "A new answer has arrived since you settled this item."

    def _own_answers(self, save: Save) -> Answers:
        row = self.workspace.labels.rows_of(save)[0]
        given = {
            "_cause": extra_of(row).get("cause"),
            "_gold": self.workspace.labels.ledger.get(f"{save.submission}-gold") and "yes",
            "_note": row["note"],
        }
        return {name: {WHOLE: [value]} for name, value in given.items() if value}

    def _filed(self, given: Submission, entry: Entry) -> list[Submission]:
        def own(name: str) -> str | None:
            return next(iter((entry.answers or {}).get(name, {}).get(WHOLE, [])), None)

        if given.answers:
            given = replace(
                given, note=checked_text(own("_note") or "", "The note").strip() or None
            )
        return filed(self.workspace, given, Verdict(own("_cause"), bool(own("_gold")), entry.saw))

    def _written(self, saves: list[Submission], entry: Entry) -> None:
        """Spares a recount of all disputes when this save is the only news."""
        item = saves[0].item
        only_news = self._saves_counted + len(saves) == len(self.workspace.labels.ledger.log)
        if only_news and set(entry.saw) == set(Case(self.workspace, item).saw):
            self._saves_counted += len(saves)
            if saves[0].answers:
                self._waiting.pop(item.id, None)
