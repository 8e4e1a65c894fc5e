import json
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.exceptions import FitFailedWarning
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

from icu_models.errors import Refusal
from icu_models.learners.folds import assign_folds
from icu_models.learners.logistic import LogisticRegression
from icu_models.learners.neural_network import NeuralNetwork
from icu_models.learners.outer import cross_validate
from icu_models.learners.super_learner import SuperLearner, squared_error
from icu_models.learners.tree_ensembles import RandomForest
from icu_models.learners.weights import convex_weights
from icu_models.progress import listening

RNG = np.random.default_rng(0)
X = RNG.normal(size=(300, 4))
Y = RNG.binomial(1, expit(-1.5 + 1.5 * X[:, 0] + 2 * (X[:, 1] > 0.8)))
LOGISTIC = ("logistic", LogisticRegression())
TREE = ("tree", DecisionTreeClassifier(max_depth=3))
MEMORISER = ("memoriser", KNeighborsClassifier(1))
RANDOM = [LOGISTIC, ("forest", RandomForest(trees=10)), ("network", NeuralNetwork(steps=10))]


class Constant(ClassifierMixin, BaseEstimator):
    def __init__(self, risk, fails_on_rows=None):
        self.risk = risk
        self.fails_on_rows = fails_on_rows

    def fit(self, X, y):
        if len(X) == self.fails_on_rows:
            raise ArithmeticError("no fit\nfor [37.5, 120]")
        return self

    def predict_proba(self, X):
        return np.tile([1 - self.risk, self.risk], (len(X), 1))


class Contrary(Constant):
    def predict_proba(self, X):
        return expit(X[:, :1] * [5, -5])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("library", [[LOGISTIC], [LOGISTIC, TREE]])
def test_it_is_a_scikit_learn_classifier(library):
    results = check_estimator(SuperLearner(library, folds=2))
    assert sum(result["status"] == "passed" for result in results) > 40


def test_a_library_of_one_has_weight_one():
    model = SuperLearner([LOGISTIC]).fit(X, Y)
    assert model.weights_ == {"logistic": 1.0}
    expected = LogisticRegression().fit(X, Y).predict_proba(X)
    np.testing.assert_allclose(model.predict_proba(X), expected)


@pytest.mark.parametrize(
    "broken",
    [Constant(np.nan), Constant(1.5), Constant(0.2, fails_on_rows=270), Constant(0.2, 300)],
    ids=["nan", "no probability", "fails in folds", "fails on all rows"],
)
def test_a_broken_learner_is_reported_and_left_out(broken):
    with pytest.warns(FitFailedWarning, match="broken"):
        model = SuperLearner([("broken", broken), LOGISTIC, TREE]).fit(X, Y)
    sound = SuperLearner([LOGISTIC, TREE]).fit(X, Y)
    assert model.weights_ == {"broken": 0.0, **sound.weights_}
    assert sum(model.weights_.values()) == pytest.approx(1)
    assert np.isnan(model.cv_predictions_[:, 0]).all()
    np.testing.assert_array_equal(model.predict_proba(X), sound.predict_proba(X))
    assert model.summary()[0]["failure"]
    assert "37.5" not in json.dumps(model.summary(), allow_nan=False)


@pytest.mark.parametrize(
    ("model", "y", "message"),
    [
        (SuperLearner([("broken", Constant(np.nan))]), Y, "Every learner failed: broken"),
        (SuperLearner([]), Y, "at least one learner"),
        (SuperLearner([LOGISTIC, LOGISTIC]), Y, "different name"),
        (SuperLearner([LOGISTIC], folds=1), Y, "at least 2 folds"),
        (SuperLearner([LOGISTIC]), np.arange(300) == 0, "at least 2 patients"),
        (SuperLearner([LOGISTIC]), np.zeros(300), "one class"),
    ],
)
def test_what_cannot_be_fitted_is_refused(model, y, message):
    with pytest.raises(Refusal, match=message):
        model.fit(X, y)


