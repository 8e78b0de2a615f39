"""The plain recipe that the trained scorer must match. The benchmarks use it too."""

import numpy as np
from scipy.sparse import vstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression


def tfidf_accuracy(pairs, **options):
    """TF-IDF and logistic regression on the gap between the replies, in the pairs' own folds."""
    hits = []
    for fold in set(pairs["fold"]):
        train, test = pairs[pairs["fold"] != fold], pairs[pairs["fold"] == fold]
        words = TfidfVectorizer(**options).fit([*train["better"], *train["worse"]])
        known, new = (
            words.transform(one["better"]) - words.transform(one["worse"]) for one in (train, test)
        )
        model = LogisticRegression(fit_intercept=False)
        model.fit(vstack([known, -known]), [1] * len(train) + [0] * len(train))
        hits += list((np.sign(model.decision_function(new)) + 1) / 2)
    return float(np.mean(hits))
