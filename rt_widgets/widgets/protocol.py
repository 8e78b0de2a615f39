"""The messages between a view and Python. `js/protocol.ts` is generated from these.

Item text travels only here, never in a trait, because traits are saved into the notebook.
All views of a widget hear every reply, so each message names its view.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from rt_widgets.workflow.sitting import Deck, Entry


class Fetch(BaseModel):
    type: Literal["fetch"]
    view: str
    form: str | None
    have: dict[str, str | None]
    depth: int = Field(ge=1)


class Save(BaseModel):
    type: Literal["save"]
    view: str
    entry: Entry


class Dealt(BaseModel):
    type: Literal["dealt"] = "dealt"
    view: str
    deck: Deck


class Saved(BaseModel):
    """Sent only once the entry is on disk."""

    type: Literal["saved"] = "saved"
    view: str
    id: str
    notice: str | None


class Failed(BaseModel):
    type: Literal["failed"] = "failed"
    view: str
    id: str | None
    message: str
    refused: bool
    """True if trying again cannot help."""


Request = Annotated[Fetch | Save, Field(discriminator="type")]
Reply = Dealt | Saved | Failed


class Protocol(BaseModel):
    request: Request
    reply: Reply
