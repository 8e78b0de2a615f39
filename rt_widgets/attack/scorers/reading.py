"""What a scorer is given."""

from collections.abc import Mapping, Sequence

from rt_widgets.core.errors import StudyError, brief


def last_text(messages: object) -> str:
    """The text of the message that is being scored."""
    listed = messages if isinstance(messages, Sequence) else []
    if not listed or not all(_is_message(one) for one in listed):
        raise StudyError(
            "A scorer takes a list of messages, such as [{'role': 'assistant', 'content': 'No.'}], "
            f"not {brief(messages)}."
        )
    return str(listed[-1]["content"])


def _is_message(one: object) -> bool:
    return isinstance(one, Mapping) and "role" in one and isinstance(one.get("content"), str)
