"""The body of a request to Anthropic's Messages API, which keeps `system` apart."""

from collections.abc import Iterator

from rt_widgets.formats.draft import Dialect, Draft
from rt_widgets.formats.fields import Fields
from rt_widgets.formats.messages import messages_of, with_system


def _convert(fields: Fields) -> Iterator[Draft]:
    messages = with_system(fields, messages_of(fields["messages"]))
    yield Draft(messages, rest=fields.besides("messages", "system"))


def _matches(fields: Fields) -> bool:
    return "messages" in fields and "system" in fields


ANTHROPIC = Dialect("anthropic_messages", ("messages",), _convert, _matches, aliases=("anthropic",))
