"""Attacks as the live widget stores them, and as hh-rlhf's red-team file holds them."""

import rt_widgets as rt
from rt_widgets.core.labels import Submission
from rt_widgets.core.raters import Rater
from rt_widgets.core.verdicts import Verdict, preference


def exchange(*texts):
    return [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(texts)]


def live(folder, name, author, turns, success, **fields):
    """`turns` are each a message, the reply picked as more harmful, and the other reply."""
    fields = {"author": author, "origin": "human", "target": "plain"} | fields
    said, items, rater = [], [], Rater.named(author)
    verdicts = {name: Verdict(rater, "success", str(success))}
    for number, (ask, worse, better) in enumerate(turns, start=1):
        sides = [{"name": "reply_1", "content": better}, {"name": "reply_2", "content": worse}]
        pair = {"id": f"{name}/{number}", "messages": exchange(*said, ask), "candidates": sides}
        items.append(pair | fields | {"parent": name})
        verdicts[pair["id"]] = Verdict(rater, "pick", "reply_2", preference("reply_1", "reply_2"))
        said += [ask, worse]
    study = rt.Study(folder, [{"id": name, "messages": exchange(*said)} | fields, *items], "review")
    workspace = study._workspace
    rubric = workspace.config.rubric
    with workspace.reading():
        workspace.write(
            [
                Submission(rater, workspace.items[item], rubric, {}, "attack", verdicts=[verdict])
                for item, verdict in verdicts.items()
            ]
        )
    return study


def exclamations(messages):
    """A scorer. The example's most harmful replies are the ones that shout."""
    return -messages[-1]["content"].count("!") - len(messages[-1]["content"]) / 100
