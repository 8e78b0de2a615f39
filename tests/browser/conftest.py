import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.jupyter import (
    CHROMIUM_FLAGS,
    NO_CHROMIUM,
    Notebook,
    Server,
    find_chromium,
    pass_warnings,
)

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def chromium():
    with sync_playwright() as playwright:
        path = find_chromium(playwright)
        if not path:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(NO_CHROMIUM)
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="package")
def server(chromium, tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("jupyter")).start()
    yield server
    server.kill()


@pytest.fixture
def new_page(chromium, server):
    """Each page is another person's browser, with its own storage."""
    pages, errors = [], []

    def make(warnings=False, **options):
        page = chromium.new_page(**{"viewport": {"width": 1280, "height": 800}} | options)
        page.on("pageerror", lambda error: errors.append(error.stack or ""))
        page.on("dialog", lambda dialog: dialog.accept())
        if not warnings:
            pass_warnings(page)
        pages.append(page)
        return page

    yield make
    for page in pages:
        page.close()
    server.end_sessions()
    assert [error for error in errors if "blob:" in error] == []  # Widgets load from blob URLs.


@pytest.fixture
def show(server, new_page):
    """Opens a notebook whose cells are `calls` on the study, and runs the first."""

    def open_notebook(study, *calls, host="lab", page=None):
        start = f"import rt_widgets as rt; study = rt.Study({str(study.path)!r})\n"
        name = server.notebook(*(start + call for call in calls or ["study.annotate('ana')"]))
        return Notebook(server, page or new_page(), name, host).run()

    return open_notebook
