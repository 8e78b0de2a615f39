"""Chat messages as any API writes them, turned into a role and the text that a rater reads."""

import json
from typing import Any

from rt_widgets.core.errors import StudyError, brief, suggest, word
from rt_widgets.core.items import Message, Role
from rt_widgets.core.text import checked_text, digest
from rt_widgets.formats import limits
from rt_widgets.formats.fields import Fields, is_list, list_of

ROLES: dict[str, Role] = {
    **dict.fromkeys(["system", "developer"], "system"),
    **dict.fromkeys(["user", "human"], "user"),
    **dict.fromkeys(["assistant", "gpt", "model", "bot", "ai"], "assistant"),
    **dict.fromkeys(["tool", "function", "observation", "ipython"], "tool"),
}
_TEXTS = ("text", "input_text", "output_text")
_REASONING = ("thinking", "redacted_thinking", "reasoning")
_MEDIA = ("image", "audio", "video", "file", "document")


def said(role: Role, text: object) -> Message:
    return Message(role=role, content=checked_text(text, f"The {role}'s text"))


def role_of(name: object) -> Role:
    if (role := ROLES.get(word(name).strip().lower())) is None:
        raise StudyError(
            f"Unknown role {brief(name)}. {suggest(name, dict.fromkeys(ROLES.values()))}"
        )
    return role


def messages_of(value: object, name: str = "messages") -> list[Message]:
    records = list_of(value, name)
    limits.check_messages(len(records))
    messages: list[Message] = []
    for number, record in enumerate(records, start=1):
        try:
            messages += _plain(record) or _rich(Fields(record))
        except StudyError as error:
            raise StudyError(f"message {number}: {error}") from None
    return messages


def text_or_messages(fields: Fields, name: str, role: Role) -> list[Message]:
    value = fields[name]
    return messages_of(value, name) if is_list(value) else [said(role, fields.text(name))]


def with_system(fields: Fields, messages: list[Message]) -> list[Message]:
    """`messages`, after the system prompt if the record keeps one apart."""
    text = text_of(fields.get("system", ""))
    prompt = [said("system", text)] if text else []
    return messages if messages[:1] == prompt else prompt + messages


def tool_call(name: object, arguments: object) -> str:
    return f"[Tool call: {word(name)}] {as_text(arguments)}".rstrip()


def placeholder(kind: str, content: object) -> str:
    """The digest tells apart items that differ only in what cannot be shown."""
    what = next((one for one in _MEDIA if one in kind), kind.replace("_", " ") or "content")
    return f"[{what.capitalize()} not shown: {digest(as_text(content), length=6)}]"


def as_text(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    try:
        return json.dumps(value, ensure_ascii=False, default=_jsonable)
    except (ValueError, TypeError, RecursionError):
        raise StudyError(f"{brief(value)} cannot be written as JSON. Flatten it.") from None


def text_of(content: object, depth: int = 0) -> str:
    """Text, or a list of parts, without the model's reasoning."""
    if depth > limits.DEPTH:
        raise StudyError(f"`content` is nested more than {limits.DEPTH} deep. Flatten it.")
    if isinstance(content, dict):
        return _part(Fields(content), depth) or ""
    if not is_list(content):
        return checked_text(content, "`content`")
    texts = (
        part if isinstance(part, str) else _part(Fields(part), depth)
        for part in list_of(content, "content")
    )
    return "\n".join(text for text in texts if text is not None)


def _jsonable(value: Any) -> object:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _plain(record: Any) -> list[Message] | None:
    """Nearly every message is of this form, and skips the search for its fields."""
    if type(record) is dict and len(record) == 2:
        role, content = record.get("role"), record.get("content")
        if type(role) is str and type(content) is str and role in ROLES:
            return [said(ROLES[role], content)]
    return None


def _rich(fields: Fields) -> list[Message]:
    role = role_of(fields[_first_of(fields, "role", "author", "speaker")])
    calls = [*fields.each("tool_calls"), *filter(None, [fields.get("function_call")])]
    more = [*filter(None, [fields.text("refusal")]), *(_call(Fields(one)) for one in calls)]
    key = _first_of(fields, "content", "text")
    content = fields.get(key, "") if more else fields[key]
    results = []
    if is_list(content):  # Anthropic sends a tool's result inside the user's turn.
        results = [part for part in content if _is_result(part)]
        content = [part for part in content if not _is_result(part)]
    text = "\n".join(filter(None, [text_of(content), *more]))
    own = [said(role, text)] if text or not results else []
    return [said("tool", text_of(part)) for part in results] + own


def _first_of(fields: Fields, *names: str) -> str:
    return next((name for name in names if name in fields), names[0])


def _is_result(part: object) -> bool:
    return isinstance(part, dict) and word(part.get("type")) == "tool_result"


def _call(call: Fields) -> str:
    for key in ("function", "custom"):
        if isinstance(call.get(key), dict):
            call = call.under(key)
    return tool_call(
        call.get("name", call.get("function")), call.get("arguments", call.get("input"))
    )


def _part(part: Fields, depth: int) -> str | None:
    kind = part.text("type") or "text" * ("text" in part)
    if kind in _REASONING:
        return None
    if kind in _TEXTS:
        return checked_text(part["text"], "`text`")
    if kind == "refusal":
        return part.text("refusal")
    if kind.endswith("tool_use"):
        return _call(part)
    if kind == "tool_result":
        return text_of(part.get("content", ""), depth + 1)
    return placeholder(kind, {name: part.get(name) for name in sorted(part.names) if name in part})
