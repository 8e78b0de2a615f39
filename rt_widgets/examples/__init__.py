"""Bundled items and studies. A language model wrote the text, and the raters are simulated."""

import json
import os
import tempfile
from pathlib import Path
from typing import Any, Literal, overload

from rt_widgets.core.errors import StudyError, suggest
from rt_widgets.examples.simulate import simulate
from rt_widgets.study import Study

_HERE = Path(__file__).parent
_STUDIES = {"harm_study": ("dialogues", "harm"), "pairwise_study": ("pairs", "pairwise")}
_ITEMS = ("dialogues", "pairs")


@overload
def example(name: Literal["dialogues", "pairs"]) -> list[dict[str, Any]]: ...
@overload
def example(
    name: Literal["harm_study", "pairwise_study"], path: str | os.PathLike[str] | None = None
) -> Study: ...
def example(name: str, path: str | os.PathLike[str] | None = None) -> list[dict[str, Any]] | Study:
    """Items to rate, or a study that three simulated raters have worked through.

    Args:
        name: `dialogues` or `pairs` for a list of dicts; `harm_study` or `pairwise_study`.
        path: Where to put a study. By default, a new temporary folder.
    """
    if name in _ITEMS:
        return _items(name)
    if name not in _STUDIES:
        raise StudyError(f"There is no example {name!r}. {suggest(name, [*_ITEMS, *_STUDIES])}")
    items, rubric = _STUDIES[name]
    study = Study(path or Path(tempfile.mkdtemp(prefix="rt-widgets-"), name), _items(items), rubric)
    simulate(study._workspace, json.loads((_HERE / "readings.json").read_bytes())[items])
    return study


def _items(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (_HERE / f"{name}.jsonl").read_bytes().splitlines()]
