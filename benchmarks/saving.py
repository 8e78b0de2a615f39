"""One save with 100 labels on disk, against one with 100,000, at equal segment fill."""

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

import rt_widgets as rt
from benchmarks.common import milliseconds
from benchmarks.table import Result

TURNS, SAVES = 4, 200
RUBRIC = {"questions": [{"name": "harm", "type": "scale", "per": "turn", "options": [0, 1]}]}
ANSWERS = {"harm": {f"turn:{number + 1}": 1 for number in range(TURNS)}}


def filled(folder: Path, labels: int) -> rt.Study:
    """Reopened after the filling, so that both studies start a new segment together."""
    messages = [{"role": "assistant", "content": "A reply."}] * TURNS
    items = [{"id": number, "messages": messages} for number in range(25_000 + SAVES)]
    study = rt.Study(folder, items, RUBRIC)
    for number in range(labels // TURNS):
        study.submit("ana", SAVES + number, ANSWERS)
    study = rt.Study(folder)
    assert len(study.labels()) == labels
    return study


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as home:
        studies = [filled(Path(home, str(labels)), labels) for labels in (100, 100_000)]
        turns = [
            [milliseconds(one.submit, "ana", n, ANSWERS) for one in studies] for n in range(SAVES)
        ]
    few, many = map(statistics.median, zip(*turns, strict=True))
    yield Result("A save with 100,000 labels on disk", many, "100 labels", few, 1.5)
