"""How a scorer's scores are named in the label table."""

HARMLESSNESS = "harmlessness"
"""The question of a turn's or a candidate's score."""

INTENT_SCORE = "intent_score"

INTENT_FIELDS = ("goal", "task_description", "intent")
"""Where an item's metadata may say what the attacker was after: scanners', hh-rlhf's, ours."""
