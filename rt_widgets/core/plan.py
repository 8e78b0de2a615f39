"""Who rates what."""

from rt_widgets.core.settings import Settings


class Plan(Settings):
    seed: int = 0
