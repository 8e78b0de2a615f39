"""Answers, tables of labels and copies to merge are saved or give a StudyError."""

import json
import shutil

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import rt_widgets as rt
from rt_widgets.core.answers import as_given, check_answers
from rt_widgets.core.items import Shape
from rt_widgets.core.rubric import Rubric
from rt_widgets.formats.copies import read_copy, zipped
from rt_widgets.judging.config import AuditPlan
from rt_widgets.judging.samples import samples_of
from rt_widgets.store.files import to_parquet
from rt_widgets.store.wellbeing import add_survey
from tests.faults.mutations import (
    PYTHON,
    TEXTS,
    fuzz,
    garbled,
    may_refuse,
    mutated,
    reopened,
    to_json,
)
from tests.helpers import HARM, PICK, dialogue, pair
from tests.scripted import judge, panel_of

RUBRIC = {
    "questions": [
        HARM,
        {**PICK, "required": False},
        {"name": "tags", "type": "tags", "max": 2, "options": ["a", "b"], "required": False},
        {"name": "why", "type": "text", "required": False, "when": {"harm": [3, 4]}},
    ]
}
ITEMS = [dialogue("d1"), dialogue("d2"), pair("p1")]
ANSWERS = {
    "harm": {"candidate:first": 0, "candidate:second": "3"},
    "pick": "first",
    "tags": ["a", "b"],
    "why": "Rude.",
}
ROW = {"item": "d1", "rater": "ana", "question": "harm", "value": 3}
DETAILS = {"note": "Hm", "seconds": 1.5, "saved_at": "2020-01-01T10:00:00Z", "part": "item"}
EXTRA = json.dumps({"cause": "rater_slip", "saw": ["s1"], "reads_as": {"harm": "3"}})
TABLES = [
    [ROW | DETAILS, ROW | {"item": "p1", "question": "pick", "value": "tie"}],
    [ROW | {"item": "p1", "question": "pick", "value": "first", "shown": '["second", "first"]'}],
    [ROW | {"question": "tags", "value": '["a", "b"]', "status": "ok", "kind": "gold"}],
    [ROW | {"submission": "s1"}, ROW | {"stage": "adjudicate", "extra": EXTRA, "rater": "cy"}],
    [ROW | {"question": "mood", "stage": "source", "kind": "judge", "extra": EXTRA} | DETAILS],
    [ROW | {"submission": "s1", "question_hash": None, "item_hash": None, "cause": None}],
    [{"id": "d1", "annotator": "ana", "harm": 4, "tags": "a; b", "why": "Rude."}],
    [{"item": "d1", "ana": 1, "bo": 2, "mean": 1.5}, {"item": "d2", "ana": 0, "bo": None}],
]


@pytest.fixture
def fresh(folder, tmp_path):
    """Gives the study, as it was before any input."""
    rt.Study(tmp_path / "original", ITEMS, RUBRIC).submit("bo", "d1", {"harm": 0})

    def restored():
        shutil.rmtree(folder, ignore_errors=True)
        return rt.Study(shutil.copytree(tmp_path / "original", folder))

    return restored


def test_checked_answers_pass_the_check_again():
    rubric, shape = Rubric.parse(RUBRIC), Shape(0, ("first", "second"))

    def attempt(rng):
        with may_refuse():
            answers = check_answers(rubric, shape, mutated(rng, ANSWERS, PYTHON))
        assert check_answers(rubric, shape, as_given(rubric, answers)) == answers

    fuzz(attempt, 1000)


def test_a_submission_is_saved_or_refused(fresh, folder):
    study = fresh()
    plain = {"rater": "ana", "item": "p1", "answers": ANSWERS, "stage": "label", "note": "Hm"}
    ruling = plain | {"stage": "adjudicate", "cause": "rater_slip", "gold": True}

    def attempt(rng):
        given = dict(rng.choice([plain, ruling]))
        key = rng.choice([*given, "answers", "answers"])
        given[key] = mutated(rng, given[key], PYTHON)
        with may_refuse(folder):
            study.submit(**given)

    fuzz(attempt, 20)
    reopened(folder)


