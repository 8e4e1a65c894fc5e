"""A weighted sum of basis terms: plain columns, hinges, steps, splines and their products."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from icu_models.predictors.base import Link, Predictor, in_blocks, require, require_numbers


class Shape(IntEnum):
    """What a factor makes of a column x. The numbers are part of the file format."""

    ONE = 0  # pads a term with fewer factors than the longest
    LINEAR = 1  # x - knot
    ABOVE = 2  # max(x - knot, 0)
    BELOW = 3  # max(knot - x, 0)
    STEP = 4  # 1 if x > knot
    MISSING = 5  # 1 if x is NaN


class Factor(NamedTuple):
    column: int
    shape: Shape = Shape.LINEAR
    knot: float = 0.0


@dataclass(frozen=True, eq=False)
class Basis:
    """Terms, each a product of factors: the arrays hold a term a row and a factor a column."""

    width: int
    column: np.ndarray
    shape: np.ndarray
    knot: np.ndarray
    fill: np.ndarray | None = None
    """Stands in for NaN, by column. Without it a NaN makes the prediction NaN."""

    def __post_init__(self) -> None:
        require(isinstance(self.width, int) and self.width > 0, "wrong number of columns")
        require(self.column.ndim == 2 and self.column.shape[1] > 0, "wrong shape of terms")
        require_numbers(self.column, self.column.shape, "term columns", "i")
        require_numbers(self.shape, self.column.shape, "term shapes", "i")
        require_numbers(self.knot, self.column.shape, "knots")
        require(((self.column >= 0) & (self.column < self.width)).all(), "a term has no column")
        require(np.isin(self.shape, list(Shape)).all(), "unknown term shape")
        if self.fill is not None:
            require_numbers(self.fill, (self.width,), "fill values")

    @classmethod
    def of(
        cls, width: int, terms: Sequence[Sequence[Factor]], fill: ArrayLike | None = None
    ) -> "Basis":
        longest = max([1, *map(len, terms)])
        padded = [[*term, *[Factor(0, Shape.ONE)] * (longest - len(term))] for term in terms]
        table = np.array(padded, dtype=float).reshape(len(terms), longest, 3)
        return cls(
            int(width),
            table[..., 0].astype(np.int32),
            table[..., 1].astype(np.int8),
            table[..., 2],
            None if fill is None else np.asarray(fill, dtype=float),
        )

    def __len__(self) -> int:
        return len(self.column)

    def expand(self, x: np.ndarray) -> np.ndarray:
        """The design matrix: one column per term."""
        given = np.ascontiguousarray(x.T, dtype=float)
        filled = given
        if self.fill is not None:
            filled = np.where(np.isnan(given), self.fill[:, None], given)
        design = np.empty((len(self), len(x)))
        design[self.shape[:, 0] == Shape.ONE] = 1.0
        for place, shape, terms, columns, knots in self._groups:
            if shape == Shape.MISSING:
                factor = np.isnan(given[columns])
            else:
                factor = filled[columns]
                factor = _shaped(np.subtract(factor, knots, out=factor), shape)
            if len(self._groups) == 1 and len(terms) == len(self):
                return factor.astype(float, copy=False).T
            design[terms] = design[terms] * factor if place else factor
        return design.T

    @cached_property
    def _groups(self) -> list[tuple[int, Shape, np.ndarray, np.ndarray, np.ndarray]]:
        """The factors that one array operation can handle together."""
        return [
            (place, shape, terms, self.column[terms, place], self.knot[terms, place, None])
            for place, shapes in enumerate(self.shape.T)
            for shape in Shape
            if shape != Shape.ONE and len(terms := np.flatnonzero(shapes == shape))
        ]


def _shaped(distance: np.ndarray, shape: Shape) -> np.ndarray:
    if shape == Shape.ABOVE:
        return distance.clip(0.0, np.inf, out=distance)  # several times as fast as np.maximum
    if shape == Shape.BELOW:
        return np.maximum(-distance, 0.0, out=distance)
    if shape == Shape.STEP:
        return np.heaviside(distance, 0.0)
    return distance


@dataclass(frozen=True, eq=False)
class Linear(Predictor):
    basis: Basis
    weights: np.ndarray
    intercept: float = 0.0
    link: Link = "identity"

    @classmethod
    def on_columns(
        cls,
        weights: ArrayLike,
        intercept: float = 0.0,
        link: Link = "identity",
        fill: ArrayLike | None = None,
    ) -> "Linear":
        """An ordinary linear model: one weight per column."""
        slopes = np.asarray(weights, dtype=float)
        basis = Basis.of(len(slopes), [[Factor(column)] for column in range(len(slopes))], fill)
        return cls(basis, slopes, float(intercept), link)

    @property
    def n_columns(self) -> int:
        return self.basis.width

    def _check(self) -> None:
        require(isinstance(self.basis, Basis), "a linear model has no basis")
        require_numbers(self.weights, (len(self.basis),), "weights")

    def _sum(self, x: np.ndarray) -> np.ndarray:
        return in_blocks(lambda rows: self.basis.expand(rows) @ self.weights, x)
