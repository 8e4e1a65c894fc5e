import sys
from itertools import product

import numpy as np
import pytest
from scipy.special import expit, ndtr, ndtri
from scipy.stats import kstest, truncnorm
from sklearn.base import clone
from sklearn.metrics import roc_auc_score
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeRegressor

from icu_models.errors import Refusal
from icu_models.learners.adaptive_splines import AdaptiveSplines
from icu_models.learners.bart import Bart
from icu_models.learners.bart_sampler import LEAF, Chain, normals_above
from icu_models.learners.library import paper_library
from icu_models.learners.logistic import LogisticRegression
from icu_models.learners.neural_network import NeuralNetwork
from icu_models.learners.pruned_tree import errors_after_pruning
from icu_models.learners.super_learner import SuperLearner
from icu_models.learners.tree_ensembles import Boosting
from icu_models.predictors import ModelFile, Shape

each_learner = pytest.mark.parametrize("name", dict(paper_library()))


def seeded(name):
    learner = dict(paper_library())[name]
    return learner.set_params(random_state=0) if "random_state" in learner.get_params() else learner


def cohort(rows, seed):
    """Columns on scales as different as a ward's, and the true risks."""
    rng = np.random.default_rng(seed)
    z = rng.normal(size=(rows, 5))
    risk = expit(-1.5 + 1.5 * z[:, 0] - z[:, 1])
    return z * [0.01, 900, 1, 20, 5] + [7.4, 2000, 0, 80, 140], rng.binomial(1, risk), risk


@each_learner
def test_a_learner_finds_the_risk_of_new_patients_and_its_saved_form_agrees(name):
    x, y, _ = cohort(1000, 0)
    new, outcome, truth = cohort(2000, 1)
    learner = seeded(name).fit(x, y)
    risk = learner.predict_proba(new)[:, 1]
    assert roc_auc_score(outcome, risk) > roc_auc_score(outcome, truth) - 0.06
    assert np.mean((risk - truth) ** 2) < 0.3 * truth.var()
    assert risk.mean() == pytest.approx(truth.mean(), abs=0.03)

    saved = ModelFile("test", {}, {name: learner.to_predictor()}).to_bytes()
    np.testing.assert_allclose(
        ModelFile.load(saved).predictors[name].predict(new), risk, atol=1e-12
    )


@each_learner
@pytest.mark.filterwarnings("error")
def test_a_learner_copes_with_a_small_awkward_cohort_and_repeats_itself(name):
    x, y, _ = cohort(200, 2)
    rare = np.random.default_rng(0).random((200, 36)) < 0.02
    one_death = np.arange(200) == y.argmax()
    x = np.column_stack([x, np.full(200, 3.3), 2 * x[:, 0] + 1, x[:, 1], one_death, rare])
    first, second = (seeded(name).fit(x, y).predict_proba(x)[:, 1] for _ in range(2))
    assert roc_auc_score(y, first) > 0.7
    np.testing.assert_array_equal(first, second)


@each_learner
def test_a_learner_gives_the_overall_rate_when_every_column_is_constant(name):
    x, y = np.ones((100, 2)), np.arange(100) % 4 == 0
    assert seeded(name).fit(x, y).predict_proba(x)[0, 1] == pytest.approx(0.25, abs=0.04)


@each_learner
def test_a_learner_refuses_missing_values(name):
    x, y, _ = cohort(50, 0)
    x[0, 0] = np.nan
    with pytest.raises(ValueError, match="NaN"):
        seeded(name).fit(x, y)


def test_the_saved_network_predicts_as_scikit_learns_own():
    x, y, _ = cohort(300, 0)
    z = (x - x.mean(axis=0)) / x.std(axis=0)
    theirs = MLPClassifier((2,), "logistic", solver="lbfgs", alpha=1, random_state=0).fit(z, y)
    ours = NeuralNetwork(units=2, steps=200, random_state=0).fit(x, y).to_predictor()
    np.testing.assert_allclose(ours.predict(x), theirs.predict_proba(z)[:, 1], atol=1e-4)


def test_adaptive_splines_find_a_bend_and_a_product_and_nothing_else():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(3000, 6))
    y = rng.binomial(1, expit(-2 + x[:, 0] + 3 * np.maximum(-x[:, 0], 0) + x[:, 1] * (1 + x[:, 2])))
    basis = AdaptiveSplines().fit(x, y).to_predictor().basis
    assert set(basis.column[basis.shape == Shape.ABOVE]) == {0}
    assert basis.column[basis.shape[:, 1] != Shape.ONE].tolist() == [[1, 2]]
    assert basis.column.max() == 2


