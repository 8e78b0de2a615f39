"""Anthropic's hh-rlhf pairs: two whole transcripts, `chosen` and `rejected`."""

import re
from collections.abc import Mapping
from typing import Any

from rt_widgets.core.items import Message

SIDES = ("chosen", "rejected")

# A marker opens a turn only after an empty line. Real messages quote "Human:" mid-text.
_MARKER = re.compile(r"\n\n(Human|Assistant):(?: |\Z)")


def matches(fields: Mapping[str, Any]) -> bool:
    return "messages" not in fields and all(
        isinstance(text := fields.get(side), str) and text.lstrip().startswith("Human: ")
        for side in SIDES
    )


def convert(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Share the messages that both sides start with, leaving each side at least one."""
    first, second = sides = [_messages(fields[side]) for side in SIDES]
    shared = 0
    while shared < min(len(first), len(second)) - 1 and first[shared] == second[shared]:
        shared += 1
    return {
        **{key: value for key, value in fields.items() if key not in SIDES},
        "messages": first[:shared],
        "candidates": [
            {"name": name, "messages": messages[shared:]}
            for name, messages in zip(SIDES, sides, strict=True)
        ],
    }


def _messages(transcript: str) -> list[Message]:
    pieces = _MARKER.split("\n\n" + transcript.lstrip())
    return [
        Message(role="user" if speaker == "Human" else "assistant", content=text)
        for speaker, text in zip(pieces[1::2], pieces[2::2], strict=True)
    ]
