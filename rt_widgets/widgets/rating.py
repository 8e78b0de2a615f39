"""The widget that draws any rubric, for rating, practice and adjudication."""

import base64

import traitlets

from rt_widgets.widgets.base import Responder
from rt_widgets.widgets.protocol import Dealt, Download, Fetch, Packed, Reply, Request, Save, Saved
from rt_widgets.workflow.packing import pack
from rt_widgets.workflow.sitting import Sitting


class RatingWidget(Responder):
    _storage_key = traitlets.Unicode().tag(sync=True)
    _rater = traitlets.Unicode().tag(sync=True)
    _folder = traitlets.Unicode().tag(sync=True)
    _served = traitlets.Bool().tag(sync=True)

    def __init__(self, sitting: Sitting) -> None:
        self._sitting, self._may_download = sitting, True
        super().__init__(
            _shows="rating",
            _storage_key=sitting.key,
            _rater=sitting.rater.name,
            _folder=f"{sitting.workspace.root.name}/labels/{sitting.rater.folder}",
        )

    def __repr__(self) -> str:
        return f"<Rating widget for {self._rater!r}. Run this cell in Jupyter to use it.>"

    def _serve(self) -> None:
        """For a page with no notebook. A browser can set a trait, so that guards nothing."""
        self._served, self._may_download = True, False

    def _respond(self, request: Request) -> Reply:
        match request:
            case Fetch(view=view, form=form, have=have, depth=depth):
                return Dealt(view=view, deck=self._sitting.deck(form, have, depth))
            case Save(view=view, entry=entry):
                return Saved(view=view, id=entry.id, notice=self._sitting.save(entry))
            case Download(view=view) if self._may_download:
                workspace, rater = self._sitting.workspace, self._sitting.rater
                return Packed(
                    view=view,
                    name=f"{workspace.root.name}-{rater.folder}.zip",
                    base64=base64.b64encode(pack(workspace, rater)).decode(),
                )
        return super()._respond(request)
