"""The lead's tools on 39,000 items, beside `labels()` plus `agreement`. Python's side only."""

import tempfile
import time

import rt_widgets as rt
from benchmarks.common import ratings
from tests.helpers import View, dialogue, harm


def run() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        items = [dialogue(f"d{n}", 3, topic=f"topic {n % 12}") for n in range(39_000)]
        rt.Study(folder, items, "harm").add_labels(ratings(30).assign(kind="simulated"))
        study = rt.Study(folder, raters=[f"r{n}" for n in range(29)] + ["ana"], per_item=4)
        rt.plot.agreement(ratings(3, 10))._repr_mimebundle_()  # Altair's imports, once.
        times, last = {}, time.perf_counter()

        def lap(name: str) -> None:
            nonlocal last
            times[name], last = time.perf_counter() - last, time.perf_counter()

        study.labels()
        rt.agreement(study)
        lap("labels() and agreement")
        board = View(study.explore().children[-1], fetch=False)
        board.send(type="draw", tab=None)
        listed = board.send(type="select", tab=None, mark=None)["listed"]
        lap("Open the explorer, with its chart and list")
        for tab in ("Raters", "Confusion", "Groups"):
            mark = board.send(type="draw", tab=tab)["marks"][1]
            lap(f"Draw {tab}")
            board.send(type="select", tab=tab, mark=mark)["listed"][0]
            lap(f"Click a mark in {tab}")
        board.send(type="open", item=listed[0]["item"])["card"]
        lap("Click an item")
        for name, call in {"adjudicate": study.adjudicate, "annotate": study.annotate}.items():
            view = View(call("ana" if name == "annotate" else "lead"))
            lap(f"Open {name}")
            card = view.ahead[0]
            answers = harm(1, 1, 1)["harm"] | card["answers"].get("harm", {})
            assert view.save(card, {"harm": answers})["type"] == "saved"
            lap(f"Save in {name}")
            view.fetch()
            lap(f"Deal a new deck in {name}")
        study.progress()
        lap("progress()")
    print("A planned study of 39,000 items, 351,000 labels and 30 raters:")
    for name, seconds in times.items():
        print(
            f"  {name}: {seconds * 1000:.0f} ms ({seconds / times['labels() and agreement']:.2f})"
        )
    return True
