from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from icodle.trends.prevalence import Shares, effect, mean

DRAWS = 2_000
MEASURES = 13


def sample(values, first=0, posts=20):
    values = np.array(values, float).reshape(len(values), -1)
    sizes = np.broadcast_to(posts, values.shape)
    return Shares(first + np.arange(len(values)), sizes[:, 0], values, sizes)


def rates(rng, people, share, likeness=0.2):
    """Each person's own rate, in each draw. `likeness` is the correlation of their posts."""
    return rng.beta(*np.array([share, 1 - share]) * (1 / likeness - 1), (people, DRAWS))


def written(rng, rates, max_posts, first=0):
    """Each draw of a simulation stands in the place of a measure."""
    posts = rng.integers(1, max_posts + 1, rates.shape)
    return sample(rng.binomial(posts, rates) / posts, first, posts)


def coverage(interval, truth):
    return np.mean(~((truth < interval.low) | (interval.high < truth)))


def assert_few_false_alarms(found):
    assert np.mean(found.p < 0.05) <= 0.05
    assert np.mean(found.p < 0.05 / MEASURES) <= 0.05 / MEASURES


@pytest.mark.parametrize("paired", [False, True])
def test_a_difference_is_welchs_or_for_the_same_people_a_paired_one(paired):
    rng = np.random.default_rng(0)
    before = rng.uniform(0, 0.5, 15)
    after = before + rng.uniform(0, 0.3, 15)
    after = stats.zscore(after) * before.std() + after.mean()
    found = effect(sample(after, 0 if paired else 100, 1_000), sample(before, 0, 1_000))
    test = stats.ttest_rel(after, before) if paired else stats.ttest_ind(after, before, equal_var=0)
    assert [*found.difference.low, *found.difference.high] == pytest.approx(
        test.confidence_interval()
    )
    assert found.p[0] == pytest.approx(test.pvalue)


@pytest.mark.parametrize("share", [0.02, 0.3, 0.9])
@pytest.mark.parametrize("people", [(2, 2), (3, 50), (10, 10), (10, 100), (20, 100)])
@pytest.mark.parametrize("max_posts", [(8, 8), (1, 50), (50, 1)])
def test_groups_that_are_alike_raise_few_false_alarms(share, people, max_posts):
    rng = np.random.default_rng(0)
    groups = [
        written(rng, rates(rng, count, share), posts, first)
        for count, posts, first in zip(people, max_posts, (0, 1_000), strict=True)
    ]
    assert_few_false_alarms(effect(*groups))


@pytest.mark.parametrize("share", [0.02, 0.3])
@pytest.mark.parametrize(("people", "staying"), [(3, 3), (10, 10), (40, 5), (40, 35)])
def test_people_who_do_not_change_raise_few_false_alarms(share, people, staying):
    rng = np.random.default_rng(0)
    own = rates(rng, people, share)
    assert_few_false_alarms(effect(written(rng, own[:staying], 10), written(rng, own, 10)))


@pytest.mark.parametrize(
    ("people", "shares", "least"),
    [((10, 10), (0.5, 0.2), 0.94), ((20, 100), (0.05, 0.3), 0.94), ((10, 100), (0.15, 0.03), 0.9)],
)
def test_a_real_difference_and_its_size_are_covered(people, shares, least):
    rng = np.random.default_rng(0)
    groups = [
        written(rng, rates(rng, count, share), 20, first)
        for count, share, first in zip(people, shares, (0, 1_000), strict=True)
    ]
    found, gap = effect(*groups), shares[0] - shares[1]
    deviation = np.average([g.values.var() for g in groups], weights=np.add(people, -1)) ** 0.5
    assert coverage(found.difference, gap) >= least
    assert coverage(found.hedges_g, gap / deviation) >= least


def test_a_real_difference_in_a_small_group_is_usually_clear():
    rng = np.random.default_rng(0)
    small, large = written(rng, rates(rng, 20, 0.6), 20), written(rng, rates(rng, 100, 0.3), 20, 99)
    assert np.mean(effect(small, large).p < 0.05 / MEASURES) > 0.8


def test_hedges_g_is_the_corrected_difference_in_pooled_deviations():
    found = effect(sample([0.4, 0.5, 0.6], first=10), sample([0.2, 0.3, 0.4]))
    assert found.hedges_g.value[0] == pytest.approx(2 * 0.8)


@pytest.mark.parametrize("people", [3, 10, 30, 100])
@pytest.mark.parametrize(("share", "likeness"), [(0.02, 0.2), (0.05, 0.4), (0.3, 0.1)])
def test_intervals_cover_the_truth_where_people_differ(people, share, likeness):
    rng = np.random.default_rng(0)
    found = mean(written(rng, rates(rng, people, share, likeness), 50))
    assert coverage(found, share) >= 0.92
    assert np.mean(found.high - found.low) < 1.7 / people**0.5


@pytest.mark.parametrize("entries", [8, 60])
def test_a_diarys_share_of_sentences_is_covered_whatever_the_entries_lengths(entries):
    rng = np.random.default_rng(0)

    def diary(first):
        sentences = rng.choice([1, 1, 3, 40], (entries, DRAWS))
        marked = rng.binomial(sentences, rates(rng, entries, 0.15))
        return replace(sample(marked / sentences, first, sentences), one_writer=True)

    assert coverage(mean(diary(0)), 0.15) >= 0.94
    assert_few_false_alarms(effect(diary(0), diary(1_000)))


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
