"""Checks one rater's answers to one item against the rubric."""

import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np

from rt_widgets.core.errors import StudyError, at, brief, listing, suggest
from rt_widgets.core.items import WHOLE, Shape
from rt_widgets.core.rubric import ANY_CANDIDATE, Question, Rubric
from rt_widgets.core.text import as_number, checked_text, scalar_text

Answers = dict[str, dict[str, list[str]]]
"""Question, then part, then the values: one, or for tags any number (none for "none apply")."""


def check_answers(rubric: Rubric, shape: Shape, given: object, *, complete: bool = True) -> Answers:
    """`given`, in the shape that `Study.submit` takes, as checked `Answers`.

    Known answers pass `complete=False`, since they may cover only some questions.
    """
    if not isinstance(given, Mapping):
        raise StudyError(f"Answers must be a dict from question to value, not {brief(given)}.")
    for name in given:
        rubric.question(name)
    answers: Answers = {}
    for question in rubric.questions:
        with at(f"question {question.name!r}"):
            found = _by_part(question, shape, given.get(question.name))
            asked = asked_parts(rubric, question, shape, answers)
            if unasked := [part for part in found if part not in asked]:
                needs = " and ".join(f"{q!r} is {listing(v)}" for q, v in question.when.items())
                raise StudyError(f"It is asked only when {needs}. Leave it out{_for(unasked)}.")
            missing = [part for part in asked if part not in found]
            if missing and question.required and complete:
                raise StudyError(
                    f"An answer is required{_for(missing)}. Give it, or skip the item."
                )
        if found:
            answers[question.name] = found
    if not answers:
        raise StudyError("No question is answered. Answer at least one, or skip the item.")
    return answers


def as_given(rubric: Rubric, answers: Answers) -> dict[str, dict[str, object]]:
    """`answers` in the shape that `check_answers` takes."""
    return {
        name: {
            part: values if rubric.by_name[name].type == "tags" else values[0]
            for part, values in parts.items()
        }
        for name, parts in answers.items()
    }


def asked_parts(rubric: Rubric, question: Question, shape: Shape, answers: Answers) -> list[str]:
    """The parts on which `question` is asked, given the answers before it.

    A condition looks at the same part where the earlier question has it, else at any part.
    `js/form.ts` applies the same rule, and `tests/data/when.json` holds the two together.
    """

    def holds(earlier: Question, wanted: tuple[str, ...], part: str) -> bool:
        parts = earlier.parts_of(shape)
        given = answers.get(earlier.name, {})
        return any(
            (ANY_CANDIDATE if earlier.type == "pick" and value in shape.names else value) in wanted
            for one in ([part] if part in parts else parts)
            for value in given.get(one, [])
        )

    return [
        part
        for part in question.parts_of(shape)
        if all(holds(rubric.by_name[name], wanted, part) for name, wanted in question.when.items())
    ]


def _for(parts: list[str]) -> str:
    return "" if parts == [WHOLE] else f" for {listing(parts)}"


def _by_part(question: Question, shape: Shape, given: object) -> dict[str, list[str]]:
    parts = question.parts_of(shape)
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        if len(parts) != 1:
            raise StudyError(
                f"It is asked per {question.per}, so give a dict by part. "
                f"This item has {listing(parts) or 'none'}."
            )
        given = {parts[0]: given}
    for part in given:
        if part not in parts:
            raise StudyError(f"This item has no part {brief(part)}. {suggest(part, parts)}")
    found = {part: _values(question, shape, given.get(part)) for part in parts}
    return {part: values for part, values in found.items() if values is not None}


def _values(question: Question, shape: Shape, given: object) -> list[str] | None:
    if given is None:
        return None
    if question.type == "text":
        text = checked_text(given, "The answer")
        return [text] if text.strip() else None
    allowed = question.allowed(shape)
    if question.type != "tags":
        return [_option(given, allowed)]
    several: Any = given if np.iterable(given) and not isinstance(given, str) else [given]
    tags = {_option(tag, allowed) for tag in several}
    if question.max is not None and len(tags) > question.max:
        raise StudyError(f"{len(tags)} tags are given. Keep at most {question.max}.")
    return [tag for tag in allowed if tag in tags]


def _option(given: object, allowed: list[str]) -> str:
    if isinstance(given, str | numbers.Real) and not isinstance(given, bool):
        text = scalar_text(given, "The answer")
        if text in allowed:
            return text
        equal = [value for value in allowed if as_number(value) == given]
        if len(equal) == 1:
            return equal[0]
    raise StudyError(f"{brief(given)} is not an option. {suggest(given, allowed)}")
