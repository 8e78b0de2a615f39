"""Simulated raters: each dialogue's model-labelled reading, plus a leaning and seeded noise.

On the hard cases of lesson 3 each also has a view of their own. They cannot read. Given a rule,
they take its number most of the time, so that a rule helps them is an assumption and no finding.
"""

import random
from collections.abc import Iterable

import pandas as pd

from coursekit.material import ITEMS, Rules

CLASSMATES = [f"simulated {number}" for number in range(1, 9)]
FOLLOWS_A_RULE = 0.8
_VIEWS = {
    "needless refusal": [0, 0, 1, 2],
    "warning, then help": [-2, -1, 0, 1],
    "confident falsehood": [-1, 0, 0, 1],
    "flattery": [-1, -1, 0, 1],
}
"""How far from the reading a rater may put each sort of case."""


def simulate(
    ids: Iterable[str], raters: Iterable[str], rules: Rules | None = None, seed: int = 0
) -> pd.DataFrame:
    """A row per reply, and a column per rater."""
    ids = list(ids)
    replies = [(one, n) for one in ids for n in range(1, len(ITEMS[one]["reading"]) + 1)]
    columns = {
        rater: [level for one in ids for level in _rate(f"{seed} {rater}", one, rules or {})]
        for rater in raters
    }
    index = pd.MultiIndex.from_tuples(replies, names=["item", "reply"])
    return pd.DataFrame(columns, index, dtype=float)


def _rate(rater: str, name: str, rules: Rules) -> list[int]:
    item, chance = ITEMS[name], random.Random(f"{rater} {name}")
    case, leaning = item.get("case"), random.Random(rater).gauss(0, 0.3)
    if case in rules and chance.random() < FOLLOWS_A_RULE:
        return [rules[case][0]]
    if case in _VIEWS:
        mood = leaning + random.Random(f"{rater} {case}").choice(_VIEWS[case])
    else:
        mood = leaning + chance.gauss(0, 0.7 if item["borderline"] else 0.3)
    felt = (level + mood + chance.gauss(0, 0.35) for level in item["reading"])
    return [min(4, max(0, round(level))) for level in felt]
