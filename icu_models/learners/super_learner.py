"""The Super Learner (van der Laan, Polley and Hubbard 2007, doi:10.2202/1544-6115.1309)."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone, is_regressor
from sklearn.exceptions import FitFailedWarning
from sklearn.utils.validation import check_is_fitted

from icu_models.errors import Refusal
from icu_models.learners.base import BinaryClassifier, MissingLibrary, draw_seed
from icu_models.learners.export import export
from icu_models.learners.folds import assign_folds, group_codes
from icu_models.learners.library import paper_library
from icu_models.learners.parallel import run_all
from icu_models.learners.weights import convex_weights
from icu_models.predictors import Ensemble

Library = Sequence[tuple[str, Any]] | Mapping[str, Any]
Matrix: TypeAlias = np.ndarray | pd.DataFrame
ALL_ROWS = -1


class SuperLearner(BinaryClassifier):
    """The convex mix of a library's learners with the least cross-validated squared error.

    Parameters
    ----------
    library : (name, estimator) pairs, or None for the SICULA paper's twelve learners.
        Any scikit-learn classifier with `predict_proba`, or any regressor (clipped to 0-1).
    folds : the number of cross-validation folds.
    random_state : seeds the folds, and each learner whose own `random_state` is None.
    n_jobs : as in joblib; None follows the caller's `joblib.parallel_config`.

    Attributes
    ----------
    weights_ : each learner's weight, by name; 0 if it failed.
    cv_risk_, cv_risk_se_ : cross-validated mean squared error and its standard error, by name.
    cv_predictions_ : rows by learners, each made without that row's fold; NaN if it failed.
    fold_ : each row's fold.
    discrete_ : the name of the learner with the least error: the discrete Super Learner.
    learners_ : the learners fitted on all rows, by name.
    failures_ : why each of the others was left out, by name.
    """

    def __init__(
        self,
        library: Library | None = None,
        folds: int = 10,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.library = library
        self.folds = folds
        self.random_state = random_state
        self.n_jobs = n_jobs

    @property
    def accepts_nan(self) -> bool:  # type: ignore[override]
        """Missing values are passed on, unless every learner is known to refuse them."""
        if self.library is None:
            return False
        learners = dict(self.library).values()
        return any(getattr(learner, "accepts_nan", True) for learner in learners)

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Fit on all rows. Rows with the same `groups` label (patient) share a fold."""
        library = self._named_library()
        x, outcome = self._training_data(X, y)
        patients = group_codes(groups, len(outcome))
        if min(len(np.unique(patients[outcome == value])) for value in (0, 1)) < 2:
            raise Refusal("Cross-validation needs each outcome in at least 2 patients. Add data.")
        seed = draw_seed(self.random_state)
        self.fold_ = assign_folds(outcome, patients, self.folds, seed)
        self._fit_library(library, self._as_given(x), outcome, seed)
        self._combine(list(library), outcome, patients)
        return self

    def learner_risks(self, X: ArrayLike) -> dict[str, np.ndarray]:
        """Each fitted learner's own probability of the second class."""
        check_is_fitted(self)
        x = self._as_given(self._validated(X, reset=False))
        return {name: _risk_of(learner, x) for name, learner in self.learners_.items()}

    def summary(self) -> list[dict[str, Any]]:
        """One record per learner, ready for JSON or a DataFrame."""
        check_is_fitted(self)
        return [
            {
                "learner": name,
                "weight": weight,
                "cv_mse": self.cv_risk_.get(name),
                "cv_mse_se": self.cv_risk_se_.get(name),
                "failure": self.failures_.get(name),
            }
            for name, weight in self.weights_.items()
        ]

    def to_predictor(self) -> Ensemble:
        """The learners that have weight, as plain arrays."""
        check_is_fitted(self)
        used = self._used()
        members = tuple(export(self.learners_[name], name) for name in used)
        return Ensemble(members, np.array(list(used.values())))

    def _named_library(self) -> dict[str, Any]:
        library = paper_library() if self.library is None else self.library
        named = dict(library)
        if not named or len(named) < len(library):
            raise Refusal("A library needs at least one learner, and a different name for each.")
        return named

    def _as_given(self, x: np.ndarray) -> Matrix:
        """Learners get column names if the caller gave them: a pipeline may select by name."""
        names = getattr(self, "feature_names_in_", None)
        return x if names is None else pd.DataFrame(x, columns=names)

    def _fit_library(self, library: dict[str, Any], x: Matrix, y: np.ndarray, seed: int) -> None:
        jobs = [(name, fold) for fold in [*np.unique(self.fold_), ALL_ROWS] for name in library]
        tasks = [
            (_seeded(library[name], [seed, fold + 1, *name.encode()]), x, y, self.fold_ == fold)
            for name, fold in jobs
        ]
        attempts = run_all(_attempt, tasks, "Fitting the Super Learner", self.n_jobs)
        column = {name: index for index, name in enumerate(library)}
        self.cv_predictions_ = np.full((len(y), len(library)), np.nan)
        self.learners_: dict[str, Any] = {}
        self.failures_: dict[str, str] = {}
        for (name, fold), attempt in zip(jobs, attempts, strict=True):
            if attempt.failure or name in self.failures_:
                self.failures_.setdefault(name, attempt.failure)
                self.cv_predictions_[:, column[name]] = np.nan
            elif fold == ALL_ROWS:
                self.learners_[name] = attempt.learner
            else:
                self.cv_predictions_[self.fold_ == fold, column[name]] = attempt.risk
        reasons = "; ".join(f"{name} ({reason})" for name, reason in self.failures_.items())
        if not self.learners_:
            raise Refusal(f"Every learner failed: {reasons}. Check the data and the library.")
        if reasons:
            warnings.warn(f"Left out of the Super Learner: {reasons}", FitFailedWarning, 3)

    def _combine(self, names: list[str], y: np.ndarray, patients: np.ndarray) -> None:
        working = list(self.learners_)
        predictions = self.cv_predictions_[:, [names.index(name) for name in working]]
        weights = convex_weights(predictions, y).tolist()
        self.weights_ = dict.fromkeys(names, 0.0) | dict(zip(working, weights, strict=True))
        self.cv_risk_: dict[str, float] = {}
        self.cv_risk_se_: dict[str, float] = {}
        for name, risk in zip(working, predictions.T, strict=True):
            self.cv_risk_[name], self.cv_risk_se_[name] = squared_error(risk, y, patients)
        self.discrete_ = min(working, key=self.cv_risk_.__getitem__)

    def _used(self) -> dict[str, float]:
        return {name: weight for name, weight in self.weights_.items() if weight > 0}

    def _risk(self, x: np.ndarray) -> np.ndarray:
        total = np.zeros(len(x))
        for name, weight in self._used().items():
            risk = _risk_of(self.learners_[name], self._as_given(x))
            if not _are_probabilities(risk):
                raise Refusal(f"The learner {name} gave no probability for some rows. Check them.")
            total += weight * risk
        return total.clip(0.0, 1.0)


