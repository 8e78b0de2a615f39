from playwright.sync_api import expect

from tests.browser.jupyter import Notebook
from tests.teaching import COURSE


def test_making_harm_rare_lowers_kappa_and_not_agreement(server, new_page):
    cell = f"import sys; sys.path.append({str(COURSE)!r})\nimport coursekit; coursekit.Sliders()"
    page = Notebook(server, new_page(), server.notebook(cell)).run().page
    figures = page.locator(".course-paradox table").last
    expect(figures).to_contain_text("Same answer86.2%Expected by chance50.1%Kappa and alpha0.72")
    page.get_by_role("slider").first.focus()
    for _ in range(8):
        page.keyboard.press("ArrowLeft")
    expect(figures).to_contain_text("Same answer90.4%Expected by chance89.0%Kappa and alpha0.13")
