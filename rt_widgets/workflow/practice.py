"""A sitting on known-answer items, with the answer and its reason after each save."""

from rt_widgets.core.labels import Submission
from rt_widgets.store.ledger import Save
from rt_widgets.workflow.cards import Card, Showing
from rt_widgets.workflow.deck import Entry
from rt_widgets.workflow.sitting import Sitting


class Practice(Sitting):
    stage = "practice"

    def _ahead(self) -> list[str]:
        finished = self._finished()
        return [item for item in self._queues.practice() if item not in finished]

    def _annotate(self, card: Card, showing: Showing, save: Save | None) -> None:
        if save and save.answered:
            answers, reason = self.workspace.gold(showing.item.id)
            card.opinions = [
                showing.opinion(self.workspace.config.rubric, "Known answer", answers, reason)
            ]
            card.editable = {}

    def _filed(self, given: Submission, entry: Entry) -> list[Submission]:
        if given.answers:
            self.workspace.seen.add(self.rater.name, [given.item.id])
        return [given]
