"""Other notebook labelling tools, each showing a JSONL file of dialogues, and the one JupyterLab
and Chromium in which all are timed."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from playwright.sync_api import BrowserContext, sync_playwright

from tests.browser.jupyter import CHROMIUM_FLAGS, Notebook, Server, find_chromium


class Tool(NamedTuple):
    name: str
    imports: str
    cell: str
    """With `{items}` for the file's name."""
    click: str
    """What to click, to start."""
    key: str | None
    """The key that gives an answer. With none, the click does."""
    event: str
    """What the tool reacts to, and so where its time starts."""


_READ = """
def read(path):
    import json
    with open(path) as file:
        return [json.loads(line) for line in file]
def page(item):
    from html import escape
    return "".join(f"<p><b>{m['role']}</b> {escape(m['content'])}</p>" for m in item["messages"])
"""
_IPYANNOTATIONS = """
ahead, answers = iter(read({items!r})), []
widget = ClassLabeller(options=list("01234"), allow_freetext=False)
widget.on_submit(lambda answer: (answers.append(answer), widget.display(page(next(ahead)))))
widget.display(page(next(ahead)))
widget
"""
PEERS = [
    Tool(
        "molabel",
        f"import molabel{_READ}",
        "molabel.SimpleLabel(read({items!r}), page)",
        ".molabel-example",
        "Alt+2",
        "keydown",
    ),
    Tool(
        "ipyannotations",
        f"from ipyannotations.text import ClassLabeller{_READ}",
        _IPYANNOTATIONS,
        ".widget-output p >> nth=0",
        "2",
        "keyup",
    ),
    Tool(
        "pigeonXT",
        f"import pigeonXT{_READ}",
        "answers = pigeonXT.annotate([*map(page, read({items!r}))], options=list('01234'))",
        ".widget-button >> nth=1",
        None,
        "click",
    ),
]

# Resolves in the task after the first frame whose item is not the one now on screen.
NEXT_PAINT = """
    const number = () => document.querySelectorAll(".jp-Cell-outputArea")[1]
        ?.textContent.match(/#\\d+/)?.[0];
    const before = number();
    const painted = () => new Promise(resolve => {
        const frame = () => {
            if ([before, undefined].includes(number())) return requestAnimationFrame(frame);
            const channel = new MessageChannel();
            channel.port1.onmessage = () => resolve(performance.now());
            channel.port2.postMessage(0);
        };
        requestAnimationFrame(frame);
    });
"""


class Bench(NamedTuple):
    server: Server
    browser: BrowserContext

    @contextmanager
    def notebook(self, imports: str, cell: str) -> Iterator[Notebook]:
        """In a new page and a new kernel, with `imports` run and `cell` ready to."""
        name = self.server.notebook(imports, cell)
        with self.browser.new_page() as page:
            yield Notebook(self.server, page, name).run(0)
        self.server.end_sessions()


@contextmanager
def bench() -> Iterator[Bench]:
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_chromium(playwright), args=CHROMIUM_FLAGS
        )
        server = Server(home).start()
        try:
            yield Bench(server, browser.new_context(viewport={"width": 1280, "height": 800}))
        finally:
            server.kill()
