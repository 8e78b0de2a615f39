"""Label Studio's JSON export: `data` in any other format, with the people's `annotations`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from rt_widgets.core.labels import SKIP
from rt_widgets.core.raters import SOURCE, Rater
from rt_widgets.core.verdicts import Verdict
from rt_widgets.formats.draft import Dialect, Draft, Wrapped, verdict_text
from rt_widgets.formats.fields import Fields
from rt_widgets.formats.messages import as_text


def _convert(task: Fields) -> Iterator[Wrapped]:
    yield Wrapped(task["data"], partial(_annotated, task))


def _annotated(task: Fields, draft: Draft) -> Draft:
    # Someone who annotated a task twice stands by the later one.
    latest = {_person(one): one for one in map(Fields, task.each("annotations"))}
    for one in task.each("predictions"):
        if isinstance(one, dict):  # Some exports give only their ids.
            latest[Rater.named(one.get("model_version") or "prediction", "judge")] = Fields(one)
    sides = dict(zip(("left", "right"), (one["name"] for one in draft.candidates), strict=False))
    verdicts = [v for rater, one in latest.items() for v in _verdicts(rater, one, sides)]
    return replace(draft, id=task.get("id", draft.id), verdicts=[*draft.verdicts, *verdicts])


def _person(annotation: Fields) -> Rater:
    who = annotation.get("completed_by")
    name = verdict_text(who.get("id", who.get("email")) if isinstance(who, dict) else who)
    return Rater.named(name) if name else SOURCE


def _verdicts(rater: Rater, annotation: Fields, sides: dict[str, str]) -> Iterator[Verdict]:
    if annotation.get("was_cancelled"):
        yield Verdict(rater, SKIP, None)
        return
    for result in map(Fields, annotation.each("result")):
        if "from_name" in result:  # A relation between spans has none.
            for value in _values(result.under("value"), sides):
                yield Verdict(rater, result.text("from_name"), value)


def _values(value: Fields, sides: dict[str, str]) -> list[str | None]:
    if value.names == {"choices"}:
        return [as_text(choice) for choice in value.each("choices")]
    if value.names == {"selected"}:
        return [sides.get(value.text("selected"), value.text("selected")) or None]
    if value.names == {"text"}:
        lines = [value["text"]] if isinstance(value["text"], str) else value.each("text")
        return ["\n".join(map(as_text, lines))]
    if value.names in ({"rating"}, {"number"}):
        return [verdict_text(value.get(*value.names))]
    return [as_text(value.record)]  # A span, a taxonomy or a ranking is kept whole.


LABEL_STUDIO = Dialect(
    "label_studio",
    ("data",),
    _convert,
    lambda task: (
        isinstance(task.get("data"), dict)
        and not task.names.isdisjoint(("annotations", "predictions"))
    ),
)
