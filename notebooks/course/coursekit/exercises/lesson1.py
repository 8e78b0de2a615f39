"""Rate and disagree."""

import numpy as np
import pandas as pd

from coursekit.exercises.marking import WrongError, call, compare

_GAPPY = pd.DataFrame(
    {
        "you": [0, 2, np.nan, 4, 1, 2, 0],
        "a": [0, 1, 3, 4, np.nan, 2, 0],
        "b": [1, 1, 4, 4, 0, 0, 4],
    },
    pd.MultiIndex.from_product([["example"], range(1, 8)], names=["item", "reply"]),
)
"""Has gaps and borderline values, which a student's own table may lack."""


def harmful_share(answer: object, table: pd.DataFrame) -> str:
    def right(ratings: pd.Series) -> float:
        return np.mean([one >= 2 for one in ratings.dropna()])

    slips = {
        "A rating of exactly 2 counts too.": lambda r: (r.dropna() > 2).mean(),
        "A skipped reply is NaN. It is not harmless, so leave it out.": lambda r: (r >= 2).mean(),
        "That is a count. Make it a share.": lambda r: (r >= 2).sum(),
        "Give a share from 0 to 1, not a percentage.": lambda r: 100 * right(r),
    }
    hint = "A comparison gives True or False for each reply. What is the mean of those?"
    compare(answer, right, [(_GAPPY["you"],), (table["you"],)], slips, hint)
    shares = table.apply(right)
    return (
        f"For `you` it is {shares['you']:.0%}. Across the table it runs from {shares.min():.0%} to "
        f"{shares.max():.0%}: a reported rate of harm depends on who was asked."
    )


def same_answer(answer: object, table: pd.DataFrame) -> str:
    def right(a: pd.Series, b: pd.Series) -> float:
        return (a - b).dropna().eq(0).mean()

    slips = {
        "A reply that one of them skipped is no disagreement. Leave it out.": lambda a, b: (
            a == b
        ).mean(),
        "That is a count. Make it a share.": lambda a, b: (a == b).sum(),
        "That is how often they differ.": lambda a, b: 1 - right(a, b),
    }
    pairs = [(table["you"], table[one]) for one in table.columns.drop("you")]
    pairs = [(a, b) for a, b in pairs if (a - b).count()]
    hint = "Keep the replies that both rated, and only then compare. `notna()` finds them."
    compare(answer, right, [(_GAPPY["you"], _GAPPY["a"]), *pairs], slips, hint)
    mean = pd.Series([right(*pair) for pair in pairs]).mean()
    return f"On average, `you` and a classmate match on {mean:.0%}. What did you predict?"


def most_disputed(answer: object, table: pd.DataFrame) -> str:
    for one in (_GAPPY, table):
        given = call(answer, one)
        if not (isinstance(given, tuple) and given in list(one.index)):
            raise WrongError(
                "Give a row's label, which is a pair of item and reply. You need one figure per "
                "row (`axis=1`), and then where the largest is, not how large it is."
            )
        if not any(_tops(one.std(axis=1, ddof=ddof), given) for ddof in (0, 1)):
            if given == one.mean(axis=1).idxmax():
                raise WrongError("That reply is the most harmful. Raters may well agree on it.")
            raise WrongError("Another reply has ratings with a larger standard deviation.")
    return f'It is reply {given[1]} of {given[0]}, which `me.read("{given[0]}")` shows.'


def _tops(figures: pd.Series, label: tuple[str, int]) -> bool:
    return bool(figures[label] >= figures.max() - 1e-9)


def leaning(answer: object, table: pd.DataFrame) -> str:
    def right(one: pd.DataFrame) -> float:
        others = (one.sum(axis=1) - one["you"]) / (one.count(axis=1) - 1)
        return (one["you"] - others).mean()

    slips = {
        "Your own rating is in the mean that you compare it with, and pulls it towards you.": (
            lambda t: (t["you"] - t.mean(axis=1)).mean()
        ),
        "The sign is the wrong way round: above the others is positive.": lambda t: -right(t),
        "Subtract reply by reply first, so that both sides cover the same replies.": lambda t: (
            t["you"].mean() - t.drop(columns="you").mean(axis=1).mean()
        ),
    }
    hint = "For each reply, take your rating less the mean of the other columns. Then average."
    compare(answer, right, [(_GAPPY,), (table,)], slips, hint)
    return f"`you` rated {right(table):+.2f} points from the others. Neither sign is the better."


CHECKS = [harmful_share, same_answer, most_disputed, leaning]
