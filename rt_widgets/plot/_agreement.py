"""Agreement per question, and how each rater uses the scale."""

from collections.abc import Iterable, Sequence
from typing import Any

import altair as alt
import pandas as pd

from rt_widgets.analysis.agreement import agreement as measure
from rt_widgets.analysis.ratings import Ratings, people
from rt_widgets.analysis.tables import Data
from rt_widgets.plot._canvas import BLUE, GREY, ORANGE, WIDTH, Figure, figure, rows_axis

_MEASURES = {"alpha": "Krippendorff’s alpha", "ac1": "Gwet’s AC1", "observed": "Observed agreement"}


def agreement(data: Data, **options: Any) -> Figure:
    """Alpha with its 95% interval, beside AC1 and observed agreement.

    `data` and `options` are as for `rt.agreement`, whose result may also be passed as `data`.
    """
    measured = isinstance(data, pd.DataFrame) and "alpha" in data.columns
    table: pd.DataFrame = data if measured else measure(data, **options)
    idle = table["tag"].notna() & table["alpha"].isna()
    remarks = ["Bars are 95% intervals, with the item as the cluster."]
    if idle.any():
        remarks.append(f"Not drawn: {idle.sum()} tag rows in which nothing varies or overlaps.")
    panel = agreement_panel(table[~idle])
    return figure([panel], "Agreement", *remarks, simulated=table["simulated"].any())


def agreement_panel(table: pd.DataFrame) -> alt.LayerChart:
    keys = table.loc[:, "question":"level"].iloc[:, :-1]
    drawn = table[["alpha_low", "alpha_high", *_MEASURES]].assign(
        label=[_label(*row) for row in keys.itertuples(index=False)],
        summary=[_summary(row) for row in table.itertuples()],
    )
    lowest = min(0.0, drawn[["alpha_low", "alpha", "ac1"]].fillna(0).to_numpy().min(initial=0))
    scale = alt.Scale(domain=[lowest, 1])
    base = alt.Chart(drawn.rename(columns=_MEASURES)).encode(y=rows_axis())
    text = base.mark_text(align="left", dx=14, color=GREY).encode(
        x=alt.value(WIDTH), text="summary:N"
    )
    bars = base.mark_rule(color=BLUE, strokeWidth=2).encode(
        x=alt.X("alpha_low:Q", scale=scale, title=None), x2="alpha_high:Q"
    )
    names = list(_MEASURES.values())
    points = (
        base.transform_fold([*reversed(names)], ["measure", "figure"])
        .mark_point(size=70, filled=True, opacity=1)
        .encode(
            x=alt.X("figure:Q", scale=scale, title=None),
            color=alt.Color("measure:N", scale=alt.Scale(domain=names, range=[BLUE, ORANGE, GREY])),
            shape=alt.Shape(
                "measure:N", scale=alt.Scale(domain=names, range=["circle", "triangle", "cross"])
            ),
        )
    )
    return alt.LayerChart(layer=[text, bars, points], width=WIDTH, height=alt.Step(26))


def _label(question: str, tag: object, *group: object) -> str:
    words = [
        question,
        *([] if pd.isna(tag) else [tag]),
        *("(none)" if pd.isna(g) else g for g in group),
    ]
    return " · ".join(map(str, words))


def _summary(row: Any) -> str:
    if pd.isna(row.alpha):
        return str(row.note).split(". ")[0].removesuffix(".")
    return f"alpha {row.alpha:.2f}, {row.level}, {row.items:,} items" + (
        ", no interval" if pd.isna(row.alpha_low) else ""
    )


def ratings(
    data: Data,
    question: str | None = None,
    *,
    order: Sequence[object] | None = None,
    raters: Iterable[str] | None = None,
) -> Figure:
    """The share of each answer, per rater. Tags are drawn only when named as `question`."""
    found = people(data, question, order=order, raters=raters)
    if question is None:
        found = [one for one in found if not one.tag] or found
    names = dict.fromkeys(one.question for one in found)
    panels = [_shares_panel(name, [one for one in found if one.question == name]) for name in names]
    return figure(
        panels,
        "Answers by rater",
        "Each rater's own items, which need not be the same ones.",
        simulated=any(one.simulated for one in found),
    )


def _shares_panel(question: str, found: list[Ratings]) -> alt.LayerChart:
    cells = []
    for one in found:
        counts = one.rows.groupby(["rater", "value"], observed=False).size().unstack(fill_value=0)
        for rater, row in counts[counts.sum(axis=1) > 0].iterrows():
            for value, count in ({one.tag: row["present"]} if one.tag else row).items():
                label = one.label(value)
                cells.append((f"{rater} (n={row.sum():,})", label, count / row.sum()))
    table = pd.DataFrame(cells, columns=["rater", "label", "share"])
    base = alt.Chart(table).encode(
        x=alt.X(
            "rater:N",
            title=None,
            axis=alt.Axis(orient="top", labelAngle=0, ticks=False, domain=False, labelLimit=124),
        ),
        y=rows_axis(),
    )
    tiles = base.mark_rect(stroke="white", strokeWidth=2).encode(
        color=alt.Color(
            "share:Q",
            scale=alt.Scale(domain=[0, 1], range=["#f5f7fd", "#2440b8"], interpolate="rgb"),
            legend=None,
        )
    )
    text = base.mark_text().encode(
        text=alt.Text("share:Q", format=".0%"),
        color=alt.condition("datum.share > 0.6", alt.value("white"), alt.value("black")),
    )
    title = alt.Title(
        question if cells else f"{question}: no answers yet",
        anchor="start",
        frame="group",
        fontSize=12,
    )
    return alt.LayerChart(
        layer=[tiles, text], title=title, width=alt.Step(128), height=alt.Step(24)
    )
