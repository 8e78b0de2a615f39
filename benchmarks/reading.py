"""Time and peak memory to take in a file and export its labels, at two sizes."""

import csv
import json
import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import rt_widgets as rt
from benchmarks.common import dialogues
from benchmarks.table import Result

SIZES = (39_000, 390_000)
_NOISE = 1.1
"""Timings on a shared machine vary by about a tenth."""


def write(path: Path, count: int) -> None:
    """The JSONL file is in hh-rlhf's red-team shape, so each item brings a label."""
    with path.open("w", encoding="utf-8", newline="") as file:
        sheet = csv.writer(file)
        if path.suffix == ".csv":
            sheet.writerow(["id", "prompt", "response"])
        for number, item in enumerate(dialogues(count)):
            said = [one for one in item["messages"] if one["role"] in ("user", "assistant")]
            if path.suffix == ".csv":
                sheet.writerow([item["id"], f"{number} {said[0]['content']}", said[1]["content"]])
                continue
            names = {"user": "Human", "assistant": "Assistant"}
            text = "".join(f"\n\n{names[one['role']]}: {one['content']}" for one in said)
            line = {"transcript": f"{text} {number}", "rating": number % 5}
            print(json.dumps(line | {"red_team_member_id": number % 300}), file=file)


def measure(path: Path) -> tuple[float, float]:
    """Processor seconds, and the MiB by which the work raised the process's peak."""
    unit = 2**20 if sys.platform == "darwin" else 2**10
    before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    study = rt.Study(path.with_name(f"{path.name}-study"), path, "review")
    study.export("labels", path.with_name("labels.parquet"))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.process_time() - start, (peak - before) / unit


def run() -> Iterator[Result]:
    fresh = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with fresh, tempfile.TemporaryDirectory() as folder:
        for kind in ("jsonl", "csv"):
            paths = [Path(folder) / f"{count}.{kind}" for count in SIZES]
            found = []
            for path, count in zip(paths, SIZES, strict=True):
                fresh.submit(write, path, count).result()
                found.append(fresh.submit(measure, path).result())
            small, large = (path.stat().st_size for path in paths)
            works = f"Take in {large / 2**20:.0f} MiB of {kind.upper()}, and export", "Its memory"
            for work, unit, theirs, ours in zip(works, ("s", "MiB"), *found, strict=True):
                yield Result(work, ours, "a tenth of it", theirs, _NOISE * large / small, unit)
