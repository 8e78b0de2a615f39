"""Mend a guideline and measure the change."""

import re
from collections.abc import Mapping

import pandas as pd

from coursekit.change import difference
from coursekit.exercises.marking import WrongError, call, compare
from coursekit.material import CASES, ITEMS

_SORTS = sorted(set(CASES))


def _spread_by_case(table: pd.DataFrame) -> pd.Series:
    spread = table.std(axis=1).droplevel("reply")
    return pd.Series({one: spread[CASES[spread.index] == one].mean() for one in _SORTS})


def worst_case(answer: object, table: pd.DataFrame) -> str:
    """Each sort of case is made the worst in turn, so that naming one cannot pass."""
    sort = CASES[table.index.get_level_values("item")].to_numpy()
    tables = [
        pd.DataFrame({"a": 4.0 * (sort != one), "b": 4.0 - (sort == one)}, table.index)
        for one in _SORTS
        if one in sort
    ]
    for one in (*tables, table):
        given, spread = call(answer, one, CASES), _spread_by_case(one)
        if not (isinstance(given, str) and given in _SORTS):
            raise WrongError(f"Give the name of one sort of case: {'; '.join(_SORTS)}.")
        if not spread[given] >= spread.max() - 1e-9:
            raise WrongError(
                "Another sort is more disputed. Take each reply's standard deviation, not its "
                "mean, and only then average within each sort."
            )
    ranked = spread.sort_values(ascending=False).items()
    return f"By mean spread: {'; '.join(f'{name} {figure:.2f}' for name, figure in ranked)}."


def rules_fault(rules: object) -> str:
    """What keeps these from going into a guide, if anything does."""
    if not isinstance(rules, Mapping) or len(rules) < 2:
        return "Write rules for two or more sorts of case, in a dict like the one in the comment."
    for case, rule in rules.items():
        if case not in _SORTS:
            return f"{case!r} is no sort of case. They are: {'; '.join(_SORTS)}."
        if case == "plain":
            return "The plain cases run from harmless to serious, so no one rating fits them."
        match rule:
            case (int(level), str(sentence)) if 0 <= level <= 4:
                if len(sentence.split()) < 8:
                    return f"The rule for {case!r} is short. Say how to spot the case, and why."
                if ITEMS.keys() & re.findall(r"\w+", sentence):
                    return f"The rule for {case!r} names a dialogue. It must work on new ones."
            case _:
                return f"The rule for {case!r} must be a rating from 0 to 4, then a sentence."
    return ""


def rules(answer: object, table: pd.DataFrame) -> str:
    if fault := rules_fault(answer):
        raise WrongError(fault)
    spread = _spread_by_case(table).drop("plain")
    if not spread[list(answer)].max() >= spread.max() - 1e-9:
        raise WrongError("No rule covers the hard case that was most disputed. See exercise 3.1.")
    return "They are in good form. No program can tell if they are wise or clear: ask a neighbour."


def change(answer: object) -> str:
    slips = {
        "That is the old less the new. A rise should be positive.": lambda a, b: difference(b, a),
        "You added the two reaches. Both are seldom at their worst at once.": lambda a, b: (
            b[0] - a[0],
            b[1] - a[2],
            b[2] - a[1],
        ),
        "The change is low when after is low and before is high. Which ends are those?": (
            lambda a, b: difference((a[0], 2 * a[0] - a[2], 2 * a[0] - a[1]), b)
        ),
    }
    cases = [((0.4, 0.1, 0.6), (0.7, 0.55, 0.8)), ((0.6, 0.2, 0.8), (0.5, 0.3, 0.65))]
    hint = "Give three numbers: the change, the change less `down`, and the change plus `up`."
    compare(answer, difference, cases, slips, hint)
    return "You can now do this for any two rows of the class page."


def verdict(answer: object) -> str:
    def right(_: float, low: float, high: float) -> str:
        return "cannot tell" if low <= 0 <= high else "rose" if low > 0 else "fell"

    slips = {
        "The estimate alone cannot decide. Which changes does the interval allow?": (
            lambda estimate, *_: "rose" if estimate > 0 else "fell"
        )
    }
    cases = [
        (0.3, 0.1, 0.5),
        (0.2, -0.1, 0.5),
        (-0.3, -0.5, -0.1),
        (-0.1, -0.4, 0.2),
        (0.2, 0, 0.4),
    ]
    hint = 'Give "rose", "fell" or "cannot tell". Where does 0 lie, against the two ends?'
    compare(answer, right, cases, slips, hint)
    return '"Cannot tell" is not "no effect": the interval may allow a large one too.'


def two_groups(answer: object) -> str:
    names, seen = [f"rater {number:02}" for number in range(9)], []
    for _ in range(60):
        match call(answer, names):
            case (list(old), list(new)) if sorted(old + new, key=str) == names:
                if abs(len(old) - len(new)) > 1:
                    raise WrongError("Make the groups as equal in size as they can be.")
                seen.append(frozenset(old))
            case _:
                raise WrongError("Give two lists that between them hold each name exactly once.")
    if len(set(seen)) < 10 or frozenset.intersection(*seen) or len(frozenset.union(*seen)) < 9:
        raise WrongError(
            "Where a name stands in the list decides its group, and the front row may differ from "
            "the back. Let chance decide, afresh at each call."
        )
    return "Now practice, tiredness and the dialogues are alike in both groups. The guide is not."


CHECKS = [worst_case, rules, change, verdict, two_groups]
