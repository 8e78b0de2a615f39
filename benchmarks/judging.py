"""`study.judge` with 16 workers against one, on a local server with a fixed latency."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import rt_widgets as rt
from benchmarks.common import dialogues, milliseconds
from benchmarks.table import Result
from tests.endpoint import Endpoint, says

LATENCY, ROUNDS = 0.25, 40


def time_per_vote(folder: Path, model: rt.Model, workers: int) -> float:
    """Each worker has the same number of calls to make, and every vote is saved."""
    count = workers * ROUNDS
    study, panel = rt.Study(folder, dialogues(count), "jailbreak"), rt.Panel([rt.Judge(model)])
    took = milliseconds(lambda: study.judge(panel, workers=workers, progress=False))
    assert rt.attack_success(rt.Study(folder))["n"][0] == count
    return took / count


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as home, Endpoint() as server:
        model = server.model(says("Yes.", delay=LATENCY))
        model([{"role": "user", "content": "The first call loads the client."}])
        one, many = (time_per_vote(Path(home, str(n)), model, n) for n in (1, 16))
    yield Result("A judge's vote, with 16 workers", many, "one worker", one, 1 / 12)
