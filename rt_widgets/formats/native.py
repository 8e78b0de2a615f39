"""Our own shape: `messages`, and optionally `id`, `candidates`, `reference` and `gold`."""

import datetime
import numbers
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rt_widgets.core.errors import StudyError, at, brief, listing, suggest
from rt_widgets.core.items import Candidate, Incoming, Item, Message, Role
from rt_widgets.core.text import TypedFloat, checked_text, scalar_text

_OWN = ("id", "messages", "candidates", "reference", "gold", "gold_reason")
_SIDE = ("name", "model", "messages", "content")
_ROLES: dict[str, Role] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "human": "user",
    "assistant": "assistant",
    "tool": "tool",
}
MAX_DEPTH = 32


def fields_of(
    record: object, known: Collection[str] = (*_OWN, "chosen", "rejected")
) -> dict[str, Any]:
    """A record without its empty fields, and with `known` keys in any case found."""
    if not isinstance(record, Mapping):
        raise StudyError(f"Expected an object with named fields, not {brief(record)}.")
    fields = {}
    for key, value in record.items():
        if value is None or (not isinstance(value, str | list) and pd.isna(value) is True):
            continue
        name = scalar_text(key, "A field's name")
        name = folded if (folded := name.strip().lower()) in known else name
        if name in fields:
            raise StudyError(f"The field {name!r} appears twice. Remove one.")
        fields[name] = value
    return fields


def read(fields: Mapping[str, Any], place: str) -> Incoming:
    """The item in `fields`. Its id is empty if the source gives none."""
    if "messages" not in fields:
        raise StudyError(
            f"There is no `messages` field; found {listing(fields) or 'none'}. Give `messages` as "
            "a list of {role, content}, or hh-rlhf's `chosen` and `rejected` transcripts."
        )
    item = Item(
        id=_id(fields.get("id", "")),
        messages=_messages(fields["messages"]),
        candidates=_candidates(fields.get("candidates", [])),
        reference=_optional_text(fields, "reference"),
        metadata={key: _plain(value, key) for key, value in fields.items() if key not in _OWN},
    )
    if not item.messages and not item.candidates:
        raise StudyError("`messages` is empty. Add the conversation, or remove this item.")
    reason = _optional_text(fields, "gold_reason")
    if reason and "gold" not in fields:
        raise StudyError("There is a `gold_reason` but no `gold`. Add the known answers.")
    return Incoming(item, place, fields.get("gold"), reason)


def _id(value: object) -> str:
    if isinstance(value, TypedFloat):
        return value.spelling
    if isinstance(value, float) and abs(value) >= 2**53:
        raise StudyError(f"The id {value!r} is a float that has lost digits. Load ids as text.")
    text = scalar_text(value, "`id`")
    return text if text.strip() else ""


def _optional_text(fields: Mapping[str, Any], key: str) -> str | None:
    return scalar_text(fields.get(key, ""), f"`{key}`") or None


def _list(value: object, key: str) -> list[Any]:
    if not isinstance(value, list | tuple | np.ndarray):
        raise StudyError(f"`{key}` must be a list, not {brief(value)}.")
    return list(value)


def _messages(value: object) -> list[Message]:
    messages = []
    for number, record in enumerate(_list(value, "messages"), start=1):
        try:
            messages.append(_message(fields_of(record, ("role", "content"))))
        except StudyError as error:
            raise StudyError(f"message {number}: {error}") from None
    return messages


def _message(fields: Mapping[str, Any]) -> Message:
    if fields.get("tool_calls"):
        raise StudyError("`tool_calls` cannot be shown. Write the call as text in `content`.")
    for key in ("role", "content"):
        if key not in fields:
            raise StudyError(f"There is no `{key}`; found {listing(fields) or 'none'}. Add it.")
    role = _ROLES.get(str(fields["role"]).strip().lower())
    if role is None:
        raise StudyError(f"Unknown role {brief(fields['role'])}. {suggest(fields['role'], _ROLES)}")
    return Message(role=role, content=checked_text(fields["content"], "`content`"))


def _candidates(value: object) -> list[Candidate]:
    records = _list(value, "candidates")
    if len(records) not in (0, 2):
        raise StudyError(f"There are {len(records)} `candidates`. Give two, or none.")
    sides = []
    for number, record in enumerate(records, start=1):
        with at(f"candidate {number}"):
            sides.append(_candidate(fields_of(record, _SIDE)))
    if sides and sides[0]["name"] == sides[1]["name"]:
        raise StudyError(f"Both candidates are named {sides[0]['name']!r}. Rename one.")
    return sides


def _candidate(fields: Mapping[str, Any]) -> Candidate:
    for key in fields:
        if key not in _SIDE:
            raise StudyError(f"Unknown key {key!r}. {suggest(key, _SIDE)}")
    name = _optional_text(fields, "name")
    if name is None:
        raise StudyError("There is no `name`. Add one, such as 'response_a'.")
    if ("content" in fields) == ("messages" in fields):
        raise StudyError("Give either `content`, for one reply, or `messages`.")
    messages = _messages(
        fields.get("messages", [{"role": "assistant", "content": fields.get("content")}])
    )
    if not messages:
        raise StudyError("`messages` is empty. Add this side's reply.")
    return Candidate(name=name, model=_optional_text(fields, "model"), messages=messages)


def _plain(value: object, key: str, depth: int = 0) -> Any:
    """Metadata as JSON values."""
    if depth > MAX_DEPTH:
        raise StudyError(f"`{key}` is nested more than {MAX_DEPTH} deep. Flatten or remove it.")
    if isinstance(value, str):
        return checked_text(value, f"`{key}`")
    if isinstance(value, Mapping):
        return {scalar_text(k, f"`{key}`"): _plain(v, key, depth + 1) for k, v in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [_plain(one, key, depth + 1) for one in value]
    if pd.isna(value) is True:
        return None
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, numbers.Real):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    raise StudyError(f"`{key}` holds {brief(value)}. Use text, numbers, dates, lists or dicts.")
