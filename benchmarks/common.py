import time
from collections.abc import Callable
from typing import Any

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
