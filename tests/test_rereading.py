"""A large file of items is read again only if that could change something."""

import shutil

import pytest

import rt_widgets as rt
from rt_widgets.workflow import sources
from tests.helpers import HARM, SCALE, dialogue, rubric, snapshot, values, write_jsonl

ITEMS = [dialogue("d1", gold={"harm": 2}), dialogue("d2", key="k2", padding="x" * sources.LARGE)]


@pytest.fixture
def file(tmp_path, folder):
    path = write_jsonl(tmp_path / "items.jsonl", ITEMS)
    rt.Study(folder, path, SCALE)
    return path


def test_the_same_cell_does_not_parse_it_again(file, folder, monkeypatch):
    rt.Study(folder).submit("ana", "d2", {"harm": 1})
    before = snapshot(folder)
    monkeypatch.delattr(sources, "read_items")
    assert list(rt.Study(folder, file, SCALE).items()["id"]) == ["d1", "d2"]
    assert snapshot(folder) == before


def test_an_edit_of_the_same_length_is_taken_up_and_so_is_undoing_it(file, folder):
    original = file.read_text()
    for text in ("ask D2", "ask d2"):
        file.write_text(original.replace("ask d2", text))
        assert rt.Study(folder, file).items()["messages"][1][0]["content"] == text


def test_it_is_applied_again_after_other_items(file, folder):
    rt.Study(folder, [dialogue("other") | {"id": "d2"}])
    assert rt.Study(folder, file).items()["messages"][1][0]["content"] == "ask d2"


def test_other_columns_or_another_rubric_read_it_again(file, folder):
    with pytest.raises(rt.StudyError, match="nothing"):
        rt.Study(folder, file, columns={"id": "nothing"})
    shutil.rmtree(folder / "labels")
    with pytest.raises(rt.StudyError, match="gold"):
        rt.Study(folder, file, rubric(HARM | {"options": [0, 1]}))


@pytest.mark.filterwarnings("ignore::rt_widgets.StudyWarning")
@pytest.mark.parametrize("kind", ["items", "labels/*"])
@pytest.mark.parametrize("damaged", [False, True])
def test_it_restores_what_was_lost(file, folder, kind, damaged):
    (path,) = folder.glob(f"{kind}/*.parquet")
    path.write_bytes(bytes(path.stat().st_size)) if damaged else path.unlink()
    study = rt.Study(folder, file)
    assert (len(study.items()), values(study.labels())) == (2, {"d1": "2"})
