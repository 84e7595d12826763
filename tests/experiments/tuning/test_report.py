import pytest
from search_data import write_experiment

from icodle.experiments.plan import read_plan
from icodle.experiments.tuning.report import Report
from icodle.experiments.tuning.scores import Scores
from icodle.experiments.tuning.trials import Trial


@pytest.fixture
def report(tmp_path):
    return Report(read_plan(write_experiment(tmp_path, search={"folds": 3})).experiment, {})


def outcome(score):
    return Scores({"macro_f1": score, "accuracy": score})


def trial(number, scores):
    outcomes = {str(fold): outcome(score) for fold, score in enumerate(scores)}
    return Trial(number, {"model.ngrams": number}, dict.fromkeys(outcomes), outcomes)


def test_a_winner_with_a_lower_mean_is_explained(report):
    trials = [trial(1, [0.5, 0.7, 0.6]), trial(2, [0.9, 0.6, 0.6])]
    (caveat,) = report.trials_table(trials, trials[0]).caveats
    assert "Trial 2 has a higher mean (0.700) than trial 1 (0.600)" in caveat
    assert "t-test over the folds" in caveat
    assert not report.trials_table(trials, trials[1]).caveats


def test_it_says_so_where_the_untuned_model_did_better(report):
    (caveat,) = report.test_table(outcome(0.8), outcome(0.75)).caveats
    assert "The untuned model did better on the test split, by 0.050" in caveat
    assert not report.test_table(outcome(0.8), outcome(0.8)).caveats
