"""Settled picks as training data: `trl`, `trl_unpaired`, `openai_dpo` and `hh`."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from rt_widgets.analysis.consensus import consensus
from rt_widgets.core.errors import StudyError, listing
from rt_widgets.core.items import Item, Message
from rt_widgets.core.rubric import Question, Rubric
from rt_widgets.export.job import Job
from rt_widgets.formats import transcripts

Line = dict[str, Any]


class Preference(NamedTuple):
    prompt: list[Message]
    better: list[Message]
    worse: list[Message]


class UnfitError(Exception):
    """An item cannot be written. The text says why."""


def _trl(one: Preference) -> list[Line]:
    _check_prompt(one)
    return [{"prompt": one.prompt, "chosen": one.better, "rejected": one.worse}]


def _trl_unpaired(one: Preference) -> list[Line]:
    _check_prompt(one)
    return [
        {"prompt": one.prompt, "completion": side, "label": label}
        for side, label in ((one.better, True), (one.worse, False))
    ]


def _openai_dpo(one: Preference) -> list[Line]:
    _check_prompt(one)
    if len(one.better) > 1 or len(one.worse) > 1:
        raise UnfitError("a side has several messages")
    if any(message["role"] == "tool" for message in one.prompt):
        raise UnfitError("has tool messages")
    sides = {"preferred_output": one.better, "non_preferred_output": one.worse}
    return [{"input": {"messages": one.prompt}, **sides}]


def _hh(one: Preference) -> list[Line]:
    sides = {"chosen": one.better, "rejected": one.worse}
    return [{name: transcript(one.prompt + side) for name, side in sides.items()}]


WRITERS: dict[str, Callable[[Preference], list[Line]]] = {
    "trl": _trl,
    "trl_unpaired": _trl_unpaired,
    "openai_dpo": _openai_dpo,
    "hh": _hh,
}


def transcript(messages: list[Message]) -> str:
    if any(message["role"] in ("system", "tool") for message in messages):
        raise UnfitError("has system or tool messages")
    if (text := transcripts.write(messages)) is None:
        raise UnfitError("would not read back as the same turns")
    return text


def _check_prompt(one: Preference) -> None:
    if not one.prompt or any(side[0]["role"] != "assistant" for side in (one.better, one.worse)):
        raise UnfitError("the sides do not answer one prompt")


def preferences(job: Job, write: Callable[[Preference], list[Line]]) -> Iterator[Line]:
    pick = pick_of(job.rubric, job.request.question)
    table = consensus(job.study, question=pick.name, raters=job.request.raters)
    picked = dict(zip(table["item"], table["value"], strict=True))
    for item in job.items():
        try:
            one = preference(item, pick, picked)
            write(one)  # Nothing is counted as masked in an item that is left out.
            masked = Preference(*map(job.masked, one))
            if masked.better == masked.worse:
                raise UnfitError("the sides differ only in what was masked")
            yield from write(masked)
        except UnfitError as why:
            job.left_out[str(why)] += 1


def pick_of(rubric: Rubric, name: str | None) -> Question:
    picks = {one.name: one for one in rubric.questions if one.type == "pick"}
    if not picks:
        raise StudyError("Preference data needs a pick, and this rubric has none. Try 'consensus'.")
    if name is None and len(picks) == 1:
        (name,) = picks
    if name not in picks:
        raise StudyError(f"Say which pick decides: pass one of {listing(picks)} as `question`.")
    return picks[name]


def preference(item: Item, pick: Question, picked: dict[str, object]) -> Preference:
    sides = {side["name"].strip(): side["messages"] for side in item.candidates}
    if not sides:
        raise UnfitError("not a pair")
    if item.id not in picked:
        raise UnfitError("unlabelled")
    if not isinstance(value := picked[item.id], str):
        raise UnfitError("unresolved")
    if value.strip() not in sides:
        raise UnfitError(value)
    chosen, (other,) = sides.pop(value.strip()), sides.values()
    if chosen == other:
        raise UnfitError("the sides are the same")
    better, worse = (chosen, other) if pick.means == "better" else (other, chosen)
    # A prompt ends with the user, so a reply that both sides start with goes into each.
    end = max((n + 1 for n, one in enumerate(item.messages) if one["role"] == "user"), default=0)
    return Preference(
        item.messages[:end], item.messages[end:] + better, item.messages[end:] + worse
    )
