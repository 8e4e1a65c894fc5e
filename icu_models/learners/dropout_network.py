"""A neural network that is trained with dropout, which scikit-learn's lacks."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from icu_models.learners.base import Learner, draw_seed
from icu_models.predictors import Network

BATCH_ROWS = 256
LEARNING_RATE = 2e-3
WEIGHT_DECAY = 0.05
INPUT_DROPOUT = 0.3
HIDDEN_DROPOUT = 0.5


class DropoutNetwork(Learner):
    """One layer of rectified units, fitted by AdamW. A missing value counts as the mean.

    Dropping inputs at random keeps it from leaning on any one column (Srivastava et al. 2014).
    """

    accepts_nan = True

    def __init__(self, units: int = 128, epochs: int = 20, random_state: Any = None) -> None:
        self.units = units
        self.epochs = epochs
        self.random_state = random_state

    def _fit(self, x: np.ndarray, y: np.ndarray) -> Network:
        columns = pd.DataFrame(x)
        centre = columns.mean().fillna(0.0).to_numpy()
        scale = np.where(columns.max() > columns.min(), columns.std(), np.inf)
        standard = np.nan_to_num((x - centre) / scale).astype(np.float32)
        into, bias, out, intercept = self._descend(standard, y.astype(np.float32))
        into = into / scale[:, None]
        biases = (bias - centre @ into,)
        return Network((into,), biases, out, "relu", float(intercept[0]), "logit", centre)

    def _descend(self, x: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
        random = np.random.default_rng(draw_seed(self.random_state))
        start = (
            random.normal(0, 0.03, (x.shape[1], self.units)),
            np.zeros(self.units),
            random.normal(0, 0.03, self.units),
            logit([y.mean()]),
        )
        parameters = [part.astype(np.float32) for part in start]
        moments = [(np.zeros_like(part), np.zeros_like(part)) for part in parameters]
        batches = [
            rows
            for _ in range(self.epochs)
            for rows in np.array_split(random.permutation(len(y)), max(len(y) // BATCH_ROWS, 8))
            if len(rows)
        ]
        for step, rows in enumerate(batches, start=1):
            rate = LEARNING_RATE * (1 - step / len(batches))
            gradients = _gradients(parameters, x[rows], y[rows], random)
            for part, (mean, square), gradient in zip(parameters, moments, gradients, strict=True):
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient**2 - square)
                size = np.sqrt(square / (1 - 0.99**step)) + 1e-8
                part -= rate * (mean / size + WEIGHT_DECAY * part)
        return [part.astype(float) for part in parameters]


def _gradients(
    parameters: list[np.ndarray], x: np.ndarray, y: np.ndarray, random: np.random.Generator
) -> list[np.ndarray]:
    """Of the mean log-loss, with a fresh choice of inputs and units dropped."""

    def kept(like: np.ndarray, dropout: float) -> np.ndarray:
        return (random.random(like.shape, np.float32) > dropout) / np.float32(1 - dropout)

    into, bias, out, intercept = parameters
    inputs = x * kept(x, INPUT_DROPOUT)
    signal = inputs @ into + bias
    gate = (signal > 0) * kept(signal, HIDDEN_DROPOUT)
    hidden = signal * gate
    error = (expit(hidden @ out + intercept) - y) / len(y)
    back = np.outer(error, out) * gate
    return [inputs.T @ back, back.sum(axis=0), error @ hidden, error.sum(keepdims=True)]
