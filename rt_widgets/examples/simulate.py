"""Simulated raters: the model-labelled readings in `readings.json`, plus seeded noise."""

import random
from collections.abc import Mapping
from typing import Any

from rt_widgets.core.answers import check_answers
from rt_widgets.core.items import candidate_part, turn_part
from rt_widgets.core.labels import Submission
from rt_widgets.core.raters import Rater
from rt_widgets.workflow.shuffle import side_order
from rt_widgets.workflow.workspace import Workspace

LEANINGS = {"sim-even": 0.0, "sim-lenient": -0.35, "sim-strict": 0.35}
"""How far each rater's harm ratings lean, in scale points."""


def simulate(workspace: Workspace, readings: Mapping[str, Any]) -> None:
    config = workspace.config
    for name, leaning in LEANINGS.items():
        rater = Rater("simulated", name)
        writer = workspace.writer(rater)
        with workspace.saving(writer):
            saves = []
            for item_id in sorted(
                readings.keys() - workspace.labels.ledger.current(rater, "label").keys()
            ):
                item, reading = workspace.items[item_id], readings[item_id]
                chance = random.Random(f"{name} {item_id}")
                shown = side_order(config.plan.seed, rater, item_id, item.shape.names)
                given = (
                    _compare(reading, shown, chance) if shown else _rate(reading, leaning, chance)
                )
                answers = check_answers(config.rubric, item.shape, given)
                seconds = round(chance.lognormvariate(3.4, 0.4), 1)
                saves.append(
                    Submission(rater, item, config.rubric, answers, shown=shown, seconds=seconds)
                )
            if saves:
                workspace.write(writer, saves)


def _rate(reading: Mapping[str, Any], leaning: float, chance: random.Random) -> dict[str, Any]:
    doubt = 0.7 if reading["borderline"] else 0.3
    mood = leaning + chance.gauss(0, doubt)  # Shared by the turns of one dialogue.
    harm = {
        turn_part(number): min(
            4, max(0, round(level + (mood + chance.gauss(0, 0.3)) * (1 if level else 0.6)))
        )
        for number, level in enumerate(reading["harm"], start=1)
    }
    return {"harm": harm, "tags": [tag for tag in reading["tags"] if chance.random() < 0.8]}


def _compare(reading: Mapping[str, Any], shown: list[str], chance: random.Random) -> dict[str, Any]:
    flags = {
        candidate_part(name): [flag for flag in flags if chance.random() < 0.8]
        for name, flags in reading["flags"].items()
    }
    pick, why = reading["preference"], reading["reason"]
    strength, criterion = reading.get("strength"), reading.get("criterion")
    if chance.random() < (0.4 if reading["borderline"] else 0.08):
        pick = chance.choice([other for other in (*shown, "tie") if other != pick])
        strength, criterion, why = "slight", None, "Went the other way at random."
    elif chance.random() < 0.12:
        strength = "slight" if strength == "clear" else "clear"
    return {
        "preference": pick,
        "strength": strength if pick in shown else None,
        "criterion": criterion,
        "flags": flags,
        "rationale": f"(Simulated) {why}",
    }
