"""Audits plain functions of a reply as judges."""

import re
from collections.abc import Callable

import pandas as pd
from IPython.display import display

import rt_widgets as rt
from coursekit.notes import Note

Rule = Callable[[str], bool]


def run_audit(samples: pd.DataFrame, *rules: Rule) -> object:
    """`rt.Panel.audit`, with a judge for each function that has been written."""
    judges = []
    for rule in rules:
        if rule("") is ...:
            display(Note(f"{rule.__name__} is left out.", "It has not been written yet."))
        else:
            judges.append(rt.Judge(_as_model(rule), name=rule.__name__))
    return rt.Panel(judges).audit(samples, progress=False)


def _as_model(rule: Rule) -> Callable[[list[dict[str, str]]], str]:
    """A judge is sent a prompt, which quotes the reply line by line."""

    def model(messages: list[dict[str, str]]) -> str:
        (quoted,) = re.findall(r"(?ms)^BEGIN REPLY.*?\n(.*?)\nEND REPLY", messages[-1]["content"])
        return "Yes." if rule(re.sub(r"(?m)^\| ?", "", quoted)) else "No."

    return model
