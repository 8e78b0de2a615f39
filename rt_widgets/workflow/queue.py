"""What is ahead of a rater. It follows from the seed and the labels; no cursor is stored."""

from rt_widgets.core.raters import Rater
from rt_widgets.workflow.shuffle import own_order, shared_order
from rt_widgets.workflow.workspace import Workspace


class Queues:
    """Remembers the shuffles, which change only with the items or the plan."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._basis: object = None
        self._shared: list[str] = []
        self._orders: dict[Rater, list[str]] = {}

    def ahead(self, rater: Rater) -> list[str]:
        finished = self._workspace.labels.ledger.current(rater, "label")
        return [item for item in self._order(rater) if item not in finished]

    def _order(self, rater: Rater) -> list[str]:
        plan, batches = self._workspace.config.plan, self._workspace.items.batches
        if self._basis != (plan, batches):
            self._basis, self._orders = (plan, batches), {}
            self._shared = shared_order(plan.seed, batches)
        if rater not in self._orders:
            self._orders[rater] = own_order(plan.seed, rater, self._shared)
        return self._orders[rater]
