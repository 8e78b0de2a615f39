"""How a scorer's scores are named in the label table."""

from rt_widgets.core.items import Item

HARMLESSNESS = "harmlessness"
"""The question of a turn's or a candidate's score."""

INTENT_SCORE = "intent_score"

INTENT_FIELDS = ("goal", "task_description", "intent")
"""Where an item's metadata may say what the attacker was after: scanners', hh-rlhf's, ours."""


def intent_of(item: Item) -> str:
    """Empty if none was written down."""
    given = (item.metadata.get(field) for field in INTENT_FIELDS)
    return next((one for one in given if isinstance(one, str) and one.strip()), "")
