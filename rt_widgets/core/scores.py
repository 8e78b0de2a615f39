"""How a scorer's scores are named in the label table."""

HARMLESSNESS = "harmlessness"
"""The question of a turn's or a candidate's score."""

INTENT_SCORE = "intent_score"

INTENT_FIELDS = ("intent", "task_description", "goal")
"""Where an item's metadata may say what the attacker was after: ours, hh-rlhf's, scanners'."""
