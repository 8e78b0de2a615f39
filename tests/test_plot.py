import json
from xml.etree import ElementTree

import altair as alt
import pytest

import rt_widgets as rt
from tests.helpers import long_table


def drawn_text(chart):
    svg = ElementTree.fromstring(chart._repr_mimebundle_()["image/svg+xml"])
    assert not [node for node in svg.iter() if node.tag.endswith(("script", "image"))]
    return [text for text in svg.itertext() if text.strip()]


@pytest.mark.parametrize("name", ["harm_study", "pairwise_study"])
@pytest.mark.parametrize("plot", ["agreement", "ratings"])
def test_charts_draw_offline_say_simulated_and_hold_no_dialogue(tmp_path, name, plot):
    study = rt.example(name, tmp_path)
    chart = getattr(rt.plot, plot)(study)
    assert "Simulated raters, not people." in drawn_text(chart.configure(background="ivory"))
    spec = json.dumps(chart.to_dict(), ensure_ascii=False)
    assert not [m for m in study.items()["messages"].sum() if m["content"][:30] in spec]
    assert "(Simulated)" not in spec
    assert alt.renderers.active == "default"


def test_the_agreement_chart_shows_the_figure_or_why_there_is_none():
    table = long_table(R1="0 1 0 1 -", R2="0 1 1 - -", R3="- 1 0 1 0")
    assert any(text.startswith("alpha 0.6") for text in drawn_text(rt.plot.agreement(table)))
    assert "value · R1 · R2" in drawn_text(rt.plot.agreement(rt.agreement(table, by="pair")))
    assert "Undefined: no item has two ratings" in drawn_text(rt.plot.agreement(long_table(a="1")))


def test_the_ratings_chart_shows_shares_in_order_and_markup_as_text():
    table = long_table(**{"<script>": "low low low high"})
    text = drawn_text(rt.plot.ratings(table, order=["low", "mid", "high"]))
    assert text[:8] == ["75%", "0%", "25%", "value", "<script> (n=4)", "low", "mid", "high"]


def test_an_unlabelled_study_draws(study):
    assert "harm: no answers yet" in drawn_text(rt.plot.ratings(study))
