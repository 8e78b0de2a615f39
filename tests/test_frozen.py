"""Studies that released versions saved. They are never regenerated: the code must open them."""

import json
import shutil

import pandas as pd
import pytest

import rt_widgets as rt
from rt_widgets.store.config import FORMAT
from tests.helpers import DATA, View, rows, snapshot


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_study_of_each_format_opens_whole(version, folder):
    shutil.copytree(DATA / f"format-{version}", folder)
    then = json.loads((DATA / f"format-{version}.json").read_bytes())
    before, study = snapshot(folder), rt.Study(folder)
    assert len(study.labels(history=True)) == len(pd.read_parquet(folder / "labels"))
    tables = {
        "items": study.items(),
        "labels": study.labels(),
        "consensus": rt.consensus(study),
        "outcomes": study.outcomes(),
    }
    for name, table in tables.items():
        found = rows(table, *then[name]["columns"])
        assert [list(row) for row in found] == then[name]["rows"]
    assert {name: study.queue(name) for name in then["queues"]} == then["queues"]
    assert [card["token"] for card in View(study.annotate("cy")).ahead] == then["tokens"]
    assert snapshot(folder) == before
    study.skip("cy", then["queues"]["cy"][0])
    assert study.queue("cy") == then["queues"]["cy"][1:]
