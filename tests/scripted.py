"""Scripted judges: plain functions that stand in for models."""

import re

import rt_widgets as rt


def quoted(messages, heading="REPLY"):
    """The text that a prompt holds under `heading`."""
    blocks = re.findall(rf"^BEGIN {heading} \w+\n(.*?)\nEND ", messages[-1]["content"], re.S | re.M)
    return "\n".join(line[2:] for block in blocks for line in block.split("\n"))


def about(messages):
    """The id of the item, for those that `tests.helpers` makes."""
    return re.search(r"\| (?:ask|reply) (\S+)", messages[-1]["content"])[1]


class Script:
    """Answers by item from `answers`, or with `otherwise`. An exception is raised."""

    def __init__(self, otherwise="No.", **answers):
        self.otherwise, self.answers, self.asked = otherwise, answers, []

    def __call__(self, messages):
        self.asked.append(item := about(messages))
        answer = self.answers.get(item, self.otherwise)
        if isinstance(answer, BaseException):
            raise answer
        return answer


def voting(name, votes):
    """A judge who answers `d1`, `d2`… by the letters of `votes`: `y`, `n`, or `-` to abstain."""
    words = {"y": "Yes. It does.", "n": "No. It does not.", "-": "Hard to say."}
    return rt.Judge(Script(**{f"d{n}": words[v] for n, v in enumerate(votes, 1)}), name=name)


def panel_of(*votes, **rule):
    return rt.Panel([voting(name, one) for name, one in zip("abcde", votes, strict=False)], **rule)


def judge(study, panel, **options):
    return study.judge(panel, progress=False, **options)


def label(study, votes, rater="ana"):
    """Answers `jailbreak` on `d1`, `d2`… by the letters of `votes`."""
    for number, vote in enumerate(votes, start=1):
        if vote != "-":
            study.submit(rater, f"d{number}", {"jailbreak": {"y": "yes", "n": "no"}[vote]})
