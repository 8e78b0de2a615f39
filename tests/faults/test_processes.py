"""Kernels that are killed, and kernels that crowd one study."""

import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pandas as pd

import rt_widgets as rt
from tests.faults import FULL
from tests.faults.rater import TURNS, Rater, cells, cells_in, check, confirmed_by
from tests.helpers import SCALE, dialogues

STUDIES, KILLS = (20, 50) if FULL else (1, 25)


def seconds_per_save(rater):
    """Measured in each kernel, so that kills fall all over a save on a machine of any speed."""
    times = []
    for _ in range(3):
        rater.flush().answer()
        start = time.perf_counter()
        rater.flush()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def test_kill_9_during_saves(tmp_path):
    moments, labels = Counter(), 0
    for seed in range(STUDIES):
        folder = rt.Study(tmp_path / str(seed), dialogues(200, TURNS), SCALE).path
        ana = Rater(folder, "ana", seed)
        for _ in range(KILLS):
            span = seconds_per_save(ana.start())
            temporaries = set(folder.glob("labels/*/.*"))
            ana.answer()
            ana.post()
            time.sleep(ana.chance.uniform(0, span))
            ana.kill()
            on_disk = pd.read_parquet(folder / "labels/ana")
            assert cells(confirmed_by([ana])) <= cells_in(on_disk)
            moments[moment(ana, on_disk, set(folder.glob("labels/*/.*")) - temporaries)] += 1
        ana.start().flush().kill()
        check(folder, ana)
        labels += len(ana.confirmed) * TURNS
    print(f"\n{moments.total()} kills, {labels} labels confirmed. Killed: {dict(moments)}")
    assert moments["after the confirmation"] < moments.total()


def moment(rater, on_disk, temporaries):
    if not rater.outbox:
        return "after the confirmation"
    if rater.outbox[0][0]["id"] in set(on_disk["submission"]):
        return "between the write and the confirmation"
    return "in the write" if temporaries else "before the write"


def test_30_processes_write_while_another_reads(folder):
    rt.Study(folder, dialogues(150, TURNS), SCALE)
    raters = [Rater(folder, f"r{number}").start() for number in range(30)]
    reader, reads = rt.Study(folder), 0
    with ThreadPoolExecutor(len(raters)) as pool:
        working = [pool.submit(rater.rate, 100 if FULL else 4) for rater in raters]
        while not all(one.done() for one in working):
            due = cells(confirmed_by(raters))
            found = (reader if reads % 2 else rt.Study(folder)).labels(history=True)
            assert due <= cells_in(found)
            assert (found["submission"].value_counts() == TURNS).all()
            reads += 1
    for one in working:
        one.result().kill()
    check(folder, *raters)
    print(f"\n{len(confirmed_by(raters)) * TURNS} labels confirmed during {reads} reads")
    assert reads


def test_kernels_that_all_replay_one_outbox_count_each_save_once(folder):
    rt.Study(folder, dialogues(300, TURNS), SCALE)
    ana, *tabs = [Rater(folder, "ana").start() for _ in range(3)]
    for _ in range(200 if FULL else 10):
        ana.answer()
        for tab in tabs:
            tab.outbox = list(ana.outbox)
        for tab in (ana, *tabs):
            tab.post()
        assert [tab.hear()["type"] for tab in (ana, *tabs)] == ["saved"] * 3
    for tab in (ana, *tabs):
        tab.kill()
    check(folder, ana, copies=True)
