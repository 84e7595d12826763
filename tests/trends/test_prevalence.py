import numpy as np
import pytest
from scipy import stats

from icodle.trends.prevalence import Shares, effect, mean


def sample(values, first=0, posts=20):
    count = len(values)
    return Shares(first + np.arange(count), np.full(count, posts), np.array(values, float)[:, None])


@pytest.mark.parametrize("paired", [False, True])
def test_a_difference_is_welchs_or_for_the_same_people_a_paired_one(paired):
    rng = np.random.default_rng(0)
    before = rng.uniform(0, 0.5, 15)
    after = before + rng.uniform(0, 0.3, 15)
    found = effect(sample(after, first=0 if paired else 100), sample(before))
    test = stats.ttest_rel(after, before) if paired else stats.ttest_ind(after, before, equal_var=0)
    assert [*found.difference.low, *found.difference.high] == pytest.approx(
        test.confidence_interval()
    )
    assert found.p[0] == pytest.approx(test.pvalue)


def test_hedges_g_is_the_corrected_difference_in_pooled_deviations():
    found = effect(sample([0.4, 0.5, 0.6], first=10), sample([0.2, 0.3, 0.4]))
    assert found.hedges_g.value[0] == pytest.approx(2 * 0.8)


def test_intervals_cover_the_truth_where_people_differ():
    rng = np.random.default_rng(0)
    draws = [mean(sample(rng.binomial(20, rng.beta(1, 4, 30)) / 20)) for _ in range(500)]
    assert 0.92 < np.mean([each.low[0] <= 0.2 <= each.high[0] for each in draws]) < 0.99


def test_a_form_that_nobody_shows_may_still_exist():
    found = mean(sample([0] * 10))
    assert found.low[0] == pytest.approx(0) and 0.2 < found.high[0] < 0.4


def test_one_person_gives_no_interval():
    assert np.isnan(mean(sample([0.5], posts=1000)).low[0])
    assert np.isnan(effect(sample([0.9], first=9), sample([0.1, 0.2])).p[0])


def test_groups_that_do_not_overlap_at_all_differ_only_if_large_enough():
    def apart(people):
        return effect(sample([1] * people, first=100), sample([0] * people))

    assert apart(20).p[0] < 0.001 and apart(2).p[0] > 0.05
    assert np.isnan(apart(20).hedges_g.value[0])
