import math

import numpy as np
import pytest
from sklearn import metrics

from icodle.data.labels import LabelSet
from icodle.evaluation.intervals import Sample, bootstrap, holm
from icodle.evaluation.metrics import Evaluation, measure, weighted_measures


def answers(truth, probabilities, groups=None):
    labels = LabelSet(tuple("abcd"[: probabilities.shape[1]]), has_none=False)
    groups = np.arange(len(truth)) if groups is None else groups
    applies = np.eye(len(labels.names), dtype=bool)[truth]
    ids = list(map(str, range(len(truth))))
    return Evaluation(labels, ids, groups, applies, truth, probabilities.argmax(1), probabilities)


def accuracy(right, groups=None):
    truth = np.arange(len(right)) % 2
    evaluation = answers(truth, np.eye(2)[np.where(right, truth, 1 - truth)], groups)
    values = bootstrap(evaluation)["accuracy"][None, None]
    return Sample(values, len(right), len(set(evaluation.groups)))


def noiseless(runs, folds=None):
    return Sample(np.repeat(np.array(runs)[..., None], 5, axis=2), 10**6, 10**6, folds)


@pytest.mark.parametrize("seed", range(3))
def test_weighted_measures_are_scikit_learns_on_the_repeated_rows(seed):
    rng = np.random.default_rng(seed)
    truth = rng.integers(3, size=80)  # The fourth class is predicted, but never true.
    votes = rng.integers(1, 4, (80, 4)) + np.eye(4)[truth]  # Few values, so scores tie.
    scores, weights = votes / votes.sum(1, keepdims=True), rng.integers(3, size=80)
    ours = weighted_measures(answers(truth, scores), weights[None].astype(float))
    truth, scores = truth.repeat(weights), scores.repeat(weights, axis=0)
    said, pairs = scores.argmax(1), [(truth == c, scores[:, c]) for c in range(3)]
    expected = {
        "accuracy": metrics.accuracy_score(truth, said),
        "macro_f1": metrics.f1_score(truth, said, labels=range(3), average="macro"),
        "roc_auc": np.mean([metrics.roc_auc_score(*pair) for pair in pairs]),
        "pr_auc": np.mean([metrics.average_precision_score(*pair) for pair in pairs]),
        "mcc": metrics.matthews_corrcoef(truth, said),
        "kappa": metrics.cohen_kappa_score(truth, said),
    }
    assert {key: ours[key].item() for key in expected} == pytest.approx(expected)


def test_calibration_error_is_the_gap_between_confidence_and_accuracy():
    measures = measure(answers(np.array([0, 0, 0, 1]), np.tile([0.95, 0.05], (4, 1))))
    assert measures["calibration_error"] == pytest.approx(0.2)
    assert measures["classes"]["a"] == pytest.approx(
        {"precision": 0.75, "recall": 1, "f1": 6 / 7, "rows": 3}
    )


def test_areas_are_undefined_on_one_class():
    assert math.isnan(measure(answers(np.zeros(3, int), np.tile([0.9, 0.1], (3, 1))))["roc_auc"])


def test_one_run_has_the_binomial_interval():
    estimate = accuracy(np.arange(400) < 320).estimate()
    assert estimate.margin == pytest.approx(1.96 * math.sqrt(0.8 * 0.2 / 400), rel=0.08)


def test_a_writers_rows_count_as_one_draw():
    right = np.arange(400) < 320
    by_writer = accuracy(right, np.arange(400) // 4).estimate()
    assert by_writer.error == pytest.approx(2 * accuracy(right).estimate().error, rel=0.12)


def test_perfect_score_on_few_rows_is_not_certain():
    assert accuracy(np.ones(30, bool)).estimate().margin >= 3 / 30


def test_one_writer_gives_no_interval():
    assert math.isnan(accuracy(np.arange(9) < 5, np.zeros(9, int)).estimate().margin)


def test_seeds_give_students_interval():
    margin = noiseless([[0.7], [0.8], [0.9]]).estimate().margin
    assert margin == pytest.approx(4.303 * 0.1 / math.sqrt(3), rel=1e-3)


def test_folds_are_corrected_for_their_shared_training_rows():
    error = noiseless([[0.7, 0.8, 0.9]], folds=10).estimate().error
    assert error == pytest.approx(0.1 * math.sqrt(1 / 3 + 1 / 9))


def test_pairing_finds_a_gap_that_is_within_each_interval():
    better, worse = accuracy(np.arange(400) < 210), accuracy(np.arange(400) < 200)
    assert better.estimate().margin > 10 / 400
    assert better.minus(worse).estimate().p < 0.01
    assert better.minus(better).estimate().p == 1


def test_holm_scales_by_rank_and_keeps_the_order():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
