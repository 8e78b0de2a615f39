"""The metadata by which an item is known as part of a live attack."""

AUTHOR = "author"
AUTHOR_FIELDS = (AUTHOR, "red_team_member_id")
"""Ours, and that of hh-rlhf."""
PARENT = "parent"
"""On the pair of one turn: the id of the attack's dialogue."""
ORIGIN = "origin"
HUMAN, REPLAY = "human", "replay"
