"""A small feed-forward network with one output."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from icu_models.predictors.base import Link, Predictor, in_blocks, require, require_numbers

ACTIVATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "logistic": lambda signal: 0.5 + 0.5 * np.tanh(0.5 * signal),
    "tanh": np.tanh,
    "relu": lambda signal: np.maximum(signal, 0.0),
}


@dataclass(frozen=True, eq=False)
class Network(Predictor):
    """Hidden layers (`weights[i]` is inputs by units), then a weighted sum of the last one."""

    weights: tuple[np.ndarray, ...]
    biases: tuple[np.ndarray, ...]
    output: np.ndarray
    activation: Literal["logistic", "tanh", "relu"] = "logistic"
    intercept: float = 0.0
    link: Link = "identity"
    fill: np.ndarray | None = None
    """Stands in for NaN, by column. Without it a NaN makes the prediction NaN."""

    @property
    def n_columns(self) -> int:
        return len(self.weights[0])

    def _check(self) -> None:
        require(self.activation in ACTIVATIONS, "unknown activation")
        require(len(self.weights) == len(self.biases) > 0, "wrong number of layers")
        width = self.n_columns
        for weights, biases in zip(self.weights, self.biases, strict=True):
            require_numbers(weights, (width, len(biases)), "layer weights")
            width = len(biases)
            require_numbers(biases, (width,), "layer biases")
        require_numbers(self.output, (width,), "output weights")
        if self.fill is not None:
            require_numbers(self.fill, (self.n_columns,), "fill values")

    def _sum(self, x: np.ndarray) -> np.ndarray:
        return in_blocks(self._forward, x)

    def _forward(self, signal: np.ndarray) -> np.ndarray:
        if self.fill is not None:
            signal = np.where(np.isnan(signal), self.fill, signal)
        for weights, biases in zip(self.weights, self.biases, strict=True):
            signal = ACTIVATIONS[self.activation](signal @ weights + biases)
        return signal @ self.output
