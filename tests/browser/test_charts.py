"""A chart is laid out in Python, and drawn in whatever font the browser has."""

import rt_widgets as rt
from tests.helpers import long_table

CUT_OFF = """() => {
    const frame = document.querySelector("svg").getBoundingClientRect();
    const outside = ({left, right}) => left < frame.left || right > frame.right;
    const texts = [...document.querySelectorAll("text")];
    return texts.filter(one => outside(one.getBoundingClientRect())).map(one => one.textContent);
}"""


def test_no_text_is_cut_off_in_a_wide_font(chromium):
    table = long_table(**{"a rater whose name is far too long to be shown": "1 2 0", "b": "1 2 1"})
    page = chromium.new_page()
    for chart in (rt.plot.agreement(table, by="pair"), rt.plot.rater_pairs(table)):
        svg = chart._repr_mimebundle_()["image/svg+xml"]
        page.set_content(f'<style>text {{ font-family: "DejaVu Sans", Verdana }}</style>{svg}')
        assert page.locator("text").count()
        assert page.evaluate(CUT_OFF) == []
    page.close()
