"""Which scorer this is. Each version of one is a rater of its own, so scores never mix."""

import inspect
from contextlib import suppress

from rt_widgets.attack.scorers.calling import Scorer, check_scorer
from rt_widgets.core.raters import Rater, clean_name
from rt_widgets.core.text import digest


def rater_of(scorer: Scorer, name: str | None = None) -> Rater:
    """`name@version`. The version follows from its `fingerprint`, or else from its source."""
    check_scorer(scorer)
    if name is None:
        name = getattr(scorer, "name", None) or getattr(scorer, "__name__", type(scorer).__name__)
    version = getattr(scorer, "fingerprint", None) or _source(scorer)
    return Rater("scorer", f"{clean_name(name)}@{digest(str(version), length=8)}")


def _source(scorer: Scorer) -> str:
    with suppress(OSError, TypeError):
        return inspect.getsource(scorer if inspect.isroutine(scorer) else type(scorer))
    return ""
