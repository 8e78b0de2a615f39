"""Which scorer this is. Each version of one is a rater of its own, so scores never mix."""

import inspect
from collections.abc import Callable
from contextlib import suppress

from rt_widgets.core.errors import StudyError, brief
from rt_widgets.core.items import Message
from rt_widgets.core.raters import Rater, clean_name
from rt_widgets.core.text import digest

Scorer = Callable[[list[Message]], float | None]


def rater_of(scorer: Scorer, name: str | None = None) -> Rater:
    """`name@version`. The version follows from its `fingerprint`, or else from its source."""
    if not callable(scorer):
        raise StudyError(f"A scorer is a function from messages to a number, not {brief(scorer)}.")
    if name is None:
        name = getattr(scorer, "name", None) or getattr(scorer, "__name__", type(scorer).__name__)
    version = getattr(scorer, "fingerprint", None) or _source(scorer)
    return Rater("scorer", f"{clean_name(name)}@{digest(str(version), length=8)}")


def _source(scorer: Scorer) -> str:
    with suppress(OSError, TypeError):
        return inspect.getsource(scorer if inspect.isroutine(scorer) else type(scorer))
    return ""