def test_boosting_stops_early_on_noise():
    x, y, _ = cohort(500, 0)
    noise = Boosting(random_state=0).fit(x[:, 2:], y).to_predictor()
    signal = Boosting(random_state=0).fit(x, y).to_predictor()
    assert len(noise.sizes) <= 30 < len(signal.sizes)


def test_pruning_at_all_prices_at_once_equals_scikit_learns_one_at_a_time():
    (x, y, _), (new, outcome, _) = cohort(500, 0), cohort(200, 1)
    tree = DecisionTreeRegressor(max_leaf_nodes=40, random_state=0).fit(x, y)
    prices = np.geomspace(1e-4, 0.1, 12)
    pruned = [clone(tree).set_params(ccp_alpha=price).fit(x, y) for price in prices]
    expected = [np.sum((one.predict(new) - outcome) ** 2) for one in pruned]
    np.testing.assert_allclose(errors_after_pruning(tree, prices, new, outcome), expected)


@pytest.mark.parametrize("bound", [-2.0, -0.1, 0.0, 1.0, 6.0])
def test_barts_latent_draws_are_truncated_normals(bound):
    draws = normals_above(np.full(20_000, bound), np.random.default_rng(0))
    assert kstest(draws, truncnorm(bound, np.inf).cdf).pvalue > 0.001


def test_barts_sampler_visits_trees_as_often_as_the_exact_posterior_says():
    rng, variance = np.random.default_rng(0), 0.5
    bins = rng.integers(2, size=(2, 40)).astype(np.uint8)
    target = rng.normal(size=40) + 1.2 * bins[0] * bins[1]

    def trees(rows, depth, unused):
        """(leaves, prior × likelihood) of every tree on two binary columns."""
        split = 0.95 / (1 + depth) ** 2
        part, covariance = target[rows], np.eye(rows.sum()) + variance
        density = np.exp(-part @ np.linalg.solve(covariance, part) / 2)
        yield 1, (1 - split) * density / np.sqrt(np.linalg.det(covariance))
        for column in unused:
            sides = [
                trees(rows & (bins[column] == v), depth + 1, unused - {column}) for v in (0, 1)
            ]
            for left, right in product(*sides):
                yield left[0] + right[0], split / 2 * left[1] * right[1]

    exact = np.bincount(*zip(*trees(np.ones(40, bool), 0, {0, 1}), strict=True))
    chain = Chain(bins, np.zeros(40), 0.0, 1, variance, seed=0)
    residual, visits = target.astype(np.float32), np.zeros(5)
    for _ in range(30_000):
        chain.update_trees(residual)
        visits[(chain.forest["state"] == LEAF).sum()] += 1
    np.testing.assert_allclose(visits / visits.sum(), exact / exact.sum(), atol=0.025)


def test_barts_one_sum_of_trees_is_close_to_the_mean_of_its_draws():
    rng = np.random.default_rng(0)
    x = rng.integers(10, size=(800, 3))
    y = rng.binomial(1, expit(x[:, 0] / 2 - 3)).astype(float)
    exported = Bart(trees=20, random_state=0).fit(x, y).to_predictor().predict(x)
    seed = np.random.RandomState(0).randint(2**31 - 1)
    chain = Chain(np.ascontiguousarray(x.T, np.uint8), y, ndtri(y.mean()), 20, 1.5**2 / 20, seed)
    chain.advance(100)
    draws = []
    for _ in range(20):
        chain.advance(15)
        draws.append(ndtr(chain.margin))
    assert np.abs(exported - np.mean(draws, axis=0)).mean() < 0.003


def test_a_missing_training_library_stops_the_fit_and_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    x, y, _ = cohort(100, 0)
    with pytest.raises(Refusal, match=r"\.\[train\]"):
        SuperLearner([("logistic", LogisticRegression()), ("boosting", Boosting())]).fit(x, y)


def test_the_default_super_learner_is_the_papers_twelve():
    x, y, _ = cohort(200, 3)
    model = SuperLearner(folds=2).fit(x, y)
    assert len(model.learners_) == 12
    np.testing.assert_allclose(model.to_predictor().predict(x), model.predict_proba(x)[:, 1])


def test_barts_sweeps_do_not_depend_on_the_order_in_which_rows_are_summed():
    rng = np.random.default_rng(0)
    bins, residual = rng.integers(0, 20, (3, 500), dtype=np.uint8), rng.normal(size=500)
    forests = []
    for order in (np.arange(500), rng.permutation(500)):
        chain = Chain(bins[:, order].copy(), np.zeros(500), 0.0, 10, 0.1, seed=0)
        ordered = residual[order]
        for _ in range(20):
            chain.update_trees(ordered)
        forests.append(chain.forest["value"])
    np.testing.assert_array_equal(*forests)
