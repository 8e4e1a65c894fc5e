from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, ndtr

from icu_models.errors import Refusal
from icu_models.predictors import Basis, Ensemble, Factor, Linear, Network, Shape, Trees, trees
from icu_models.predictors.base import distinct_rows

NAN = np.nan


def random_nodes(rng, splits):
    """One tree as lists of pointers, grown by splitting random leaves."""
    left = np.full(2 * splits + 1, -1)
    for made in range(splits):
        left[rng.choice(np.flatnonzero(left[: 2 * made + 1] < 0))] = 2 * made + 1
    return {
        "left": left,
        "right": left + 1,
        "column": rng.integers(3, size=len(left)),
        "number": rng.normal(size=len(left)).round(1),
        "missing_left": rng.random(len(left)) < 0.5,
    }


def follow(nodes, row):
    at = 0
    while nodes["left"][at] >= 0:
        value = row[nodes["column"][at]]
        goes_left = nodes["missing_left"][at] if np.isnan(value) else value <= nodes["number"][at]
        at = nodes["left" if goes_left else "right"][at]
    return nodes["number"][at]


def test_each_shape_of_term():
    terms = [[Factor(0, shape, 2.0)] for shape in Shape] + [[Factor(0), Factor(1, Shape.ABOVE, 1)]]
    design = Basis.of(2, terms, fill=[1, 0]).expand(np.array([[5, 3], [2, 0], [NAN, 4]]))
    assert design.tolist() == [
        [1, 3, 3, 0, 1, 0, 10],
        [1, 0, 0, 0, 0, 0, 0],
        [1, -1, 0, 1, 0, 1, 3],
    ]


@pytest.mark.parametrize("shape", [Shape.LINEAR, Shape.ABOVE, Shape.BELOW, Shape.STEP])
def test_a_missing_value_without_a_stand_in_gives_no_number(shape):
    assert np.isnan(Linear(Basis.of(1, [[Factor(0, shape)]]), np.ones(1)).predict([[NAN]])).all()


@pytest.mark.parametrize(("link", "inverse"), [("logit", expit), ("probit", ndtr)])
def test_links(link, inverse):
    x = np.array([-900, -8, -1, 0, 2, 900.0])
    risk = Linear.on_columns([1], 0.5, link).predict(x[:, None])
    np.testing.assert_allclose(risk, inverse(x + 0.5), rtol=1e-12)


def test_a_network_and_an_ensemble_worked_by_hand():
    layer = np.array([[1.0, -1.0], [2.0, 0.0]])
    network = Network(
        (layer,), (np.array([0.0, 1.0]),), np.array([1.0, 10]), "relu", fill=np.ones(2)
    )
    x = [[3, 1], [-1, NAN]]
    assert network.predict(x).tolist() == [5, 21]
    half = Linear.on_columns([0, 0], link="logit", fill=[0, 0])
    assert Ensemble((network, half), np.array([2.0, 4.0]), 1.0).predict(x).tolist() == [13, 45]


@pytest.mark.parametrize("large", [(255, 256, 400), (126, 127)], ids=["compiled", "swept"])
@pytest.mark.parametrize("seed", range(3))
def test_numpy_and_compiled_trees_agree_with_a_plain_walk_and_each_other(seed, large, monkeypatch):
    rng = np.random.default_rng(seed)
    forest = [random_nodes(rng, splits) for splits in (0, 1, 2, 7, 30, *large, 3, 3)]
    parts = [Trees.from_nodes(3, [0], **nodes) for nodes in forest]
    fields = ("sizes", "column", "number", "missing_left")
    model = Trees(3, *(np.concatenate([getattr(part, name) for part in parts]) for name in fields))
    x = rng.choice([NAN, np.inf, -np.inf, *np.arange(-20, 20) / 10], size=(1100, 3))
    few, one = model.predict(x), model.predict(x[:1])
    monkeypatch.setattr(trees, "COMPILED_FROM", 0)
    np.testing.assert_array_equal(model.predict(x), few)
    assert one[0] == few[0]
    expected = [sum(follow(nodes, row) for nodes in forest) for row in x[-100:]]
    np.testing.assert_allclose(few[-100:], expected, atol=1e-12)


def test_a_column_may_have_more_thresholds_than_a_short_integer_counts():
    count = 40_000
    number = np.column_stack([np.arange(count), np.zeros(count), np.ones(count)]).ravel()
    stumps = Trees(1, np.full(count, 3), np.tile([0, -1, -1], count), number, number < 0)
    x = np.arange(0, count, 1000.0)
    np.testing.assert_array_equal(stumps.predict(x[:, None]), x)


STUMP = Trees(2, np.array([3]), np.array([1, -1, -1]), np.array([0.5, 1, 2]), np.zeros(3, bool))
LINE = Linear.on_columns([1, 2])


@pytest.mark.parametrize("model", [STUMP, LINE, Ensemble((STUMP, LINE), np.ones(2))])
def test_no_rows_give_no_predictions_and_wrong_columns_are_refused(model):
    assert model.predict(np.empty((0, 2))).shape == (0,)
    with pytest.raises(Refusal, match="takes 2 columns"):
        model.predict(np.zeros((1, 3)))


@pytest.mark.parametrize(
    ("model", "change", "fault"),
    [
        (STUMP, {"column": np.array([2, -1, -1])}, "no column"),
        (STUMP, {"column": np.array([1, -2, -1])}, "no column"),
        (STUMP, {"column": np.array([1, 1, -1])}, "outside itself"),
        (STUMP, {"column": np.array([-1, 1, -1])}, "cycle"),
        (STUMP, {"sizes": np.array([5])}, "sizes"),
        (STUMP, {"sizes": np.array([0, 3])}, "sizes"),
        (STUMP, {"number": np.array([NAN, 1, 2])}, "missing numbers"),
        (STUMP, {"link": "exec"}, "link"),
        (LINE, {"weights": np.ones(3)}, "shape"),
        (LINE, {"intercept": np.inf}, "intercept"),
        (LINE.basis, {"width": 1}, "no column"),
        (LINE.basis, {"shape": np.array([[1], [9]])}, "unknown term"),
        (Ensemble((LINE,), np.ones(1)), {"members": (LINE, Linear.on_columns([1]))}, "same col"),
    ],
)
def test_parts_that_do_not_fit_together_are_refused(model, change, fault):
    with pytest.raises(Refusal, match=fault):
        replace(model, **change)


def test_pointers_that_loop_are_refused():
    nodes = random_nodes(np.random.default_rng(0), 3)
    nodes["left"][-1] = nodes["right"][-1] = 0
    with pytest.raises(Refusal, match="cycle"):
        Trees.from_nodes(3, [0], **nodes)


@pytest.mark.parametrize("count", [0, 1, 500])
def test_distinct_rows_rebuild_the_matrix(count):
    x = np.random.default_rng(0).choice([0, 3, np.nan], (count, 4))
    distinct, place = distinct_rows(x)
    np.testing.assert_array_equal(distinct[place], x)
    assert len(distinct) == len(np.unique(np.nan_to_num(x, nan=-1), axis=0))
