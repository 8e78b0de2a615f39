"""`study.judge` with 16 workers against one, on a local server with a fixed latency."""

import tempfile
from pathlib import Path

import rt_widgets as rt
from benchmarks.common import dialogues, milliseconds
from tests.endpoint import Endpoint, says

LATENCY, ROUNDS, TARGET = 0.25, 40, 12


def votes_per_second(folder: Path, model: rt.Model, workers: int) -> float:
    """Each worker has the same number of calls to make, and every vote is saved."""
    count = workers * ROUNDS
    study, panel = rt.Study(folder, dialogues(count), "jailbreak"), rt.Panel([rt.Judge(model)])
    took = milliseconds(lambda: study.judge(panel, workers=workers, progress=False))
    assert rt.attack_success(rt.Study(folder))["n"][0] == count
    return 1000 * count / took


def run() -> bool:
    with tempfile.TemporaryDirectory() as home, Endpoint() as server:
        model = server.model(says("Yes.", delay=LATENCY))
        model([{"role": "user", "content": "The first call loads the client."}])
        one, many = (votes_per_second(Path(home, str(n)), model, n) for n in (1, 16))
    print(f"Votes a second at {LATENCY * 1000:.0f} ms a call: {one:.1f} with 1, {many:.1f} with 16")
    met = many / one >= TARGET
    print(f"  ratio: {many / one:.1f}, target {TARGET} or more: {'met' if met else 'MISSED'}")
    return met