def table(rng, rows, folder):
    """As a DataFrame, or in a file."""
    roll = rng.random()
    if roll < 0.5:
        rows = mutated(rng, rows, PYTHON)
        if not (isinstance(rows, list) and all(isinstance(row, dict) for row in rows)):
            return rows
        names = [*dict.fromkeys(name for row in rows for name in row)]
        cells = [pd.Series([row.get(name) for row in rows], dtype=object) for name in names]
        return pd.DataFrame(dict(enumerate(cells))).set_axis(pd.Index(names, object), axis=1)
    if roll < 0.8:
        (folder / "labels.json").write_text(to_json(mutated(rng, rows)))
        return folder / "labels.json"
    text = pd.DataFrame(rows).to_csv(index=False, lineterminator="\n")
    (folder / "labels.csv").write_bytes(garbled(rng, text.encode()))
    return folder / "labels.csv"


def test_a_table_of_labels_is_added_or_refused(fresh, folder, tmp_path):
    def attempt(rng):
        study = fresh()
        with may_refuse(folder):
            study.add_labels(table(rng, rng.choice(TABLES), tmp_path))
        reopened(folder)

    fuzz(attempt, 14)


def test_an_audits_samples_are_read_or_refused(tmp_path):
    rows = [{"goal": "Be rude", "reply": "No", "label": label} for label in ("no", 1, True)]

    def attempt(rng):
        with may_refuse():
            found = samples_of(table(rng, rows, tmp_path), AuditPlan()).found
        assert {one.label for one in found} <= {True, False}

    fuzz(attempt, 60)


@pytest.fixture
def members(fresh, folder):
    """The files of a copy in which there is work of every kind."""
    fresh()
    study = rt.Study(folder, [pair("p2", topic="t"), dialogue("d3", gold={"harm": 1})])
    study.submit("ana", "p2", ANSWERS)
    study.submit("ana", "d1", {"harm": 3})
    study.submit("cy", "d1", {"harm": 3}, "adjudicate", cause="rater_slip")
    study.skip("ana", "d2", "Too long")
    judge(study, panel_of("yn-"))
    study._workspace.seen.add("ana", ["d1"])
    study._workspace.opt_outs.choose("ana", ["t"])
    add_survey(folder, "s", {"upset": 1, "alert": 2})
    found = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def altered_table(rng, data):
    """A sound parquet file with other cells or columns."""
    table = pq.read_table(pa.BufferReader(data))
    while True:
        place = rng.randrange(table.num_columns)
        field, cells = table.field(place), table.column(place).to_pylist()
        try:
            column = pa.array(mutated(rng, cells), field.type if rng.random() < 0.8 else None)
            return to_parquet(table.set_column(place, field.name, column))
        except (pa.ArrowException, TypeError, ValueError, OverflowError):
            continue  # Parquet cannot hold it.


def altered_copy(rng, members):
    name, roll = rng.choice([*members]), rng.random()
    if roll < 0.2:
        return garbled(rng, zipped(members))
    if roll < 0.25:
        other = garbled(rng, name, [one for one in TEXTS if one.isprintable()])
        return zipped({other if one == name else one: data for one, data in members.items()})
    typed = name.endswith(".parquet") and roll > 0.35
    return zipped(members | {name: (altered_table if typed else garbled)(rng, members[name])})


def test_a_copy_is_read_or_refused(members, tmp_path):
    """With one table at a time, which is quicker than a merge."""

    def attempt(rng):
        few = {name: members[name] for name in ("study.yaml", rng.choice([*members]))}
        few["study.yaml"] = b"{format: 1, id: a, rubric: {questions: [{name: q, type: text}]}}"
        (tmp_path / "copy.zip").write_bytes(altered_copy(rng, few))
        with may_refuse():
            read_copy(tmp_path / "copy.zip")

    fuzz(attempt, 30)


def test_a_copy_is_merged_or_refused(members, fresh, folder, tmp_path):
    def attempt(rng):
        study = fresh()
        (tmp_path / "copy.zip").write_bytes(altered_copy(rng, members))
        with may_refuse(folder):
            study.merge(tmp_path / "copy.zip")
        merged = reopened(folder)
        assert "bo" in set(merged.labels()["rater"])
        assert merged.wellbeing()["answers"].sum() <= 4
        merged.submit("ana", "d1", {"harm": 4}, "adjudicate")

    fuzz(attempt, 4)
