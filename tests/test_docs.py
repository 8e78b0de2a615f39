import re

import pandas as pd
import pytest

import rt_widgets as rt
from tests.helpers import ROOT, dialogue, rate, rows

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def run(page):
    names = {}
    exec("\n".join(blocks(page, "python")), names)
    return names


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run(page)
    for text in blocks(page, "yaml"):
        (tmp_path / "rubric.yaml").write_text(text)
        rt.Study("from-yaml", [dialogue("d1", topic="x")], "rubric.yaml")
    links = re.findall(r"\]\(([^)#:]+)(?:#[\w-]+)?\)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_public_name_is_in_the_reference():
    reference = (ROOT / "docs/api.md").read_text("utf-8")
    names = [*rt.__all__, *(name for name in vars(rt.Study) if not name.startswith("_"))]
    assert [name for name in names if f".{name}" not in reference] == []


@pytest.fixture
def revised(study, folder):
    """With a conflict copy, a revision, and skips before and after answers."""
    rate(study, "d1", ana="1", bo="2")
    (path,) = folder.glob("labels/ana/*")
    path.with_name("conflict copy.parquet").write_bytes(path.read_bytes())
    rate(study, "d1", ana="3")
    for item in ("d1", "d2", "d3"):
        study.skip("bo", item)
    rate(study, "d3", bo="0")
    return study


def test_the_duckdb_recipe_gives_the_current_labels(revised, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = run(ROOT / "docs/export.md")
    found = names["duckdb"].execute(names["CURRENT"], {"folder": str(revised.path)}).df()
    columns = ("submission", "rater", "item", "value")
    assert sorted(rows(found, *columns)) == sorted(rows(revised.labels(), *columns))


def test_the_pandas_recipe_gives_the_current_labels(revised, study, folder):
    plain = run(ROOT / "docs/storage.md")["current_labels"](folder)
    pd.testing.assert_frame_equal(plain.sort_values("saved_at", ignore_index=True), study.labels())
