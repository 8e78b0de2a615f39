"""Key press to next item painted, in one JupyterLab and one Chromium, beside molabel."""

import json
import random
import statistics
import tempfile

from playwright.sync_api import Browser, sync_playwright

import rt_widgets as rt
from benchmarks.common import dialogues, verdict
from tests.browser.jupyter import CHROMIUM_FLAGS, Notebook, Server, find_chromium, pass_warnings

SIZES, ROUNDS, PRESSES, WARM_UP = (2312, 39_000), 3, 40, 5

OURS = """
import rt_widgets as rt
rt.Study("study-{size}", "{size}.jsonl", "harm").annotate("ana")
"""
MOLABEL = """
import html, json, molabel
def render(item):
    lines = [f"<b>{{m['role']}}</b> {{html.escape(m['content'])}}" for m in item["messages"]]
    return "".join(f"<p>{{line}}</p>" for line in lines)
molabel.SimpleLabel([json.loads(line) for line in open("{size}.jsonl")], render)
"""

# From the key's own timestamp to the task after the first frame that holds new text.
STOPWATCH = """([key, selector]) => {
    const text = () => document.querySelector(selector)?.textContent.match(/#\\d+/)?.[0];
    const before = text();
    window.timing = new Promise(resolve => {
        const listener = event => {
            if (event.key !== key) return;
            removeEventListener("keydown", listener, true);
            const since = () => performance.now() - event.timeStamp;
            const status = document.querySelector(".rt-status");
            const confirmed = status && new Promise(done => new MutationObserver((_, watch) => {
                if (status.textContent === "✓ saved") { watch.disconnect(); done(since()); }
            }).observe(status, {subtree: true, characterData: true, childList: true}));
            const frame = () => {
                if (text() === before) return requestAnimationFrame(frame);
                const channel = new MessageChannel();
                channel.port1.onmessage = async () => resolve([since(), await confirmed]);
                channel.port2.postMessage(0);
            };
            requestAnimationFrame(frame);
        };
        addEventListener("keydown", listener, true);
    });
}"""


def measure(browser: Browser, server: Server, size: int, ours: bool) -> list[list[float]]:
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    pass_warnings(page)
    code = (OURS if ours else MOLABEL).format(size=size)
    notebook = Notebook(server, page, server.notebook(code)).run()
    if ours:
        widget = notebook.widget().focus()
    else:
        page.locator(".molabel-example").click(timeout=180_000)
        page.locator(".molabel-container").focus()
    chance, times = random.Random(0), []
    for _ in range(WARM_UP + PRESSES):
        if ours:
            widget.press("1 " * widget.find("[data-part^=turn]").count())
        page.evaluate(STOPWATCH, ["Enter", ".rt-scroll"] if ours else ["2", ".molabel-example"])
        page.wait_for_timeout(chance.uniform(200, 250))  # Off the beat of the frames.
        page.keyboard.press("Enter" if ours else "Alt+2")
        times.append(page.evaluate("() => window.timing"))
    page.close()
    server.end_sessions()
    return times[WARM_UP:]


def summary(times: list[float]) -> str:
    return f"{statistics.median(times):.1f} ms (p95 {statistics.quantiles(times, n=20)[-1]:.1f})"


def compare(browser: Browser, server: Server, size: int) -> bool:
    lines = "".join(json.dumps(item) + "\n" for item in dialogues(size))
    (server.root / f"{size}.jsonl").write_text(lines)
    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours += measure(browser, server, size, ours=True)
        theirs += [painted for painted, _ in measure(browser, server, size, ours=False)]
    assert rt.Study(server.root / f"study-{size}").progress()["done"][0] == ROUNDS * (
        WARM_UP + PRESSES
    )
    painted, confirmed = map(list, zip(*ours, strict=True))
    print(f"Key press at {size:,} items, median of {len(painted)}:")
    print(f"  rt_widgets painted {summary(painted)}, confirmed on disk {summary(confirmed)}")
    print(f"  molabel painted {summary(theirs)}")
    return verdict("ratio", statistics.median(painted) / statistics.median(theirs), 0.5)


def run() -> bool:
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_chromium(playwright), args=CHROMIUM_FLAGS
        )
        server = Server(home).start()
        try:
            met = [compare(browser, server, size) for size in SIZES]
        finally:
            server.kill()
    return all(met)
