"""Holds a student's function against the right one, and against the usual slips."""

import copy
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

Function = Callable[..., Any]


class NotTriedError(Exception):
    pass


class WrongError(Exception):
    """Its text is the hint."""


def call(function: object, *arguments: object) -> Any:
    """On copies, so that a function which changes its table spoils nothing."""
    if not callable(function):
        raise WrongError("Give `check` the function itself, with no brackets after its name.")
    try:
        result = function(*copy.deepcopy(arguments))
    except Exception as error:
        raise WrongError(f"Your function stopped with {type(error).__name__}: {error}") from None
    if result is ...:
        raise NotTriedError
    if result is None:
        raise WrongError("Your function gave nothing back. Does it end with `return`?")
    return result


def same(given: object, right: object) -> bool:
    """Allows for rounding to three places."""
    if isinstance(right, str):
        return isinstance(given, str) and given.strip().lower() == right
    try:
        numbers = np.asarray(given, float)
    except (TypeError, ValueError):
        return False
    return numbers.shape == np.shape(right) and np.allclose(numbers, right, 0, 6e-4, True)


def compare(
    function: object,
    right: Function,
    cases: Iterable[tuple[Any, ...]],
    slips: Mapping[str, Function],
    otherwise: str,
) -> None:
    """`slips` has, by hint, the wrong function that calls for it."""
    for case in cases:
        given, wanted = call(function, *case), right(*case)
        if not same(given, wanted):
            hints = (hint for hint, slip in slips.items() if same(given, slip(*case)))
            raise WrongError(next(hints, otherwise))
