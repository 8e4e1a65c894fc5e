"""What all predictors share: the link, and the checks on their parts and inputs."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from icu_models.errors import Refusal

Link = Literal["identity", "logit", "probit"]
BLOCK_ROWS = 1024


def logistic(margin: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0.0, -margin))


def normal_cdf(margin: np.ndarray) -> np.ndarray:
    return 0.5 * np.vectorize(math.erfc, otypes=[float])(-margin / math.sqrt(2))


INVERSE_LINKS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "identity": np.asarray,
    "logit": logistic,
    "probit": normal_cdf,
}


def require(condition: object, fault: str) -> None:
    if not condition:
        raise Refusal(f"The model is not valid: {fault}.")


def require_numbers(array: np.ndarray, shape: tuple[int, ...], name: str, kinds: str = "f") -> None:
    require(isinstance(array, np.ndarray) and array.dtype.kind in kinds, f"wrong type of {name}")
    require(array.shape == shape, f"wrong shape of {name}")
    require(np.isfinite(array).all(), f"infinite or missing numbers in {name}")


def in_blocks(compute: Callable[[np.ndarray], np.ndarray], x: np.ndarray) -> np.ndarray:
    """`compute(x)` a block of rows at a time, so that its wide arrays stay in the CPU's cache."""
    starts = range(0, max(len(x), 1), BLOCK_ROWS)
    return np.concatenate([compute(x[start : start + BLOCK_ROWS]) for start in starts])


def distinct_rows(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows, and each row's place among them."""
    place = np.zeros(len(x), np.int64)
    for column in x.T:
        codes, levels = pd.factorize(column, use_na_sentinel=False)
        place = pd.factorize(place * len(levels) + codes)[0]
    return x[np.unique(place, return_index=True)[1]], place


class Predictor(ABC):
    """A fitted function from the rows of a matrix to one number each."""

    intercept: float
    link: Link

    def __post_init__(self) -> None:
        require(self.link in INVERSE_LINKS, "unknown link")
        require(math.isfinite(self.intercept), "the intercept is not a finite number")
        self._check()

    @property
    @abstractmethod
    def n_columns(self) -> int: ...

    @abstractmethod
    def _check(self) -> None:
        """Refuse parts that do not fit together."""

    @abstractmethod
    def _sum(self, x: np.ndarray) -> np.ndarray:
        """The margin without the intercept."""

    def margin(self, x: ArrayLike) -> np.ndarray:
        """The value before the link, such as log-odds."""
        rows = np.asarray(x, dtype=np.float64)
        if rows.ndim != 2 or rows.shape[1] != self.n_columns:
            raise Refusal(
                f"The model takes {self.n_columns} columns, but was given an array of shape "
                f"{rows.shape}. Use the columns that it was trained on."
            )
        return self.intercept + self._sum(rows)

    def predict(self, x: ArrayLike) -> np.ndarray:
        return INVERSE_LINKS[self.link](self.margin(x))