def test_each_cross_validated_prediction_matches_its_row_however_rows_are_shuffled():
    patients, order = np.arange(300), np.random.default_rng(1).permutation(300)
    model = SuperLearner([LOGISTIC]).fit(X, Y, patients)
    frame, outcome = pd.DataFrame(X).iloc[order], pd.Series(Y).iloc[order]
    shuffled = SuperLearner([LOGISTIC]).fit(frame, outcome, pd.Series(patients).iloc[order])
    np.testing.assert_allclose(shuffled.cv_predictions_, model.cv_predictions_[order], atol=1e-9)

    split = PredefinedSplit(model.fold_)
    expected = cross_val_predict(LogisticRegression(), X, Y, cv=split, method="predict_proba")[:, 1]
    np.testing.assert_allclose(model.cv_predictions_[:, 0], expected)
    loss = (expected - Y) ** 2
    assert model.cv_risk_["logistic"] == pytest.approx(loss.mean())
    assert model.cv_risk_se_["logistic"] == pytest.approx(loss.std(ddof=1) / np.sqrt(300))


def test_a_patients_second_stay_cannot_reward_a_learner_that_memorises():
    x, y, patients = np.vstack([X, X]), np.tile(Y, 2), np.tile([f"p{i}" for i in range(300)], 2)
    grouped = SuperLearner([LOGISTIC, MEMORISER]).fit(x, y, patients)
    np.testing.assert_array_equal(grouped.fold_[:300], grouped.fold_[300:])
    assert grouped.discrete_ == "logistic"
    assert SuperLearner([LOGISTIC, MEMORISER]).fit(x, y).discrete_ == "memoriser"


def test_a_repeated_stay_does_not_shrink_the_standard_error():
    risk, patients = expit(X[:, 0]), np.arange(300)
    twice = squared_error(np.tile(risk, 2), np.tile(Y, 2), np.tile(patients, 2))
    assert twice == pytest.approx(squared_error(risk, Y, patients))


@pytest.mark.parametrize("seed", range(5))
def test_folds_keep_patients_whole_and_share_out_deaths_and_rows(seed):
    rng = np.random.default_rng(seed)
    patients, died = rng.integers(1500, size=1000), rng.random(1000) < 0.1
    fold = assign_folds(died, patients, 10, seed)
    assert pd.Series(fold).groupby(patients).nunique().max() == 1
    assert np.ptp(np.bincount(fold, died)) <= 1
    assert np.ptp(np.bincount(fold)) <= 1
    assert (fold != assign_folds(died, patients, 10, seed + 1)).any()


def test_rows_without_a_patient_are_patients_of_their_own():
    assert len(set(assign_folds(np.zeros(6), ["a", "a", None, None, None, None], 5))) == 5


def test_groups_of_the_wrong_length_are_refused():
    with pytest.raises(Refusal, match="300 rows but 2 groups"):
        SuperLearner([LOGISTIC]).fit(X, Y, [1, 2])


@pytest.mark.parametrize("seed", range(20))
def test_no_shift_of_weight_between_learners_lowers_the_error(seed):
    rng = np.random.default_rng(seed)
    z = expit(X[:, :1] * rng.normal(1, 1, 8) + rng.normal(size=(300, 8)) * rng.random(8) - 1)
    z[:, 1], z[:, 2] = z[:, 0], 0.0
    weights = convex_weights(z, Y)
    slopes = z.T @ (z @ weights - Y)
    assert weights.min() >= 0
    assert weights.sum() == pytest.approx(1)
    np.testing.assert_allclose(slopes[weights > 0], slopes.min(), atol=1e-8)


def test_a_perfect_learner_takes_all_the_weight():
    assert convex_weights(np.column_stack([Y * 0.5, Y]), Y).tolist() == [0, 1]


def test_the_seed_fixes_every_learner_even_inside_a_pipeline():
    library = [("extra", make_pipeline(ExtraTreesClassifier(3, max_depth=3)))]
    first, again, other = (
        SuperLearner(library, folds=2, random_state=seed).fit(X, Y).predict_proba(X)
        for seed in (1, 1, 2)
    )
    np.testing.assert_array_equal(first, again)
    assert (first != other).any()


