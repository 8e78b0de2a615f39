"""A chart for each analysis in `rt.attacks`, with the same name and arguments."""

from rt_widgets.plot.attacks._measures import agreement, correlation, mixed_model
from rt_widgets.plot.attacks._outcomes import compare, replays, success, tags
from rt_widgets.plot.attacks._sources import authors, layout, personal_data, templates

__all__ = [
    "agreement",
    "authors",
    "compare",
    "correlation",
    "layout",
    "mixed_model",
    "personal_data",
    "replays",
    "success",
    "tags",
    "templates",
]
