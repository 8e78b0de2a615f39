"""The widget that draws any rubric, for rating, practice and adjudication."""

from rt_widgets.widgets.personal import Personal
from rt_widgets.widgets.protocol import Dealt, Fetch, Reply, Request, Save, Saved
from rt_widgets.workflow.sitting import Sitting


class RatingWidget(Personal):
    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        super().__init__(
            sitting.workspace, sitting.rater, _shows="rating", _storage_key=sitting.key
        )

    def _respond(self, request: Request) -> Reply:
        match request:
            case Fetch(view=view, form=form, have=have, depth=depth):
                return Dealt(view=view, deck=self._sitting.deck(form, have, depth))
            case Save(view=view, entry=entry):
                return Saved(view=view, id=entry.id, notice=self._sitting.save(entry))
        return super()._respond(request)

    def _summarise(self) -> str:
        return self._sitting.summary()
