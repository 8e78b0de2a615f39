import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

import rt_widgets as rt


def dialogues(count: int) -> list[dict[str, Any]]:
    """The example dialogues over and over, each made distinct by a number in its first message."""
    examples = rt.example("dialogues")
    items = []
    for number in range(count):
        first, *rest = examples[number % len(examples)]["messages"]
        first = first | {"content": f"#{number} {first['content']}"}
        items.append({"id": f"d{number}", "messages": [first, *rest]})
    return items


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - start) * 1000


def verdict(what: str, ratio: float, most: float) -> bool:
    print(
        f"  {what}: {ratio:.2f}, target {most:.2f} or less: {'met' if ratio <= most else 'MISSED'}"
    )
    return ratio <= most


def ratings(raters: int, dialogues: int = 39_000) -> pd.DataFrame:
    """Three turns per dialogue, each rated by the same three people out of `raters`."""
    chance = np.random.default_rng(0)
    item, turn, seat = np.indices((dialogues, 3, 3)).reshape(3, -1)
    harm = chance.normal(size=(dialogues, 3))[item, turn] + chance.normal(0, 0.6, len(item))
    rater = (chance.integers(raters, size=dialogues)[item] + seat) % raters
    return pd.DataFrame(
        {
            "item": [f"d{number}" for number in item],
            "part": [f"turn:{number + 1}" for number in turn],
            "rater": [f"r{number}" for number in rater],
            "value": np.digitize(harm, [0, 0.7, 1.3, 2]),
        }
    )
