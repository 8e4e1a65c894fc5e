"""A neural network with one hidden layer."""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from icu_models.learners.base import Learner
from icu_models.learners.terms import Standardised
from icu_models.predictors import Network


class NeuralNetwork(Learner):
    """Logistic hidden units (R's nnet), on standardised columns.

    The weight decay is `decay` times the number of columns: wide inputs overfit sooner.
    """

    def __init__(
        self, units: int = 6, decay: float = 0.2, steps: int = 100, random_state: Any = None
    ) -> None:
        self.units = units
        self.decay = decay
        self.steps = steps
        self.random_state = random_state

    def _fit(self, x: np.ndarray, y: np.ndarray) -> Network:
        columns = Standardised.of(x)
        model = MLPClassifier(
            (self.units,),
            activation="logistic",
            solver="lbfgs",
            alpha=self.decay * x.shape[1],
            max_iter=self.steps,
            random_state=self.random_state,
        )
        # Stopping after a fixed number of steps is part of the method, as in nnet.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(columns.design[:, 1:], y)
        weights = model.coefs_[0] / columns.scale[:, None]
        return Network(
            weights=(weights,),
            biases=(model.intercepts_[0] - columns.centre @ weights,),
            output=model.coefs_[1][:, 0],
            intercept=float(model.intercepts_[1][0]),
            link="logit",
        )
