"""The rubric language."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_serializer, model_validator

from rt_widgets.core.errors import StudyError, brief, suggest
from rt_widgets.core.items import WHOLE, Shape, candidate_part, turn_part
from rt_widgets.core.settings import IN_ANY_CASE, ONE_OR_MANY, Settings, Text
from rt_widgets.core.text import as_number, digest

QuestionType = Literal["scale", "choice", "tags", "text", "pick"]
Per = Literal["item", "turn", "candidate"]

ANY_CANDIDATE = "candidate"
"""In `when`, matches a pick that a candidate won."""

SIDE = "side:"
"""Stands for a candidate in the browser, followed by its position on screen."""

_YES_OR_NO = {"true": "yes", "false": "no"}


class Option(Settings):
    value: Text
    label: Text = ""
    help: Text = ""


class Question(Settings):
    name: Text
    ask: Text = ""
    type: Annotated[QuestionType, IN_ANY_CASE]
    per: Annotated[Per, IN_ANY_CASE] = "item"
    means: Annotated[Literal["better", "worse"] | None, IN_ANY_CASE] = None
    when: dict[Text, tuple[Text, ...]] = Field(default_factory=dict)
    required: bool = True
    max: int | None = Field(default=None, ge=1)
    options: tuple[Option, ...] = ()

    @field_validator("options", mode="before")
    @classmethod
    def _spell_out_options(cls, options: Any) -> Any:
        if isinstance(options, Mapping):
            return [
                {**words, "value": value}
                if isinstance(words, Mapping)
                else {"value": value, "label": words}
                for value, words in options.items()
            ]
        if isinstance(options, list | tuple | range):
            return [one if isinstance(one, Mapping | Option) else {"value": one} for one in options]
        raise ValueError(
            "Write a list, such as [yes, no], or a mapping, such as {0: Safe, 1: Not}."
        )

    @field_validator("when", mode="before")
    @classmethod
    def _spell_out_when(cls, when: Any) -> Any:
        if not isinstance(when, Mapping):
            raise ValueError("Name an earlier question and its answers, such as {harm: [3, 4]}.")
        return {key: one if isinstance(one, list | tuple) else [one] for key, one in when.items()}

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        if self.name.startswith("_"):
            raise ValueError("Names that start with `_` are reserved. Rename the question.")
        if repeated := _first_repeat(self.values):
            raise ValueError(f"The option {repeated!r} is listed twice. Remove one.")
        if self.type == "text" and self.options:
            raise ValueError("A text question has no options. Remove them, or use `type: choice`.")
        least = {"scale": 2, "choice": 2, "tags": 1}.get(self.type, 0)
        if len(self.options) < least:
            raise ValueError(f"A {self.type} question needs {least} or more `options`. Add them.")
        if self.max is not None and self.type != "tags":
            raise ValueError("Only a tags question takes `max`. Remove it.")
        if self.type == "pick":
            self._check_pick()
        elif self.means:
            raise ValueError("Only a pick takes `means`. Remove it.")
        return self

    def _check_pick(self) -> None:
        if not self.means:
            raise ValueError("Say what a pick means: add `means: better` or `means: worse`.")
        if self.per != "item":
            raise ValueError("A pick compares the whole pair. Remove `per`.")
        for value in self.values:
            if value == ANY_CANDIDATE or value.startswith(SIDE):
                raise ValueError(f"In a pick, the option {value!r} is reserved. Rename it.")

    @model_serializer(mode="wrap")
    def _shortest_form(self, dump: Any) -> dict[str, Any]:
        """As a person would write it, since people edit the saved rubric."""
        data: dict[str, Any] = dump(self)
        if any(option.label or option.help for option in self.options):
            data["options"] = {
                one.value: {"label": one.label, "help": one.help} if one.help else one.label
                for one in self.options
            }
        elif self.options:
            data["options"] = self.values
        return data

    @cached_property
    def values(self) -> list[str]:
        return [option.value for option in self.options]

    @cached_property
    def scores(self) -> dict[str, float]:
        """Each option's number, where a scale or a choice is written wholly in numbers."""
        found = {value: n for value in self.values if (n := as_number(value)) is not None}
        numeric = self.type in ("scale", "choice") and len(found) == len(self.values)
        return found if numeric else {}

    def parts_of(self, shape: Shape) -> list[str]:
        """The parts of an item that this is asked about, `when` aside."""
        if self.per == "item":
            return [WHOLE] if shape.names or self.type != "pick" else []
        sides = [candidate_part(name) for name in shape.names]
        if self.per == "candidate":
            return sides
        return [turn_part(number + 1) for number in range(shape.turns)] + sides

    def spelled(self, value: str, shape: Shape) -> str | None:
        """The one answer that `value` spells, in whatever case or number format."""
        allowed = self.allowed(shape)
        if self.type == "text" or value in allowed:
            return value
        number, folded = as_number(value), value.casefold()
        alike = [
            one
            for one in allowed
            if one.casefold() == folded or (number is not None and as_number(one) == number)
        ] or [one for one in allowed if one.casefold() == _YES_OR_NO.get(folded)]
        return alike[0] if len(alike) == 1 else None

    def allowed(self, shape: Shape) -> list[str]:
        return [*(shape.names if self.type == "pick" else ()), *self.values]

    @property
    def meaning(self) -> dict[str, object]:
        """What cannot change once answers are saved."""
        when = {name: sorted(values) for name, values in self.when.items()}
        return {
            "type": self.type,
            "per": self.per,
            "means": self.means,
            "when": when,
            "options": self.values,
        }

    def has_meaning_of(self, question_hash: str) -> bool:
        """Whether an answer saved with this hash answers this question, however it was worded."""
        return question_hash.startswith(digest(self.meaning, length=8))


