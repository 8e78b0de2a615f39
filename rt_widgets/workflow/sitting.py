"""One rater at one widget: deals them cards and takes their saves."""

import json
import time
from collections.abc import Mapping

from pydantic import BaseModel, Field

from rt_widgets.core.answers import Answers
from rt_widgets.core.errors import StudyError
from rt_widgets.core.labels import Submission
from rt_widgets.core.raters import Rater
from rt_widgets.core.rubric import Rubric
from rt_widgets.core.text import checked_text
from rt_widgets.store.config import archived_rubrics
from rt_widgets.store.ledger import Save
from rt_widgets.workflow.cards import Card, Showing, token_for
from rt_widgets.workflow.form import Form, form_of
from rt_widgets.workflow.queue import Queues
from rt_widgets.workflow.shuffle import side_order
from rt_widgets.workflow.workspace import OVERTAKEN, Workspace

AHEAD = 30
"""How many items the browser holds ready, which is how far a rater gets past a busy kernel."""


class Deck(BaseModel):
    """Where the rater stands. The lists hold tokens."""

    form: Form | None
    """None when the browser has it already."""
    cards: list[Card]
    """Those that the browser lacks."""
    behind: list[str]
    ahead: list[str]
    set_aside: list[str]
    """Skipped items, for a second look once nothing is ahead."""
    done: int
    skipped: int
    remaining: int
    warnings: list[str]
    now: float
    """Python's clock, in seconds since 1970."""


class Entry(BaseModel):
    """One save, as the browser keeps it until it is confirmed."""

    id: str = Field(pattern=r"^[0-9a-f]{32}$")
    token: str
    form: str
    """The hash of the form that was on screen."""
    base: str | None
    """The rater's earlier save for this item, as far as the browser knew."""
    answers: Answers | None
    """None for a skip."""
    reason: str | None
    seconds: float = Field(ge=0, allow_inf_nan=False)
    made_at: float
    """When the rater pressed the key, on the clock of `Deck.now`."""


class Sitting:
    stage = "label"

    def __init__(self, workspace: Workspace, queues: Queues, rater: Rater) -> None:
        self.rater = rater
        self.workspace = workspace
        self._queues = queues
        self._writer = workspace.labels.writer(rater)
        self._tokens: dict[str, tuple[str, list[str]]] = {}
        self._dealt: dict[tuple[str, str | None], str] = {}

    @property
    def key(self) -> str:
        """Under this the browser keeps unconfirmed work."""
        return json.dumps([self.workspace.config.id, self.stage, self.rater.name])

    def deck(self, form: str | None, have: Mapping[str, str | None], depth: int) -> Deck:
        """`have` maps the browser's cards to their `base`; `depth` is how far back it wants."""
        with self.workspace.reading():
            rubric = self.workspace.config.rubric
            ledger, items = self.workspace.labels.ledger, self.workspace.items
            saves = {i: s for i, s in ledger.current(self.rater, self.stage).items() if i in items}
            every = ledger.every(self.rater, self.stage)
            finished = sorted(saves, key=lambda item: _first_finished(every[item]))
            skipped = [item for item in finished if not saves[item].answered]
            ahead = self._queues.ahead(self.rater)
            cards: dict[str, Card] = {}

            def deal(ids: list[str]) -> list[str]:
                tokens = []
                for item in ids:
                    base = saves[item].submission if item in saves else None
                    token = self._dealt.get((item, base), "")
                    if form != rubric.hash or have.get(token, "") != base:
                        card = self._card(item, saves.get(item))
                        token = self._dealt[item, base] = card.token
                        cards[token] = card
                    tokens.append(token)
                return tokens

            return Deck(
                behind=deal(finished[-depth:]),
                ahead=deal(ahead[:AHEAD]),
                set_aside=deal([] if len(ahead) > AHEAD else skipped),
                cards=list(cards.values()),
                form=None if form == rubric.hash else form_of(rubric),
                done=len(finished) - len(skipped),
                skipped=len(skipped),
                remaining=len(ahead),
                warnings=self.workspace.problems,
                now=time.time(),
            )

    def save(self, entry: Entry) -> str | None:
        """Returns once `entry` is on disk, with any notice for the rater."""
        with self.workspace.saving(self._writer):
            if not self.workspace.labels.ledger.get(entry.id):
                self._write(entry)
            saved = self.workspace.labels.ledger.get(entry.id)
        if saved and saved.revision == OVERTAKEN:
            return (
                "One waiting answer was older than what you have since saved in another window. "
                "The newer one stands; the older is kept in the history."
            )
        return None

    def _write(self, entry: Entry) -> None:
        showing, rubric = self._resolve(entry.token), self._rubric(entry)
        submission = Submission(
            self.rater,
            showing.item,
            rubric,
            {} if entry.answers is None else showing.unblind(rubric, entry.answers),
            self.stage,
            note=checked_text(entry.reason or "", "The reason").strip() or None,
            shown=showing.order,
            seconds=entry.seconds,
            id=entry.id,
        )
        standing = self.workspace.labels.ledger.current(self.rater, self.stage).get(showing.item.id)
        overtaken = (
            standing is not None
            and standing.answered
            and standing.submission != entry.base
            # A save from the future means the clock was set back, which proves nothing.
            and entry.made_at < standing.saved_at / 1e6 <= time.time()
        )
        self.workspace.write(self._writer, [submission], overtaken and bool(submission.answers))

    def _card(self, item_id: str, save: Save | None) -> Card:
        config, item = self.workspace.config, self.workspace.items[item_id]
        order = side_order(config.plan.seed, self.rater, item_id, item.shape.names)
        if save and save.item_hash == item.hash:
            shown = self.workspace.labels.rows_of(save)[0]["shown"]
            order = json.loads(shown) if shown else order  # Even if the seed has changed since.
        showing = Showing(config.id, item, order)
        self._tokens[showing.token] = item_id, order
        card = showing.card(config.rubric, self.workspace.gold(item_id))
        if save:
            card.status = "done" if save.answered else "skipped"
            card.base = save.submission
            card.answers = showing.blind(config.rubric, self.workspace.answers(save))
        return card

    def _resolve(self, token: str) -> Showing:
        study, items = self.workspace.config.id, self.workspace.items
        if token not in self._tokens:  # Dealt before a restart.
            hashes = items.column("hash")
            for item_id, shape in items.shapes().items():
                for order in (list(shape.names), list(reversed(shape.names))):
                    self._tokens[token_for(study, item_id, hashes[item_id], order)] = item_id, order
        item_id, order = self._tokens.get(token, ("", []))
        if item_id in items and (showing := Showing(study, items[item_id], order)).token == token:
            return showing
        self._dealt.clear()
        raise StudyError(
            "This item's text was changed after you saw it. Discard this answer, and you will be "
            "shown the new text."
        )

    def _rubric(self, entry: Entry) -> Rubric:
        """The wording that the rater saw, provided that their answers still mean the same."""
        rubric = self.workspace.config.rubric
        if entry.form == rubric.hash or entry.answers is None:
            return rubric
        for old in archived_rubrics(self.workspace.root).values():
            if old.hash == entry.form and all(
                name in rubric.by_name
                and rubric.by_name[name].meaning == old.question(name).meaning
                for name in entry.answers
            ):
                return old
        raise StudyError(
            "The questions were changed after you answered them. Discard this answer, and you "
            "will be asked again."
        )


def _first_finished(saves: list[Save]) -> int:
    """When an item was first answered or else skipped, so that revising does not move it."""
    return min((not save.answered, save.saved_at) for save in saves)[1]
