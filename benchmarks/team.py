"""The explorer on 351,000 labels, in the browser, beside `labels()` plus `agreement`."""

import statistics
from collections.abc import Iterator

from benchmarks.common import rated_study, write_dialogues
from benchmarks.peers import Bench, bench
from benchmarks.table import Result
from tests.browser.jupyter import pass_warnings

SIZE, ROUNDS, TABS = 39_000, 5, ("Agreement", "Raters", "Confusion", "Turns", "Groups")

# The chart libraries load once per kernel, here on a small study.
_OPEN = """
import time, rt_widgets as rt
rt.plot.agreement(rt.example("harm_study"))._repr_mimebundle_()
study = rt.Study("study")
"""
_BASELINE = """
start = time.perf_counter()
study.labels(), rt.agreement(study)
print(1000 * (time.perf_counter() - start))
"""
_WHEN = """
    const start = performance.now();
    const when = holds => new Promise(resolve => {
        const frame = () => holds()
            ? setTimeout(() => resolve(performance.now() - start))
            : requestAnimationFrame(frame);
        requestAnimationFrame(frame);
    });
    const find = selector => document.querySelector(selector);
"""
_OPENING = f"""() => {{
    {_WHEN}
    jupyterapp.shell.currentWidget.content.activeCellIndex = 1;
    jupyterapp.commands.execute("notebook:run-cell");
    return when(() => find(".rt-chart svg") && find(".rt-items button"));
}}"""
_CLICK = f"""mark => {{
    {_WHEN}
    mark.dispatchEvent(new MouseEvent("click"));
    return when(() => !find(".rt-status").textContent);
}}"""


def baseline(place: Bench) -> float:
    with place.notebook(_OPEN, _BASELINE) as notebook:
        return float(notebook.run(1).page.locator(".jp-OutputArea-output").last.inner_text())


def explore(place: Bench) -> list[float]:
    """The time to open, and then of a click on each chart's first mark."""
    with place.notebook(_OPEN, "study.explore()") as notebook:
        page = notebook.page
        times = [page.evaluate(_OPENING)]
        for tab in TABS:
            page.locator(".rt-tabs").get_by_role("button", name=tab).click()
            page.locator(".rt-tabs").get_by_role("button", name=tab, pressed=True).wait_for()
            page.wait_for_timeout(300)
            mark = page.locator(".rt-chart [role=button]").first
            times.append(mark.evaluate(_CLICK))
            assert page.locator(".rt-items b").inner_text() == mark.get_attribute("aria-label")
    return times


def run() -> Iterator[Result]:
    with bench() as place:
        pass_warnings(place.browser)
        root = place.server.root
        rated_study(root / "study", write_dialogues(root / "items.jsonl", SIZE), SIZE)
        rounds = [[baseline(place), *explore(place)] for _ in range(ROUNDS)]
    theirs, opening, *clicks = map(statistics.median, zip(*rounds, strict=True))
    against = "`labels()` plus `agreement`"
    yield Result(f"Open the explorer on {9 * SIZE:,} labels", opening, against, theirs, 2)
    work = "Click a mark, to its items listed, in the slowest chart"
    yield Result(work, max(clicks), against, theirs, 0.1)
