"""The widget that draws any rubric."""

from pathlib import Path
from typing import Any

import anywidget
import traitlets
from pydantic import TypeAdapter

from rt_widgets.core.errors import StudyError
from rt_widgets.widgets.protocol import Dealt, Failed, Fetch, Reply, Request, Save, Saved
from rt_widgets.workflow.sitting import Sitting

_STATIC = Path(__file__).parents[1] / "static"
_REQUEST: TypeAdapter[Fetch | Save] = TypeAdapter(Request)


class RatingWidget(anywidget.AnyWidget):
    _esm = _STATIC / "widget.js"
    _css = _STATIC / "widget.css"

    _storage_key = traitlets.Unicode(read_only=True).tag(sync=True)
    _rater = traitlets.Unicode(read_only=True).tag(sync=True)
    _folder = traitlets.Unicode(read_only=True).tag(sync=True)

    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self.set_trait("_storage_key", sitting.key)
        self.set_trait("_rater", sitting.rater.name)
        self.set_trait("_folder", f"{sitting.workspace.root.name}/labels/{sitting.rater.folder}")
        super().__init__()
        self.on_msg(self._receive)

    def __repr__(self) -> str:
        return f"<Rating widget for {self._rater!r}. Run this cell in Jupyter to use it.>"

    def _receive(self, _widget: object, message: Any, _buffers: object) -> None:
        self.send(self._reply_to(message).model_dump(mode="json"))

    def _reply_to(self, message: Any) -> Reply:
        try:
            request = _REQUEST.validate_python(message)
            if isinstance(request, Fetch):
                deck = self._sitting.deck(request.form, request.have, request.depth)
                return Dealt(view=request.view, deck=deck)
            notice = self._sitting.save(request.entry)
            return Saved(view=request.view, id=request.entry.id, notice=notice)
        except Exception as error:  # Raised from a message handler, it would show nowhere.
            expected = isinstance(error, StudyError)
            if not expected:
                self.log.exception("rt_widgets could not handle a message")
            return Failed(
                view=str(message.get("view")),
                id=message.get("entry", {}).get("id"),
                # An unforeseen error's text could name a model, so it stays in the log.
                message=str(error)
                if expected
                else f"Python raised {type(error).__name__}. The details are in Jupyter's log.",
                refused=expected and not isinstance(error, OSError),
            )