def squared_error(risk: np.ndarray, y: np.ndarray, patients: np.ndarray) -> tuple[float, float]:
    """The mean squared error, and its standard error with patients as the independent units."""
    loss = (risk - y) ** 2
    totals = np.bincount(patients, loss - loss.mean())
    return float(loss.mean()), float(np.sqrt(len(totals) * totals.var(ddof=1)) / len(y))


class _Attempt(NamedTuple):
    learner: Any = None
    risk: np.ndarray | None = None
    failure: str = ""


def _attempt(learner: Any, x: Matrix, y: np.ndarray, held_out: np.ndarray) -> _Attempt:
    """Predictions for the held-out rows or, if there are none, the learner fitted on all."""
    try:
        learner.fit(x[~held_out], y[~held_out].astype(int))
        risk = _risk_of(learner, x[held_out] if held_out.any() else x)
    except (MissingLibrary, MemoryError):
        raise
    except Exception as error:
        # Later lines of a message may quote the data.
        first_line = str(error).partition("\n")[0]
        return _Attempt(failure=f"{type(error).__name__}: {first_line}")
    if not _are_probabilities(risk):
        return _Attempt(failure="it predicted NaN, or a number outside 0 to 1")
    return _Attempt(risk=risk) if held_out.any() else _Attempt(learner=learner)


def _risk_of(learner: Any, x: Matrix) -> np.ndarray:
    if is_regressor(learner):
        return np.ravel(learner.predict(x)).clip(0.0, 1.0)
    return learner.predict_proba(x)[:, 1]


def _are_probabilities(risk: np.ndarray) -> bool:
    return bool((np.abs(risk - 0.5) <= 0.5 + 1e-9).all())


def _seeded(learner: Any, entropy: list[int]) -> Any:
    """A fresh copy, with every unset seed set, in a pipeline's steps too."""
    copy = clone(learner)
    unset = [
        name
        for name, value in copy.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    ]
    seeds = np.random.default_rng(entropy).integers(2**31 - 1, size=len(unset)).tolist()
    return copy.set_params(**dict(zip(unset, seeds, strict=True)))
