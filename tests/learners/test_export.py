import lightgbm
import numpy as np
import pytest
from sklearn.ensemble import (
    BaggingClassifier,
    ExtraTreesRegressor,
    GradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.tree import DecisionTreeClassifier

from icu_models.errors import Refusal
from icu_models.learners.export import from_lightgbm, from_sklearn_trees

RNG = np.random.default_rng(0)
X = RNG.normal(size=(400, 4)).round(1)
X[RNG.random(400) < 0.2, 1] = np.nan
Y = (X[:, 0] + np.nan_to_num(X[:, 1], nan=2) + X[:, 2] + RNG.normal(size=400) > 0.5).astype(int)
# New rows fall exactly between the training values, and miss columns that were never missing.
NEW = np.where(RNG.random((2000, 4)) < 0.1, np.nan, RNG.integers(-40, 40, (2000, 4)) / 20)


def booster(x=X, y=Y, **settings):
    settings = {"verbosity": -1, "num_threads": 1, **settings}
    return lightgbm.train(settings, lightgbm.Dataset(x, y), 15)


@pytest.mark.parametrize(
    ("settings", "link"),
    [
        ({"objective": "binary"}, "logit"),
        ({"objective": "binary", "monotone_constraints": [1, -1, 1, 0]}, "logit"),
        ({"objective": "binary", "min_data_in_leaf": 1000}, "logit"),
        ({"use_missing": False}, "identity"),
        ({"boosting": "rf", "bagging_fraction": 0.5, "bagging_freq": 1}, "identity"),
        ({"objective": lambda score, _: (score - Y, np.ones(400))}, "identity"),
    ],
    ids=["binary", "monotone", "no split", "no missing", "forest", "own objective"],
)
def test_lightgbm_trees_predict_as_lightgbm_does(settings, link):
    model = booster(**settings)
    expected = model.predict(NEW, num_threads=1)
    np.testing.assert_allclose(from_lightgbm(model, link).predict(NEW), expected, atol=1e-12)


@pytest.mark.parametrize(
    "settings",
    [{"linear_tree": True}, {"zero_as_missing": True}, {"objective": "multiclass", "num_class": 2}],
)
def test_lightgbm_models_that_plain_trees_cannot_express_are_refused(settings):
    with pytest.raises(Refusal, match="cannot be saved"):
        from_lightgbm(booster(**settings))


@pytest.mark.parametrize(
    "model", [DecisionTreeClassifier(), RandomForestClassifier(10), ExtraTreesRegressor(10)]
)
def test_scikit_learn_trees_predict_as_it_does_even_on_a_threshold(model):
    model.set_params(random_state=0).fit(X, Y)
    expected = model.predict_proba(NEW)[:, 1] if hasattr(model, "classes_") else model.predict(NEW)
    np.testing.assert_allclose(from_sklearn_trees(model).predict(NEW), expected, atol=1e-12)


@pytest.mark.parametrize("model", [GradientBoostingClassifier(), BaggingClassifier()])
def test_other_ensembles_are_not_mistaken_for_a_forest(model):
    model.set_params(n_estimators=2).fit(np.nan_to_num(X), Y)
    with pytest.raises(Refusal, match=type(model).__name__):
        from_sklearn_trees(model)
