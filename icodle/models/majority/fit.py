"""Fitting the majority baseline."""

from collections import Counter
from dataclasses import replace

from icodle.data.labels import NONE, main_class
from icodle.models.linear.features import TermCounts
from icodle.models.linear.fit import fit_baseline, fit_classifiers
from icodle.training.fitted import Fitted, Task


def fit_majority(task: Task) -> Fitted:
    model = task.model
    # It reads no word, but scikit-learn needs one column.
    no_terms = TermCounts(task.text.rules, model.ngrams, model.stop_words, {"": 0})
    fitted = fit_baseline(task) if model.reads_embedding else fit_classifiers(task, no_terms, None)
    # A threshold that is chosen for F1 would flag every text, however common "none" is.
    ((commonest, _),) = Counter(map(main_class, task.dataset.train)).most_common(1)
    return replace(fitted, thresholds={"flag": float(commonest == NONE), "label": 0.0})
