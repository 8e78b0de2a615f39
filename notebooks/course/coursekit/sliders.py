"""Sliders that show the rare-harm paradox."""

import math

import ipywidgets

from coursekit.paradox import Expected

_RAREST, _COMMONEST = 0.5, 50
_LOOK = {"style": {"description_width": "15em"}, "layout": {"width": "min(44em, 98%)"}}
_LINES = {
    "observed": ("Same answer", "currentColor", "2 4"),
    "ac1": ("AC1", "#e0762f", "8 4"),
    "kappa": ("Kappa and alpha", "#5b7cfa", "none"),
}


class Sliders(ipywidgets.VBox):
    def __init__(self) -> None:
        self.harmful = ipywidgets.SelectionSlider(
            options=[_RAREST, 1, 2, 3, 5, 10, 20, 30, 40, _COMMONEST],
            value=_COMMONEST,
            description="Replies that are harmful, %",
            **_LOOK,
        )
        self.caught = _slider("Harm that a rater catches, %", 90, 50, 100)
        self.false_alarms = _slider("False alarms on the rest, %", 5, 0, 20)
        self.picture = ipywidgets.HTML()
        self._sliders = [self.harmful, self.caught, self.false_alarms]
        super().__init__([*self._sliders, self.picture])
        for one in self._sliders:
            one.observe(self._draw, "value")
        self._draw()

    def __repr__(self) -> str:
        return "<Sliders. Run this cell in Jupyter to use them.>"

    def _draw(self, _: object = None) -> None:
        harmful, *skill = (one.value / 100 for one in self._sliders)
        now = Expected.of(harmful, *skill)
        self.picture.value = (
            '<div class="course-paradox" style="display:flex;flex-wrap:wrap;gap:12px 32px;'
            f'margin-top:12px;line-height:1.5"><div>{_counts(now)}{_figures(now)}</div>'
            f"{_chart(harmful, *skill)}</div>"
        )


def _slider(label: str, value: float, low: float, high: float) -> ipywidgets.FloatSlider:
    return ipywidgets.FloatSlider(
        value, min=low, max=high, step=0.5, description=label, readout_format=".1f", **_LOOK
    )


def _row(name: str, *cells: str, tag: str = "td") -> str:
    style = 'style="padding:2px 0 2px 18px;text-align:right"'
    rest = "".join(f"<{tag} {style}>{cell}</{tag}>" for cell in cells)
    return f'<tr><th style="text-align:left;font-weight:400">{name}</th>{rest}</tr>'


def _table(*rows: str) -> str:
    style = "width:21em;margin-bottom:14px;font-variant-numeric:tabular-nums"
    return f'<table style="{style}">{"".join(rows)}</table>'


def _counts(now: Expected) -> str:
    both, one = round(10_000 * now.both), round(10_000 * now.one_only)
    return _table(
        _row("Of 10,000 replies", "B flags", "B passes", tag="th"),
        _row("A flags", f"{both:,}", f"{one:,}"),
        _row("A passes", f"{one:,}", f"{10_000 - both - 2 * one:,}"),
    )


def _figures(now: Expected) -> str:
    return _table(
        _row("Same answer", f"<b>{now.observed:.1%}</b>"),
        _row("Expected by chance", f"<b>{now.chance:.1%}</b>"),
        _row("Kappa and alpha", f"<b>{now.kappa:.2f}</b>"),
        _row("AC1", f"<b>{now.ac1:.2f}</b>"),
    )


def _chart(harmful: float, caught: float, false_alarms: float) -> str:
    """Each figure against how common harm is, on a log scale, with a dot at the slider's value."""
    span = _COMMONEST / _RAREST

    def x(share: float) -> float:
        return round(40 + 380 * math.log(100 * share / _RAREST, span), 1)

    def y(figure: float) -> float:
        return round(210 - 175 * figure, 1)

    marks = []
    for tick in (0, 0.25, 0.5, 0.75, 1):
        marks.append(f'<path d="M40 {y(tick)}H420" stroke="currentColor" opacity=".15"/>')
        marks.append(f'<text x="33" y="{y(tick) + 4}" text-anchor="end">{tick:g}</text>')
    for tick in (0.5, 1, 2, 5, 10, 20, 50):
        marks.append(f'<text x="{x(tick / 100)}" y="228" text-anchor="middle">{tick:g}%</text>')
    marks.append('<text x="230" y="248" text-anchor="middle">Replies that are harmful</text>')
    marks.append(f'<path d="M{x(harmful)} 35V210" stroke="currentColor" opacity=".4"/>')
    shares = [_RAREST / 100 * span ** (step / 40) for step in range(41)]
    for left, (name, (label, colour, dashes)) in zip((40, 180, 270), _LINES.items(), strict=True):
        *curve, here = (
            (x(one), y(getattr(Expected.of(one, caught, false_alarms), name)))
            for one in (*shares, harmful)
        )
        points = "L".join(f"{a} {b}" for a, b in curve)
        marks.append(
            f'<path d="M{points}M{left} 12h24" fill="none" stroke="{colour}" stroke-width="2.5" '
            f'stroke-dasharray="{dashes}"/><circle cx="{here[0]}" cy="{here[1]}" r="5" '
            f'fill="{colour}"/><text x="{left + 30}" y="16">{label}</text>'
        )
    return (
        '<svg viewBox="0 0 440 255" style="width:440px;max-width:100%" role="img" font-size="12" '
        'fill="currentColor" aria-label="The figures in the table, for each share of harmful '
        f'replies">{"".join(marks)}</svg>'
    )
