"""`rt.agreement` with its interval, against a pivot and `krippendorff.alpha` without one."""

import math
import statistics
from collections.abc import Iterator

import krippendorff
import pandas as pd

import rt_widgets as rt
from benchmarks.common import milliseconds, ratings
from benchmarks.table import Result

TARGETS, REPEATS = {3: 1.0, 300: 0.2}, 15


def ours(table: pd.DataFrame) -> float:
    return rt.agreement(table, level="ordinal")["alpha"][0]


def pivot(table: pd.DataFrame) -> float:
    wide = table.pivot(index=["item", "part"], columns="rater", values="value")
    return krippendorff.alpha(wide.to_numpy(float).T, level_of_measurement="ordinal")


def run() -> Iterator[Result]:
    for raters, target in TARGETS.items():
        table = ratings(raters)
        assert math.isclose(ours(table), pivot(table))
        turns = [[milliseconds(way, table) for way in (ours, pivot)] for _ in range(REPEATS)]
        mine, theirs = map(statistics.median, zip(*turns, strict=True))
        work = f"Agreement on {len(table):,} labels by {raters} raters"
        yield Result(work, mine, "a pivot", theirs, target)
