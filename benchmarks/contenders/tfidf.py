"""scikit-learn's TF-IDF of words and word pairs, with logistic regression."""

import json
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from contenders import Predict, Task, logistic

FILE = "terms.json"
# The default pattern would drop "I".
SETTINGS = {"ngram_range": (1, 2), "token_pattern": r"\w+", "sublinear_tf": True}


def train(task: Task, folder: Path) -> None:
    vectorizer = TfidfVectorizer(min_df=2, dtype=np.float32, **SETTINGS)
    features = vectorizer.fit_transform(task.texts)
    logistic.train(task, features, vectorizer.transform(task.dev_texts), folder)
    stored = [vectorizer.get_feature_names_out().tolist(), vectorizer.idf_.tolist()]
    (folder / FILE).write_text(json.dumps(stored))


def load(folder: Path) -> Predict:
    terms, weights = json.loads((folder / FILE).read_bytes())
    vectorizer = TfidfVectorizer(vocabulary=terms, dtype=np.float32, **SETTINGS)
    vectorizer.idf_ = np.array(weights, np.float32)
    classify = logistic.load(folder)
    return lambda texts: classify(vectorizer.transform(texts))
