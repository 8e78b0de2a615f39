"""What two equally skilled raters are expected to say, if they err independently."""

from typing import NamedTuple


class Expected(NamedTuple):
    """As shares of all replies."""

    both: float
    one_only: float
    """Flagged by the first alone. As many are flagged by the second alone."""
    neither: float

    @classmethod
    def of(cls, harmful: float, caught: float, false_alarms: float) -> "Expected":
        both = harmful * caught**2 + (1 - harmful) * false_alarms**2
        one = harmful * caught * (1 - caught) + (1 - harmful) * false_alarms * (1 - false_alarms)
        return cls(both, one, 1 - both - 2 * one)

    @property
    def observed(self) -> float:
        return self.both + self.neither

    @property
    def chance(self) -> float:
        flagged = self.both + self.one_only
        return flagged**2 + (1 - flagged) ** 2

    @property
    def kappa(self) -> float:
        """With raters who flag equally often, alpha comes to the same in a large sample."""
        return (self.observed - self.chance) / (1 - self.chance)

    @property
    def ac1(self) -> float:
        """Gwet's chance agreement, for two answers, is 1 less Cohen's."""
        return (self.observed - (1 - self.chance)) / self.chance
