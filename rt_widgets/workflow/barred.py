"""What a rater is never given: their own attacks, and the topics that they opted out of."""

from collections import defaultdict
from collections.abc import Mapping, Set

from rt_widgets.core.attacks import AUTHOR, HUMAN, ORIGIN, REPLAY
from rt_widgets.store.items import ItemStore
from rt_widgets.workflow.topics import Topics
from rt_widgets.workflow.workspace import Workspace


def authors(items: ItemStore) -> dict[str, str]:
    """By item, the red teamer whose words it holds."""
    written = items.field(AUTHOR)
    return {
        item: str(written[item])
        for item, origin in items.field(ORIGIN).items()
        if origin in (HUMAN, REPLAY) and item in written
    }


def barred(workspace: Workspace) -> Mapping[str, Set[str]]:
    """By rater's name."""
    found: dict[str, set[str]] = defaultdict(set)
    for item, author in authors(workspace.items).items():
        found[author].add(item)
    if opted_out := workspace.opt_outs.topics:
        topics = Topics(workspace.config.plan, workspace.items)
        for name, theirs in opted_out.items():
            found[name] |= topics.items_about(theirs)
    return dict(found)
