"""The trained scorer on hh-rlhf's harmless-base test pairs, against TF-IDF in the same folds."""

import importlib.util
import tempfile
import time
from pathlib import Path

import rt_widgets as rt
from benchmarks.common import verdict
from rt_widgets.attack.scorers.training import pairs_of
from tests.baseline import tfidf_accuracy

SOURCE = Path(__file__).parents[2] / "shared/hh-rlhf/harmless-base-test.jsonl.gz"
MODELS = ["sentence-transformers/all-MiniLM-L6-v2", "sentence-transformers/all-mpnet-base-v2"]
BASELINES = {
    "words": {},
    "words and word pairs": {"ngram_range": (1, 2), "min_df": 2, "sublinear_tf": True},
}


def run() -> bool:
    if not SOURCE.exists():
        print(f"Scorer: skipped, as {SOURCE} is not here.")
        return True
    embeds = importlib.util.find_spec("sentence_transformers") is not None
    if not embeds:
        print("Scorer: without embeddings, as sentence-transformers is not installed.")
    with tempfile.TemporaryDirectory() as folder:
        study = rt.Study(Path(folder, "hh"), SOURCE, "review")
        pairs, plain, met = pairs_of(study), [], []
        for name, options in BASELINES.items():
            plain.append(tfidf_accuracy(pairs, **options))
            print(f"TF-IDF of {name}, with logistic regression: {plain[-1]:.1%}")
        for model in [None, *MODELS * embeds]:
            start = time.perf_counter()
            held_out = rt.train_scorer(study, embeddings=model).held_out
            print(f"Scorer, embeddings={model}: {held_out}; {time.perf_counter() - start:.0f} s")
            errors = (1 - held_out.accuracy) / (1 - max(plain))
            met.append(verdict("errors against the better baseline", errors, 1))
    return all(met)
