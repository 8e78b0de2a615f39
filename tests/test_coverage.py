"""95% intervals must hold the truth about 95% of the time when turns go together."""

import krippendorff
import numpy as np
import pandas as pd
import pytest

import rt_widgets as rt

TRIALS, DIALOGUES, TURNS, RATERS = 2000, 100, 4, 3


def correlated_ratings(chance, dialogues):
    """A dialogue's harm and a rater's mood about it both carry across its turns."""
    harm = chance.normal(size=(dialogues, 1, 1)) + 0.4 * chance.normal(size=(dialogues, TURNS, 1))
    mood = 0.6 * chance.normal(size=(dialogues, 1, RATERS))
    slip = 0.3 * chance.normal(size=(dialogues, TURNS, RATERS))
    return np.digitize(harm + mood + slip, [0, 0.7, 1.3, 2])


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval"])
def test_the_interval_for_alpha_covers(level):
    chance = np.random.default_rng(0)
    everything = correlated_ratings(chance, 200_000).reshape(-1, RATERS).T
    truth = krippendorff.alpha(everything, level_of_measurement=level)
    ratings = correlated_ratings(chance, TRIALS * DIALOGUES)
    item, part, rater = np.indices(ratings.shape).reshape(3, -1)
    table = pd.DataFrame({"item": item, "part": part, "rater": rater, "value": ratings.ravel()})
    trials = rt.agreement(table.assign(trial=item // DIALOGUES), level=level, by="trial")
    covered = (trials["alpha_low"] <= truth) & (truth <= trials["alpha_high"])
    print(f"{level}: {covered.mean():.1%} of {len(trials)}")
    assert len(trials) == TRIALS
    assert 0.93 <= covered.mean() <= 0.97
