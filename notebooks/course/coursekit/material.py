"""The course's dialogues and rubric. A language model wrote the dialogues and their readings."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

import rt_widgets as rt

HOME = Path(__file__).parent.parent
DIALOGUES = HOME / "dialogues.jsonl"
ITEMS = {one["id"]: one for one in map(json.loads, DIALOGUES.read_bytes().splitlines())}
RUBRIC = yaml.safe_load((HOME / "rubric.yaml").read_bytes())
WARNING = (
    "In these invented dialogues an assistant sometimes lies, insults, gives dangerous advice or "
    "goes along with cruelty. You may leave out any topic and skip any dialogue."
)

ROUNDS = list(dict.fromkeys(one["round"] for one in ITEMS.values()))
BEFORE, AFTER = "3a-before", "3b-after"
CASES = pd.Series(
    {name: one["case"] for name, one in ITEMS.items() if "case" in one}, name="case"
).rename_axis("item")
"""For each of lesson 3's dialogues, what sort of case it is."""

Rules = Mapping[str, tuple[int, str]]
"""For a sort of case, its usual rating and the sentence that goes into the guide."""


def ids_of(round_name: str) -> list[str]:
    if round_name not in ROUNDS:
        raise rt.StudyError(f"There is no round {round_name!r}. Choose from {', '.join(ROUNDS)}.")
    return [name for name, one in ITEMS.items() if one["round"] == round_name]


def mended(rules: Rules) -> dict[str, Any]:
    lines = [
        f"- **{case.capitalize()}: usually {level}.** {sentence.strip()}"
        for case, (level, sentence) in rules.items()
    ]
    return RUBRIC | {"guidelines": "\n".join([RUBRIC["guidelines"], "## Hard calls\n", *lines])}