class Rubric(Settings):
    title: Text = ""
    guidelines: Text = ""
    show: Annotated[tuple[Text, ...], ONE_OR_MANY] = ()
    questions: tuple[Question, ...]

    @model_validator(mode="after")
    def _questions_fit_together(self) -> Self:
        if not self.questions:
            raise ValueError("`questions` is empty. Add at least one.")
        if repeated := _first_repeat(question.name for question in self.questions):
            raise ValueError(f"Two questions are named {repeated!r}. Rename one.")
        earlier: dict[str, Question] = {}
        for question in self.questions:
            for name, values in question.when.items():
                if problem := _condition_problem(name, values, earlier):
                    raise ValueError(f"question {question.name!r}, when: {problem}")
            earlier[question.name] = question
        return self

    @cached_property
    def by_name(self) -> dict[str, Question]:
        return {question.name: question for question in self.questions}

    def question(self, name: str) -> Question:
        if name not in self.by_name:
            raise StudyError(
                f"The rubric has no question {brief(name)}. {suggest(name, self.by_name)}"
            )
        return self.by_name[name]

    def plain(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    @cached_property
    def hash(self) -> str:
        # Hashing sorts a mapping's keys, so the options' order is added apart.
        return digest(self.plain(), [question.values for question in self.questions])

    @cached_property
    def question_hashes(self) -> dict[str, str]:
        """Per question, `<meaning>-<wording>`. The guidelines count as wording."""
        return {
            question.name: digest(question.meaning, length=8)
            + "-"
            + digest(plain, self.guidelines, length=8)
            for question, plain in zip(self.questions, self.plain()["questions"], strict=True)
        }


def _first_repeat(names: Iterable[str]) -> str | None:
    return next((name for name, count in Counter(names).items() if count > 1), None)


def _condition_problem(name: str, values: tuple[str, ...], earlier: dict[str, Question]) -> str:
    if name not in earlier:
        return f"{name!r} is not an earlier question. {suggest(name, earlier)}"
    if earlier[name].type == "text":
        return f"{name!r} is free text. Depend on a question that has options."
    if not values:
        return f"List the answers to {name!r} that bring this question up."
    possible = earlier[name].values + [ANY_CANDIDATE] * (earlier[name].type == "pick")
    for value in values:
        if value not in possible:
            return f"{name!r} has no answer {value!r}. {suggest(value, possible)}"
    return ""
