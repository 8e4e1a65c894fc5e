import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError

from icu_models.learners.ldss import LDSS
from icu_models.learners.nldss import NLDSS
from icu_models.metrics.ordering import pair_accuracy


def problem(seed, rows=150, columns=5):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, columns))
    truth = x @ random.normal(size=columns) + random.normal(size=rows)
    steps = np.arange(rows - 1)[:, None] + [1, 0]
    return x, ordered(truth, 200, random), steps, random.uniform(0.5, 3, rows - 1)


def ordered(truth, count, random):
    pairs = random.integers(len(truth), size=(count, 2))
    return np.where(truth[pairs[:, :1]] > truth[pairs[:, 1:]], pairs, pairs[:, ::-1])


def pair_terms(scores, pairs, steps, gaps, order, smooth, h):
    """The last two terms of equation 3, as the paper prints them."""
    a = 1 - (scores[pairs[:, 0]] - scores[pairs[:, 1]])
    loss = np.select([a < -h, a > h], [0, a], (a + h) ** 2 / (4 * h))
    rates = (scores[steps[:, 0]] - scores[steps[:, 1]]) / gaps
    return order * loss.mean() + smooth * (rates**2).mean()


@pytest.mark.parametrize("seed", range(4))
def test_value_gradient_and_hessian_are_those_of_equation_3(seed):
    x, *pairs = problem(seed)
    objective = LDSS(30, 4, 0.3).objective(x, *pairs)
    w = np.random.default_rng(seed).normal(size=5) / 2

    def equation(w):
        return w @ w / 2 + pair_terms(x @ w, *pairs, 30, 4, 0.3)

    def gradient(w):
        return objective.gradient(w, objective.shortfall(w))

    assert objective.value(w, objective.shortfall(w)) == pytest.approx(equation(w))
    assert gradient(w) == pytest.approx(approx_fprime(w, equation), abs=1e-4)
    hessian = objective.hessian(objective.shortfall(w))
    assert hessian == pytest.approx(approx_fprime(w, gradient), abs=1e-4)


@pytest.mark.parametrize("positive", [False, True])
@pytest.mark.parametrize(
    ("order", "smooth", "h"), [(0.1, 0, 0.5), (30, 4, 0.1), (1e4, 0, 0.5), (1e4, 1e3, 0.9)]
)
def test_optimum_is_a_general_solvers(order, smooth, h, positive):
    x, *pairs = problem(7)
    general = minimize(
        lambda w: w @ w / 2 + pair_terms(x @ w, *pairs, order, smooth, h),
        np.zeros(5),
        method="L-BFGS-B",
        jac="3-point",
        bounds=[(0 if positive else None, None)] * 5,
        tol=1e-14,
    )
    fit = LDSS(order, smooth, h, positive).fit(x, *pairs)
    assert fit.coef_ == pytest.approx(general.x, abs=1e-4)
    assert fit.n_iter_ < 30
    assert (fit.coef_.min() >= 0) == positive


@pytest.mark.parametrize("seed", range(3))
def test_the_optimum_above_a_floor_is_a_general_solvers(seed):
    x, *pairs = problem(seed)
    floor = np.array([0, 0.3, 0, 1.5, 0.05])
    theirs = minimize(
        lambda w: w @ w / 2 + pair_terms(x @ w, *pairs, 30, 4, 0.5),
        floor + 1,
        bounds=[(least, None) for least in floor],
        tol=1e-14,
    )
    ours = LDSS(30, 4, positive=True, floor=floor).fit(x, *pairs).coef_
    assert ours == pytest.approx(theirs.x, abs=1e-4)
    assert np.isclose(ours, floor)[floor > 0].any()


@pytest.mark.parametrize("ranker", [LDSS, NLDSS])
def test_a_column_with_a_floor_counts_though_the_pairs_say_otherwise(ranker):
    random = np.random.default_rng(0)
    x = random.uniform(size=(300, 2))
    pairs = ordered(x[:, 0] - x[:, 1], 900, random)
    fit = ranker(positive=True, floor=[0, 0.5]).fit(x, pairs)
    assert (fit.predict(x + np.array([0, 1])) - fit.predict(x)).min() >= 0.5 - 1e-9
    with pytest.raises(ValueError, match="positive"):
        ranker(floor=0.5).fit(x, pairs)


@pytest.mark.parametrize("ranker", [LDSS(10), NLDSS(10, n_trees=200, learning_rate=0.5)])
def test_smoothness_moves_weight_off_a_jumpy_signal(ranker):
    random = np.random.default_rng(0)
    truth = np.sin(np.arange(2000) / 40) * 2
    slow, jumpy = truth + np.sin(np.arange(2000) / 23), truth + random.normal(0, 0.4, 2000)
    x, steps = np.column_stack([slow, jumpy]), np.arange(1999)[:, None] + [1, 0]
    pairs = ordered(truth, 2000, random)
    rough, smooth = (
        clone(ranker).set_params(lambda_smooth=weight).fit(x, pairs, steps).predict(x)
        for weight in (0, 100)
    )
    assert np.diff(smooth).std() / smooth.std() < np.diff(rough).std() / rough.std() / 2


def test_the_trees_follow_the_gradient_of_the_same_objective():
    x, *pairs = problem(1, rows=40)
    _, objective = NLDSS(30, 4, 0.3).objective(len(x), *pairs)
    numerical = approx_fprime(x[:, 0], lambda scores: pair_terms(scores, *pairs, 30, 4, 0.3))
    per_pair = 30 / len(pairs[0])
    assert per_pair * objective.derivatives(x[:, 0])[0] == pytest.approx(numerical, abs=1e-5)


def test_trees_learn_an_order_that_no_line_can_and_can_be_kept_monotone():
    random = np.random.default_rng(0)
    x, new = random.normal(size=(2, 1500, 2))
    pairs, checks = (ordered(np.abs(rows[:, 0]), 3000, random) for rows in (x, new))
    assert pair_accuracy(LDSS().fit(x, pairs).predict(new), checks) < 0.6
    assert pair_accuracy(NLDSS(n_trees=40).fit(x, pairs).predict(new), checks) > 0.9
    bound = NLDSS(n_trees=40, positive=True).fit(x, pairs)
    assert (bound.predict(new + 0.3) >= bound.predict(new)).all()


@pytest.mark.parametrize("ranker", [LDSS, NLDSS])
@pytest.mark.parametrize(
    ("settings", "given"),
    [
        ({}, {"pairs": [[0, 3]]}),
        ({}, {"pairs": [[-1, 0]]}),
        ({}, {"pairs": [0, 1]}),
        ({}, {"pairs": [[0.0, 1.0]]}),
        ({"lambda_smooth": 1}, {"pairs": [[0, 1]], "steps": [[1, 0]], "gaps": 0}),
        ({"huber_width": 1}, {"pairs": [[0, 1]]}),
    ],
)
def test_nonsense_is_rejected(ranker, settings, given):
    with pytest.raises(ValueError, match=r"Pairs|time between|huber_width"):
        ranker(**settings).fit(np.eye(3), **given)


def test_an_unfinished_or_missing_fit_does_not_pass_silently():
    x, *pairs = problem(0)
    with pytest.warns(ConvergenceWarning):
        LDSS(1e4, max_iter=1).fit(x, *pairs)
    with pytest.raises(NotFittedError):
        LDSS().predict(x)
