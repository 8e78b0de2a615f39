"""An item is a dialogue or a pair. Its parts are what questions are asked about."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypedDict

from rt_widgets.core.text import digest

Role = Literal["system", "user", "assistant", "tool"]

WHOLE = "item"
"""The part that stands for the whole item."""


def turn_part(number: int) -> str:
    return f"turn:{number}"


def candidate_part(name: str) -> str:
    return f"candidate:{name}"


class Message(TypedDict):
    role: Role
    content: str


class Candidate(TypedDict):
    name: str
    model: str | None
    messages: list[Message]


@dataclass(frozen=True)
class Item:
    id: str
    messages: list[Message]
    candidates: list[Candidate] = field(default_factory=list)
    reference: str | None = None
    metadata: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def hash(self) -> str:
        """Identifies what a rater judges. Models and metadata can be corrected under it."""
        sides = {side["name"]: side["messages"] for side in self.candidates}
        return digest(self.messages, sides, self.reference)

    @cached_property
    def details_hash(self) -> str:
        """Identifies everything but the id."""
        models = {side["name"]: side["model"] for side in self.candidates}
        return digest(self.hash, models, self.metadata)

    @property
    def names(self) -> list[str]:
        return [side["name"] for side in self.candidates]

    @property
    def turns(self) -> int:
        """How many assistant messages there are, candidates aside."""
        return sum(message["role"] == "assistant" for message in self.messages)

    def parts(self, per: str) -> list[str]:
        """The parts that a question with this `per` is asked about."""
        if per == "item":
            return [WHOLE]
        sides = [candidate_part(name) for name in self.names]
        if per == "candidate":
            return sides
        return [turn_part(number + 1) for number in range(self.turns)] + sides


@dataclass(frozen=True)
class Incoming:
    """An item on its way into a study, with its place in the source and its known answers."""

    item: Item
    place: str
    gold: dict[str, Any] | None = None
    gold_reason: str | None = None
