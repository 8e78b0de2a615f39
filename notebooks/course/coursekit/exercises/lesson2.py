"""What alpha and kappa mean."""

import itertools
import math
from numbers import Real

import numpy as np
import pandas as pd

import rt_widgets as rt
from coursekit.exercises.marking import NotTriedError, WrongError, call, compare
from coursekit.paradox import Expected
from coursekit.tables import as_labels


def chance(answer: object) -> str:
    def right(a: float, b: float) -> float:
        return 1 - a * (1 - b) - b * (1 - a)

    slips = {
        "That is the chance that both flag. They can agree in another way.": lambda a, b: a * b,
        "That is the chance that both pass. They can agree in another way.": lambda a, b: (
            (1 - a) * (1 - b)
        ),
    }
    hint = "List the ways in which two coins can land alike. Independent chances multiply."
    compare(answer, right, [(0.3, 0.4), (0.05, 0.1), (0.5, 0.9)], slips, hint)
    return f"Two raters who flag 5% at random, without reading, agree on {right(0.05, 0.05):.1%}."


def kappa(answer: object) -> str:
    def right(both: int, a: int, b: int, neither: int) -> float:
        return (
            2 * (both * neither - a * b) / ((both + a) * (a + neither) + (both + b) * (b + neither))
        )

    def observed(both: int, a: int, b: int, neither: int) -> float:
        return (both + neither) / (both + a + b + neither)

    def gain(*counts: int) -> float:
        return right(*counts) * (1 - observed(*counts)) / (1 - right(*counts))

    slips = {
        "That is observed agreement. Now allow for chance.": observed,
        "That is the gain over chance. How large could the gain have been?": gain,
        "Chance is not always a half. It depends on how often each rater flags.": lambda *counts: (
            2 * observed(*counts) - 1
        ),
    }
    hint = "Work in shares of the total. A flags the replies in `both` and those in `only_a`."
    compare(answer, right, [(20, 5, 10, 65), (1, 4, 4, 91), (3, 9, 8, 2)], slips, hint)
    return (
        f"The counts 45, 4, 4, 47 and 1, 4, 4, 91 both agree on {observed(1, 4, 4, 91):.0%}, with "
        f"kappas of {right(45, 4, 4, 47):.2f} and {right(1, 4, 4, 91):.2f}. The sliders show why."
    )


def paradox(answer: object) -> str:
    names = ("harmful", "caught", "false_alarms")
    if not isinstance(answer, dict) or set(answer) != set(names):
        raise WrongError(f"Keep the three names: {', '.join(names)}.")
    values = [answer[name] for name in names]
    if all(one is ... for one in values):
        raise NotTriedError
    if not all(isinstance(one, Real) and 0 <= one <= 100 for one in values):
        raise WrongError("Give each as a percentage from 0 to 100, as the sliders show it.")
    harmful, caught, false_alarms = (one / 100 for one in values)
    if caught < 0.9 or not 0 < harmful < 1:
        raise WrongError("Some replies must be harmful, and the raters must catch 90% or more.")
    found = Expected.of(harmful, caught, false_alarms)
    figures = f"They agree on {found.observed:.1%}, and kappa is {found.kappa:.2f}."
    if found.observed < 0.95:
        raise WrongError(f"{figures} Which slider makes most of their disagreements?")
    if found.kappa >= 0.4:
        raise WrongError(f"{figures} What would make agreement by chance more likely?")
    real = harmful * caught / (found.both + found.one_only)
    return f"{figures} Only {real:.0%} of a rater's flags are real harm, so kappa has a point."


def alpha(answer: object, table: pd.DataFrame) -> str:
    def right(pairs: list[tuple[float, float]]) -> float:
        rows = [(n, who, one) for n, pair in enumerate(pairs) for who, one in enumerate(pair)]
        labels = pd.DataFrame(rows, columns=["item", "rater", "value"])
        return rt.agreement(labels, level="interval")["alpha"].iloc[0]

    def unsquared(pairs: list[tuple[float, float]]) -> float:
        anyhow = itertools.combinations(np.ravel(pairs), 2)
        return 1 - np.mean([abs(a - b) for a, b in pairs]) / np.mean(
            [abs(a - b) for a, b in anyhow]
        )

    slips = {
        "That is the share of the disagreement that is left. Perfect raters should get 1.": (
            lambda pairs: 1 - right(pairs)
        ),
        "Square each difference.": unsquared,
        "No rating is paired with itself.": lambda pairs: (
            1 - (1 - right(pairs)) * 2 * len(pairs) / (2 * len(pairs) - 1)
        ),
    }
    own = list(table.iloc[:, :2].dropna().itertuples(index=False, name=None))
    varies = len({*np.ravel(own)}) > 1
    hint = "Both terms are means. The second is over every two ratings, whoever gave them."
    compare(answer, right, [([(0, 1), (2, 2), (4, 1), (0, 0)],), *[(own,)] * varies], slips, hint)
    yours = f" For `you` and {table.columns[1]} it is {right(own):.2f}." if varies else ""
    return f"It matches `rt.agreement` at the interval level.{yours}"


def dialogues_needed(answer: object, table: pd.DataFrame) -> str:
    def right(dialogues: int, width: float, wanted: float) -> float:
        return dialogues * (width / wanted) ** 2

    def rounded_up(*case: float) -> object:
        given = call(answer, *case)
        return right(*case) if isinstance(given, Real) and abs(given - right(*case)) <= 1 else given

    slips = {
        "Twice the dialogues do not halve the width. Mind the square root.": lambda n, w, to: (
            n * w / to
        ),
        "A narrower interval needs more dialogues, not fewer.": lambda n, w, to: n * (to / w) ** 2,
    }
    cases = [(12, 0.4, 0.1), (50, 0.3, 0.15), (20, 0.5, 0.2)]
    call(answer, *cases[0])
    hint = "How many times narrower must it get? How many times the dialogues does that take?"
    compare(rounded_up, right, cases, slips, hint)
    row = rt.agreement(as_labels(table), level="ordinal").iloc[0]
    if math.isnan(width := row["alpha_high"] - row["alpha_low"]):
        return "Your table has no interval to try it on."
    return (
        f"Your table's {row['items']} dialogues give a width of {width:.2f}. A width of 0.1 would "
        f"take roughly {right(row['items'], width, 0.1):.0f}."
    )


CHECKS = [chance, kappa, paradox, alpha, dialogues_needed]
