import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from scipy import stats
from scipy.special import softmax
from sklearn import metrics

from icodle.data.labels import LabelSet
from icodle.evaluation import intervals
from icodle.evaluation.intervals import Sample, bootstrap, holm, samples
from icodle.evaluation.metrics import Evaluation, measure, weighted_measures


def answers(truth, probabilities, groups=None):
    labels = LabelSet(tuple("abcd"[: probabilities.shape[1]]), has_none=False)
    groups = np.arange(len(truth)) if groups is None else groups
    applies = np.eye(len(labels.names), dtype=bool)[truth]
    ids = list(map(str, range(len(truth))))
    predicted = probabilities.argmax(1)
    answered = np.eye(len(labels.names), dtype=bool)[predicted]
    return Evaluation(labels, ids, groups, applies, truth, answered, predicted, probabilities, {})


def measured(evaluation):
    return samples([evaluation], [[bootstrap(evaluation)]])


def margin(sample):
    estimate = sample.estimate()
    return (estimate.high - estimate.low) / 2


def covers(estimate, truth):
    return estimate.low <= truth <= estimate.high


def accuracy(right, groups=None):
    truth = np.arange(len(right)) % 2
    evaluation = answers(truth, np.eye(2)[np.where(right, truth, 1 - truth)], groups)
    return measured(evaluation)["accuracy"]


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
    predicted, pairs = scores.argmax(1), [(truth == c, scores[:, c]) for c in range(3)]
    expected = {
        "accuracy": metrics.accuracy_score(truth, predicted),
        "macro_f1": metrics.f1_score(truth, predicted, labels=range(3), average="macro"),
        "roc_auc": np.mean([metrics.roc_auc_score(*pair) for pair in pairs]),
        "pr_auc": np.mean([metrics.average_precision_score(*pair) for pair in pairs]),
        "mcc": metrics.matthews_corrcoef(truth, predicted),
        "kappa": metrics.cohen_kappa_score(truth, predicted),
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
    expected = 1.96 * math.sqrt(0.8 * 0.2 / 400)
    assert margin(accuracy(np.arange(400) < 320)) == pytest.approx(expected, rel=0.08)


def test_a_writers_rows_count_as_one_draw():
    right = np.arange(400) < 320
    by_writer = accuracy(right, np.arange(400) // 4)
    assert margin(by_writer) == pytest.approx(2 * margin(accuracy(right)), rel=0.12)


def test_perfect_score_on_few_rows_is_not_certain():
    estimate = accuracy(np.ones(30, bool)).estimate()
    assert estimate.high == 1 and 0.8 < estimate.low < 1 - 3 / 30


def test_one_writer_gives_no_interval():
    assert math.isnan(margin(accuracy(np.arange(9) < 5, np.zeros(9, int))))


def test_seeds_give_students_interval():
    gap, p = noiseless([[0.1], [0.2], [0.3]]).versus(noiseless([[0.0]] * 3))
    assert gap.high - gap.mean == pytest.approx(4.303 * 0.1 / math.sqrt(3), rel=1e-3)
    assert p == pytest.approx(stats.ttest_1samp([0.1, 0.2, 0.3], 0).pvalue, rel=1e-3)


def test_folds_are_corrected_for_their_shared_training_rows():
    gap, _ = noiseless([[0.1, 0.2, 0.3]], folds=10).versus(noiseless([[0.0] * 3], folds=10))
    assert gap.high - gap.mean == pytest.approx(4.303 * 0.1 * math.sqrt(1 / 3 + 1 / 9), rel=1e-3)


@pytest.mark.parametrize("lowest", [0, -1])
def test_an_interval_over_three_folds_stays_inside_the_range(lowest):
    estimate = replace(noiseless([[0.1, 0.5, 0.8]], folds=3), lowest=lowest).estimate()
    assert lowest <= estimate.low < 0.1 and 0.8 < estimate.high <= 1


def test_pairing_finds_a_gap_that_is_within_each_interval():
    better, worse = accuracy(np.arange(400) < 210), accuracy(np.arange(400) < 200)
    assert margin(better) > 10 / 400
    assert better.versus(worse)[1] < 0.01
    assert better.versus(better)[1] == 1


def simulated(rng, rows_by_writer, models=1):
    """Equally good, calibrated models, on three unequal classes, by writers of unequal ease."""
    groups = np.arange(len(rows_by_writer)).repeat(rows_by_writer)
    priors, ease = np.array([0.6, 0.3, 0.1]), rng.uniform(0.5, 3, len(rows_by_writer))[groups, None]
    truth = rng.choice(3, len(groups), p=priors)
    signals = ease * np.eye(3)[truth] + rng.normal(size=(models, len(groups), 3))
    return [answers(truth, softmax(ease * s + np.log(priors), axis=1), groups) for s in signals]


@pytest.mark.parametrize(
    "rows_by_writer", [[1] * 40, [60, 30, 10, 5, 5, 2, 2, 1, 1, 1]], ids=["few", "unequal"]
)
def test_simulated_test_rows_are_covered_and_raise_few_false_alarms(rows_by_writer, monkeypatch):
    monkeypatch.setattr(intervals, "RESAMPLES", 100)
    monkeypatch.setattr(intervals, "_BATCH_SIZE", 100)
    rng = np.random.default_rng(0)
    (everyone,) = simulated(rng, [1] * 50_000)
    truths = {k: v.item() for k, v in weighted_measures(everyone, everyone.unit_weights).items()}
    covered, alarms = [], []
    for _ in range(150):
        one, other = map(measured, simulated(rng, rows_by_writer, models=2))
        found = {key: one[key].estimate() for key in truths}
        covered.append(
            [np.nan if math.isnan(e.mean) else covers(e, truths[k]) for k, e in found.items()]
        )
        alarms.append(one["macro_f1"].versus(other["macro_f1"])[1] < 0.05)
    coverage = dict(zip(truths, np.nanmean(covered, axis=0), strict=True))
    assert min(coverage.values()) >= 0.92, coverage
    assert np.mean(alarms) <= 0.06


@pytest.mark.parametrize(("seeds", "folds"), [(2, 1), (3, 1), (1, 2), (1, 3), (2, 5)])
def test_simulated_luck_of_training_is_covered_and_raises_few_false_alarms(seeds, folds):
    rng = np.random.default_rng(0)

    def runs():
        luck = rng.normal(0, 0.04, (seeds, 1, 1)) * (seeds > 1)
        shared = rng.normal(0, 0.04 / folds**0.5) * (folds > 1)
        own = rng.normal(0, 0.04, (folds, 1)) * (folds > 1)
        noise = rng.normal(0, 0.01, (folds, 1)) + rng.normal(0, 0.01, (folds, 101))
        noise[:, 0] = noise[:, 1:].mean(axis=1)
        return Sample(0.7 + luck + shared + own + noise, 2_000, 2_000, folds if folds > 1 else None)

    draws = [runs() for _ in range(600)]
    assert np.mean([covers(each.estimate(), 0.7) for each in draws]) >= 0.93
    assert np.mean([one.versus(other)[1] < 0.05 for one, other in pairwise(draws)]) <= 0.06


def test_holm_scales_by_rank_and_keeps_the_order():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_folds_of_many_and_of_fewer_writers_give_one_interval(monkeypatch):
    monkeypatch.setattr(intervals, "_MANY_WRITERS", 100)
    folds = [answers(np.arange(n) % 2, np.eye(2)[np.arange(n) // 3 % 2]) for n in (96, 102)]
    resampled = [bootstrap(each) for each in folds]
    assert [len(each["accuracy"]) for each in resampled] == [1001, 201]
    assert covers(samples(folds, [resampled], 2)["accuracy"].estimate(), 2 / 3)