def test_it_takes_regressors_named_columns_missing_values_and_word_labels():
    frame = pd.DataFrame(X, columns=list("abcd")).assign(d=np.where(X[:, 3] > 1, np.nan, 0))
    by_name = make_pipeline(make_column_transformer(("passthrough", ["a"])), LinearRegression())
    library = {"line": by_name, "boosting": HistGradientBoostingClassifier(max_iter=5)}
    model = SuperLearner(library, folds=2).fit(frame, np.where(Y, "died", "alive"))
    assert not model.failures_
    assert Y[model.predict(frame) == "died"].mean() > 2 * Y[model.predict(frame) == "alive"].mean()


def test_the_export_drops_learners_without_weight_even_foreign_ones():
    model = SuperLearner([*RANDOM, ("useless", Contrary(None))], folds=3).fit(X, Y)
    predictor = model.to_predictor()
    assert model.weights_["useless"] == 0
    assert predictor.weights.tolist() == [weight for weight in model.weights_.values() if weight]
    np.testing.assert_allclose(predictor.predict(X), model.predict_proba(X)[:, 1])


def test_a_foreign_learner_with_weight_is_refused_by_name_on_export():
    with pytest.raises(Refusal, match=r"memoriser \(KNeighborsClassifier\)"):
        SuperLearner([MEMORISER], folds=2).fit(X, Y).to_predictor()


def test_progress_counts_every_fit():
    steps = []
    with listening(lambda label, done, total: steps.append((done, total))):
        SuperLearner([LOGISTIC, TREE], folds=3).fit(X, Y)
    assert steps == [(done, 8) for done in range(9)]


def test_outer_predictions_never_saw_their_own_patient():
    x, y, patients = np.vstack([X, X]), np.tile(Y, 2), np.tile(np.arange(300), 2)
    model = SuperLearner([LOGISTIC, MEMORISER], folds=3)
    outer = cross_validate(model, x, y, patients, folds=3)
    test = outer.fold == 1
    alone = model.fit(x[~test], y[~test], patients[~test])
    np.testing.assert_array_equal(outer.fold[:300], outer.fold[300:])
    np.testing.assert_array_equal(outer.ensemble[test], alone.predict_proba(x[test])[:, 1])
    np.testing.assert_array_equal(outer.discrete, outer.learners["logistic"])
    assert outer.weights.iloc[1].to_dict() == alone.weights_
    errors = outer.summary()["mse"]
    assert errors["Super Learner"] == pytest.approx(np.mean((outer.ensemble - y) ** 2))
    assert errors["memoriser"] > errors["Super Learner"]


def test_worker_processes_get_patient_data_without_a_file(tmp_path):
    class Watcher(Constant):
        def fit(self, X, y):
            assert not [path for path in tmp_path.rglob("*") if path.is_file()]
            return self

    with joblib.parallel_config("loky", n_jobs=2, temp_folder=str(tmp_path), max_nbytes=1):
        model = SuperLearner([("watcher", Watcher(0.2))], folds=2).fit(X, Y)
    assert model.weights_ == {"watcher": 1.0}


def test_a_dask_cluster_gives_the_single_process_result(unavailable, tmp_path):
    try:
        from distributed import Client, get_task_stream
    except ImportError:
        unavailable("the dask extra is not installed")
    model = SuperLearner(RANDOM, folds=2)
    alone = cross_validate(model, X, Y, folds=2)
    cluster = {"n_workers": 1, "threads_per_worker": 2, "local_directory": tmp_path}
    with (
        Client(host="127.0.0.1", dashboard_address=None, **cluster),
        joblib.parallel_config("dask"),
        get_task_stream() as tasks,
    ):
        spread = cross_validate(model, X, Y, folds=2)
    assert tasks.data
    np.testing.assert_array_equal(spread.ensemble, alone.ensemble)
    pd.testing.assert_frame_equal(spread.weights, alone.weights, check_exact=True)


def test_the_example_in_the_manual_runs(capsys):
    page = (Path(__file__).parents[2] / "docs/methods/super-learner.md").read_text(encoding="utf-8")
    exec(page.split("```python")[1].split("```")[0], {})
    assert "Discrete Super Learner" in capsys.readouterr().out
