import numpy as np
import pytest

from icodle.experiments.plan import Plan
from icodle.experiments.search_settings import Range
from icodle.experiments.tuning.oracles import _by_fold, beats, search


def run_search(space, scores, seed=1, **settings):
    written = {"data": {"train": "corpus"}, "seed": seed, "search": settings}
    tried = []

    def score(proposals):
        tried.extend(proposals)
        return [scores(*each.values()) for each in proposals]

    winner = search(Plan(written).experiment, space, score)
    return winner and tuple(winner.values()), [tuple(each.values()) for each in tried]


def test_each_setting_is_fixed_at_its_best_before_the_next_and_no_trial_repeats():
    winner, tried = run_search({"b": [1, 3, 2], "a": [0, 5]}, lambda b, a: [b + a])
    assert tried == [(1, 0), (3, 0), (2, 0), (3, 5)]
    assert winner == (3, 5)


def test_a_second_pass_finds_what_depends_on_a_later_setting():
    table = {(0, 0): [2], (1, 0): [1], (0, 1): [3], (1, 1): [4]}
    space = {"a": [0, 1], "b": [0, 1]}
    assert run_search(space, lambda *values: table[values])[0] == (0, 1)
    assert run_search(space, lambda *values: table[values], passes=2) == ((1, 1), list(table))


def test_choices_may_be_of_mixed_types_lists_or_null():
    values = [None, "both", [2, 3], 0.5, {"type": "cnn"}]
    winner, tried = run_search({"a": values}, lambda a: [float(a == [2, 3])])
    assert [value for (value,) in tried] == values
    assert winner == ([2, 3],)


def test_a_gain_within_the_noise_does_not_displace_the_current_value():
    table = {"first": [0.5, 0.7, 0.6], "lucky": [0.9, 0.6, 0.6], "steady": [0.53, 0.72, 0.63]}
    assert run_search({"a": ["first", "lucky"]}, table.get)[0] == ("first",)
    assert run_search({"a": list(table)}, table.get)[0] == ("steady",)
    assert not beats([0.5], [0.5])


@pytest.mark.parametrize(("folds", "seeds"), [(None, 2), (None, 5), (2, 1), (3, 1), (3, 4)])
def test_an_equally_good_value_displaces_the_current_one_once_in_twenty(folds, seeds):
    written = {"data": {"train": "corpus"}, "search": {"folds": folds, "seeds": seeds}}
    experiment, rng = Plan(written).experiment, np.random.default_rng(0)

    def scores():
        by_fold = rng.normal(0.7, 0.03 * bool(folds), (folds or 1, 1))
        runs = by_fold + rng.normal(0, 0.005, (folds or 1, seeds))
        return _by_fold(runs.ravel().tolist(), experiment)

    assert 0.03 < np.mean([beats(scores(), scores()) for _ in range(1_000)]) < 0.065


def test_more_seeds_on_the_same_folds_are_no_more_evidence():
    table = {"first": [0.5, 0.7, 0.6], "lucky": [0.9, 0.69, 0.61]}
    repeated = {name: np.repeat(scores, 10).tolist() for name, scores in table.items()}
    assert run_search({"a": list(table)}, repeated.get, folds=3, seeds=10)[0] == ("first",)


@pytest.mark.parametrize("method", ["one_at_a_time", "random", "bayesian", "hyperband"])
def test_failed_trials_never_win_however_many_come_in_a_row(method):
    space = {"a": [1, 2, 3, 4, 0]}
    assert run_search(space, lambda a, *_: [] if a else [-1.0], method=method)[0][0] == 0
    assert run_search(space, lambda *_: [], method=method)[0] is None


@pytest.mark.parametrize("method", ["random", "bayesian"])
def test_seed_0_repeats_and_ranges_are_kept_to(method):
    space = {"rate": Range(min=1e-4, max=0.1, log=True), "size": Range(min=10, max=35)}
    first, again, other = (
        run_search(space, lambda rate, size: [size], seed, method=method, trials=5)
        for seed in (0, 0, 1)
    )
    assert first == again != other
    winner, tried = first
    assert len(set(tried)) == 5
    assert all(1e-4 <= rate <= 0.1 and size in range(10, 36) for rate, size in tried)
    assert winner[1] == max(size for _, size in tried)


def test_near_seeds_try_different_values():
    space = {"a": Range(min=0, max=10**6)}
    first, second = (run_search(space, lambda a: [a], seed, method="random")[1] for seed in (1, 2))
    assert set(first).isdisjoint(second)


@pytest.mark.filterwarnings("error::UserWarning")
def test_bayesian_search_is_silent_where_a_setting_changes_nothing():
    run_search({"a": Range(min=0, max=1000)}, lambda a: [0.5], method="bayesian", trials=5)


def test_bayesian_search_over_a_short_list_repeats_nothing():
    _, tried = run_search({"a": list(range(5))}, lambda a: [a], method="bayesian")
    assert sorted(tried) == [(a,) for a in range(5)]


@pytest.mark.parametrize("values", [[1, 2, 3], Range(min=0, max=1000)])
def test_hyperband_gives_the_most_epochs_to_what_did_well_in_few(values):
    winner, tried = run_search({"a": values}, lambda a, epochs: [a * epochs], method="hyperband")
    fewest = min(epochs for _, epochs in tried)
    assert fewest < winner[1] == 15
    assert (max(a for a, epochs in tried if epochs == fewest), 15) in tried


def test_hyperband_over_a_short_list_finds_a_value_that_starts_slowly():
    def scores(a, epochs):
        return [a if epochs == 15 else 1 / a]

    assert run_search({"a": [1, 2, 3]}, scores, method="hyperband")[0] == (3, 15)


def test_failures_do_not_keep_the_best_of_a_hyperband_round_from_running_in_full():
    space = {"a": Range(min=0, max=1000)}
    _, tried = run_search(space, lambda a, _: [a] * (a > 500), method="hyperband")
    assert (max(a for a, epochs in tried if epochs == 2), 15) in tried


def test_a_search_that_is_cut_short_keeps_the_best_so_far():
    winner, tried = run_search({"a": [1, 2, 3], "b": [0, 9]}, lambda a, b: [a] if a < 3 else None)
    assert (winner, len(tried)) == ((2, 0), 3)
