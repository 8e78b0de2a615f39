"""The widget that draws any rubric, for rating, practice and adjudication."""

import traitlets

from rt_widgets.widgets.base import Responder
from rt_widgets.widgets.protocol import Dealt, Fetch, Reply, Request, Save, Saved
from rt_widgets.workflow.sitting import Sitting


class RatingWidget(Responder):
    _storage_key = traitlets.Unicode().tag(sync=True)
    _rater = traitlets.Unicode().tag(sync=True)
    _folder = traitlets.Unicode().tag(sync=True)

    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        super().__init__(
            _shows="rating",
            _storage_key=sitting.key,
            _rater=sitting.rater.name,
            _folder=f"{sitting.workspace.root.name}/labels/{sitting.rater.folder}",
        )

    def __repr__(self) -> str:
        return f"<Rating widget for {self._rater!r}. Run this cell in Jupyter to use it.>"

    def _respond(self, request: Request) -> Reply:
        match request:
            case Fetch(view=view, form=form, have=have, depth=depth):
                return Dealt(view=view, deck=self._sitting.deck(form, have, depth))
            case Save(view=view, entry=entry):
                return Saved(view=view, id=entry.id, notice=self._sitting.save(entry))
        return super()._respond(request)
