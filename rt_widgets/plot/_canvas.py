"""What all charts share: their look, and a way to show without the internet."""

from typing import Any

import altair as alt

BLUE = "#3e5bdc"
ORANGE = "#c9531c"
GREY = "#6b7280"
WIDTH = 420


class Figure(alt.VConcatChart):
    """An Altair chart. Altair's default renderer needs a CDN, so under it this shows as SVG."""

    def _repr_mimebundle_(self, *args: Any, **kwargs: Any) -> Any:
        if alt.renderers.active != "default":
            return super()._repr_mimebundle_(*args, **kwargs)
        import vl_convert

        with alt.data_transformers.disable_max_rows():
            svg = vl_convert.vegalite_to_svg(self.to_dict())
        return {"image/svg+xml": svg, "text/plain": f"<Chart: {self.title.text}>"}


def figure(panels: list[Any], title: str, *remarks: str, simulated: bool = False) -> Figure:
    subtitle = [*remarks, "Simulated raters, not people."] if simulated else list(remarks)
    chart = Figure(
        vconcat=panels,
        title=alt.Title(title, subtitle=subtitle, anchor="start", subtitleColor=GREY, offset=12),
        padding=14,
        spacing=24,
    )
    styled: Figure = (
        chart.resolve_scale(color="independent", shape="independent")
        .configure_view(stroke=None)
        .configure_axis(
            labelFontSize=12, labelLimit=280, titleFontWeight="normal", gridColor="#eceef2"
        )
        .configure_legend(orient="bottom", labelFontSize=12, title=None)
    )
    return styled


def rows_axis(field: str = "label") -> alt.Y:
    """Rows in the order of the table."""
    return alt.Y(
        f"{field}:N",
        sort=None,
        title=None,
        axis=alt.Axis(ticks=False, domain=False, labelPadding=8),
    )
