"""The scikit-learn contract, written once for all the classifiers here."""

from importlib import import_module
from types import ModuleType
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from icu_models.errors import Refusal
from icu_models.predictors import Predictor


class MissingLibrary(Refusal):
    """A fault of the installation, not of one learner, so it stops a whole Super Learner."""


def optional_library(name: str) -> ModuleType:
    """Import a library that only training needs."""
    try:
        return import_module(name)
    except ImportError as error:
        raise MissingLibrary(
            f"Training needs {name}, which is not installed. Install the `train` extra: "
            'pip install ".[train]" in the checkout.'
        ) from error


def draw_seed(random_state: Any) -> int:
    """A whole number from anything that scikit-learn takes as a `random_state`."""
    return int(check_random_state(random_state).randint(2**31 - 1))


class BinaryClassifier(ClassifierMixin, BaseEstimator):
    """Validation and prediction for two classes, given `_risk`."""

    accepts_nan = False

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = self.accepts_nan
        return tags

    def _risk(self, x: np.ndarray) -> np.ndarray:
        """The probability of the second class."""
        raise NotImplementedError

    def _validated(self, *data: ArrayLike, reset: bool) -> Any:
        finite = "allow-nan" if self.accepts_nan else True
        return validate_data(self, *data, reset=reset, dtype=np.float64, ensure_all_finite=finite)

    def _training_data(self, X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """The matrix as floats, and the outcome as 0.0 or 1.0."""
        x, labels = self._validated(X, y, reset=True)
        check_classification_targets(labels)
        self.classes_, outcome = np.unique(labels, return_inverse=True)
        if len(self.classes_) > 2:
            raise Refusal("Only binary classification is supported. Give two outcomes.")
        if len(self.classes_) < 2:
            raise Refusal("The outcome has only one class. Training needs examples of both.")
        return x, outcome.astype(np.float64)

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        risk = self._risk(self._validated(X, reset=False))
        return np.column_stack([1 - risk, risk])

    def predict(self, X: ArrayLike) -> np.ndarray:
        likelier = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likelier]


class Learner(BinaryClassifier):
    """A classifier whose fit is a plain-array predictor, so what is saved is what was validated."""

    def _fit(self, x: np.ndarray, y: np.ndarray) -> Predictor:
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.predictor_ = self._fit(*self._training_data(X, y))
        return self

    def _risk(self, x: np.ndarray) -> np.ndarray:
        # A mean of many ones can round to just over one.
        return self.predictor_.predict(x).clip(0.0, 1.0)

    def to_predictor(self) -> Predictor:
        check_is_fitted(self)
        return self.predictor_
