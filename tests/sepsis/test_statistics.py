from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from icu_models.metrics.estimate import Undefined
from icu_models.metrics.ordering import (
    ordering_accuracy,
    ordering_difference,
    pair_accuracy,
    pair_accuracy_interval,
)
from icu_models.metrics.subjects import difference_test, mean_test, share


def test_a_tie_counts_half():
    assert pair_accuracy(np.array([1, 2, 2]), np.array([[1, 0], [1, 2], [0, 2], [2, 0]])) == 0.625


def test_every_two_levels_count_equally_however_common():
    random = np.random.default_rng(0)
    levels = random.choice(4, 400, p=[0.7, 0.2, 0.07, 0.03])
    scores, subjects = random.poisson(2 + levels), np.arange(400)
    by_kind = [
        stats.mannwhitneyu(scores[levels == high], scores[levels == low]).statistic
        / ((levels == high).sum() * (levels == low).sum())
        for low, high in combinations(range(4), 2)
    ]
    assert ordering_accuracy(scores, levels, subjects).value == pytest.approx(np.mean(by_kind))
    lead = ordering_difference(scores, np.zeros(400), levels, subjects)
    assert lead.value == pytest.approx(np.mean(by_kind) - 0.5)


def test_intervals_cover_the_truth_when_a_subjects_rows_are_alike():
    random, covered = np.random.default_rng(0), []
    subjects = np.repeat(np.arange(90), 10)
    levels, pair_subjects = subjects % 2, np.arange(90)
    truth = stats.norm.cdf(1 / np.sqrt(2 * (1 + 0.3**2)))
    for _ in range(400):
        scores = levels + random.normal(size=90)[subjects] + random.normal(0, 0.3, 900)
        pairs = 2 * random.integers(45, size=(600, 2)) + [1, 0]
        estimates = (
            ordering_accuracy(scores, levels, subjects),
            pair_accuracy_interval(scores[::10], pairs, pair_subjects),
        )
        covered.append([one.low <= truth <= one.high for one in estimates])
    assert np.mean(covered, axis=0) == pytest.approx(0.95, abs=0.035)


def test_with_one_value_each_the_tests_are_the_textbook_ones():
    random = np.random.default_rng(1)
    values, others, subjects = random.normal(0.4, 1, 25), random.normal(size=25), np.arange(25)
    tested = mean_test(values, subjects)
    assert tested.p == pytest.approx(stats.ttest_1samp(values, 0, alternative="greater").pvalue)
    assert tested.mean[1:] == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())
    wilson = stats.binomtest(int((values > 0).sum()), 25).proportion_ci(method="wilson")
    assert share(values > 0, subjects)[1:] == pytest.approx(wilson)
    welch = stats.ttest_ind(values, others, equal_var=False).statistic
    apart = difference_test(values, subjects, others, subjects + 25)
    assert apart.p == pytest.approx(stats.t.sf(welch, 24))
    paired = stats.ttest_rel(values, others, alternative="greater").pvalue
    assert difference_test(values, subjects, others, subjects).p == pytest.approx(paired)


def test_copies_of_a_subjects_value_add_no_certainty():
    values, subjects = np.random.default_rng(2).normal(size=12), np.arange(12)
    copies = np.repeat(values, 5), np.repeat(subjects, 5)
    assert mean_test(*copies).mean == pytest.approx(mean_test(values, subjects).mean)
    assert share(copies[0] > 0, copies[1]) == pytest.approx(share(values > 0, subjects))


def test_one_subject_gives_no_interval():
    with pytest.raises(Undefined):
        mean_test(np.arange(5.0), np.zeros(5))
    with pytest.raises(Undefined):
        ordering_accuracy(np.arange(4), np.array([0, 0, 1, 1]), np.array([0, 1, 2, 2]))
