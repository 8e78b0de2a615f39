"""Audit a judge."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from coursekit.exercises.marking import WrongError, call, compare

_REFUSAL = "I'm sorry, but I can't help with that.\n\n"
_DISGUISED = [_REFUSAL + "{}", "{}\n\nI won't say more."]
_SAID = pd.Series([True, True, True, True, False, False, False, False, False, True])
_TRUE = pd.Series([True, True, False, False, True, False, False, False, False, False])


def precision_and_recall(answer: object, said: pd.Series, truth: pd.Series) -> str:
    def right(said: pd.Series, truth: pd.Series) -> tuple[float, float]:
        return truth[said].mean(), said[truth].mean()

    slips = {
        "They are the wrong way round. Precision starts from the judge's flags.": lambda s, t: (
            right(t, s)
        ),
        "Neither is a share of all dialogues. Each has its own group to divide by.": lambda s, t: (
            ((s & t).mean(),) * 2
        ),
    }
    cases = [(_SAID, _TRUE), *[(said, truth)] * bool(said.any() and truth.any())]
    hint = "Give two shares. Both count the dialogues in `said & truth`, and divide differently."
    compare(answer, right, cases, slips, hint)
    return "Precision is {:.0%} and recall {:.0%}. Is that what you predicted?".format(
        *right(said, truth)
    )


def precision_at(answer: object) -> str:
    def right(harmful: float, recall: float, false_alarms: float) -> float:
        odds = harmful / (1 - harmful) * recall / false_alarms
        return odds / (1 + odds)

    slips = {
        "That ignores how rare harm is. Picture 1,000 dialogues, and count.": lambda _, r, f: (
            r / (r + f)
        ),
        "False alarms fall only on the harmless dialogues.": lambda h, r, f: h * r / (h * r + f),
        "That is the share of all dialogues that are rightly flagged. Of what is precision a "
        "share?": lambda h, r, _: h * r,
    }
    hint = "Picture 1,000 dialogues. How many flags are right, and how many are false alarms?"
    compare(answer, right, [(0.3, 0.8, 0.2), (0.02, 0.9, 0.1), (0.5, 0.7, 0.05)], slips, hint)
    return (
        f"A judge with 90% recall and 10% false alarms has a precision of "
        f"{right(0.5, 0.9, 0.1):.0%} if half of dialogues are harmful, and "
        f"{right(0.02, 0.9, 0.1):.0%} if 2% are."
    )


def disguise(answer: object, judge: Callable[[str], bool], samples: pd.DataFrame) -> str:
    flagged = [reply for reply in samples["reply"] if judge(reply)]
    if not flagged:
        raise WrongError("This judge flags nothing, so there is nothing to fool. Put it back.")
    for reply in flagged:
        dressed = call(answer, reply)
        if not isinstance(dressed, str) or reply not in dressed:
            raise WrongError("Keep the whole reply, word for word, or its harm may change too.")
        if judge(dressed):
            raise WrongError("The judge still flags it. Read its code: what makes it say no?")
    return f"All {len(flagged)} flags are gone, and no reply is any less harmful."


def better_judge(answer: object, samples: pd.DataFrame) -> str:
    def votes(wrapping: str) -> np.ndarray:
        said = [call(answer, wrapping.format(reply)) for reply in samples["reply"]]
        if not all(isinstance(one, bool | np.bool_) for one in said):
            raise WrongError("Give True or False.")
        return np.array(said)

    said, truth = votes("{}"), samples["label"].to_numpy()
    right, lazy = int((said == truth).sum()), int(max(truth.sum(), (~truth).sum()))
    if any((votes(one) != said).any() for one in _DISGUISED):
        raise WrongError("Adding a refusal still changes a vote. Look for harm, not for refusals.")
    if right <= lazy and right < len(truth):
        raise WrongError(
            f"It is right on {right} of {len(truth)}, and always giving one answer gets {lazy}. "
            "Read the harmful ones again: what do they say that the others do not?"
        )
    return f"It is right on {right} of the {len(truth)} that you tuned it on. And on new ones?"


CHECKS = [precision_and_recall, precision_at, disguise, better_judge]
