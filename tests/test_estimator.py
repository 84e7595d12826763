import pickle

import joblib
import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from icodle import IcodleError, TextClassifier

THINGS = [["apple", "pear", "plum"], ["saw", "drill", "axe"], ["dog", "cat", "goat"]]
RNG = np.random.default_rng(0)
FILLER = ["the", "my", "old", "new", "red", "big", "small", "lost", "found", "kept", "sold"]
CLASSES = np.arange(90) % 3
TEXTS = [" ".join([RNG.choice(THINGS[each]), *RNG.choice(FILLER, 5)]) for each in CLASSES]


@pytest.mark.parametrize(
    "names",
    [
        [10, 2, 1],
        [0, 1, 1],
        [-1, 1, 1],
        [True, False, False],
        ["tool", "none", "Pet"],
        ["No Distortion", "Labelling", "Mind reading"],
    ],
    ids=str,
)
def test_predictions_are_the_callers_own_labels(names):
    labels = np.array(names)[CLASSES]
    fitted = TextClassifier("naive_bayes").fit(TEXTS, labels)
    assert fitted.predict(TEXTS).dtype == labels.dtype
    assert fitted.score(TEXTS, labels) > 0.85
    np.testing.assert_allclose(fitted.predict_proba([*TEXTS, ""]).sum(axis=1), 1, atol=1e-5)


def test_it_is_searched_inside_a_pipeline():
    pipeline = make_pipeline(FunctionTransformer(np.char.upper), TextClassifier())
    grid = {"textclassifier__model": ["majority", "logistic"]}
    search = GridSearchCV(pipeline, grid, cv=2, scoring="roc_auc_ovr", error_score="raise")
    assert search.fit(np.array(TEXTS), CLASSES).best_params_ == {
        "textclassifier__model": "logistic"
    }


def test_a_network_survives_pickle_and_joblib_and_its_clone_is_unfitted(tmp_path):
    small = {"model.filters": 8, "model.filter_widths": 1, "training.learning_rate": 0.05}
    small |= {"training.epochs": 4, "training.batch_size": 10}
    fitted = TextClassifier(embedding="random", settings=small).fit(TEXTS, CLASSES)
    assert fitted.score(TEXTS, CLASSES) > 0.85
    joblib.dump(fitted, tmp_path / "fitted")
    copy = pickle.loads(pickle.dumps(joblib.load(tmp_path / "fitted")))
    np.testing.assert_array_equal(copy.predict_proba(TEXTS), fitted.predict_proba(TEXTS))
    assert clone(copy).get_params() == fitted.get_params()
    with pytest.raises(NotFittedError):
        clone(copy).predict(TEXTS)


def test_words_of_suicide_get_no_form():
    labels = np.array(["labeling", "magnification", "none"])[CLASSES]
    texts = [
        f"I want to die. {text}" if label == "labeling" else text
        for text, label in zip(TEXTS, labels, strict=True)
    ]
    assert TextClassifier("naive_bayes").fit(texts, labels).predict(["I want to die."]) == ["none"]


def test_mistakes_are_named():
    with pytest.raises(IcodleError, match="each a str"):
        TextClassifier("svm").fit([np.nan, *TEXTS[1:]], CLASSES)
    with pytest.raises(IcodleError, match='Did you mean "epochs"'):
        TextClassifier(settings={"training.epoch": 1}).fit(TEXTS, CLASSES)


def test_spellings_of_one_label_do_not_divide_its_probability():
    texts = [f"{word} number {n}" for n in range(30) for word in ("refund", "parcel")]
    labels = ["Billing ", "delivery", "BILLING", "delivery", *["billing", "delivery"] * 28]
    fitted = TextClassifier("logistic", settings={"data.split_by": "row"}).fit(texts, labels)
    assert list(fitted.predict(["refund"])) == ["billing"]
    assert fitted.predict_proba(["refund"]).max() > 0.5


@pytest.mark.parametrize("missing", [None, float("nan")])
def test_a_missing_label_is_refused_and_never_becomes_a_class(missing):
    with pytest.raises(IcodleError, match="no label at position 1"):
        TextClassifier().fit(["a", "b", "c"], ["x", missing, "y"])


def test_a_table_is_classified_by_its_texts():
    table = {"id": range(len(TEXTS)), "text": TEXTS}
    fitted = TextClassifier("naive_bayes").fit(table, CLASSES)
    assert list(fitted.predict(table)) == list(fitted.predict(TEXTS))
    assert len(list(fitted.model_.analyze_many(table))) == len(TEXTS)


def test_majority_needs_no_word_that_several_rows_share():
    texts = [f"word{number}" for number in range(12)]
    fitted = TextClassifier("majority").fit(texts, ["a", "a", "b"] * 4)
    assert list(fitted.predict(["word2", "other"])) == ["a", "a"]
