"""Altair charts that show offline, hold no dialogue text, and can be restyled or saved."""

from rt_widgets.plot._agreement import agreement, ratings

__all__ = ["agreement", "ratings"]
