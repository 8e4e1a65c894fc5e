"""Adaptive linear splines for classification: what R's SL.polymars fits to a binary outcome.

Kooperberg, Bose and Stone 1997, doi:10.1080/01621459.1997.10473608 (POLYCLASS).
"""

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np

from icu_models.learners.base import Learner
from icu_models.learners.terms import Standardised, costs_of_dropping, gains_from_adding, without
from icu_models.predictors import Basis, Factor, Linear, Shape
from icu_models.predictors.newton import Fit, newton

Term = tuple[Factor, ...]
Model = tuple[list[Term], Fit]
KNOT_QUANTILES = (0.03, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.97)
FEWEST_ROWS_PER_TERM = 10
PATIENCE = 6


class AdaptiveSplines(Learner):
    """Add lines, knots and pairwise products by Rao's test, delete them by Wald's, keep the best.

    `penalty` is the deviance that a term must earn; None means log(rows), which gives BIC.
    """

    def __init__(self, max_terms: int = 50, penalty: float | None = None) -> None:
        self.max_terms = max_terms
        self.penalty = penalty

    def _fit(self, x: np.ndarray, y: np.ndarray) -> Linear:
        penalty = np.log(len(y)) if self.penalty is None else self.penalty

        def criterion(model: Model) -> float:
            return model[1].deviance + penalty * len(model[0])

        search = _Search(x, y)
        most = min(self.max_terms, 4 * len(y) ** (1 / 3), len(y) / 2)
        models: list[Model] = []
        for model in search.additions():
            models.append(model)
            stale = len(model[0]) - len(min(models, key=criterion)[0])
            if len(models) >= most or stale >= PATIENCE:
                break
        for model in search.deletions(*models[-1]):
            models.append(model)
            # Deviance only rises from here, so no smaller model can win.
            if model[1].deviance > min(map(criterion, models)):
                break
        terms, fit = min(models, key=criterion)
        basis = Basis.of(x.shape[1], terms)
        return Standardised.of(basis.expand(x)).to_linear(fit.coefficients, basis)


class _Search:
    """A term may enter only after its parents, and leave only before them."""

    def __init__(self, x: np.ndarray, y: np.ndarray) -> None:
        self.x, self.y = x, y
        self.lines = [
            Factor(column, Shape.LINEAR, centre) for column, centre in enumerate(x.mean(axis=0))
        ]
        self.hinges = [self._hinges(column) for column in range(x.shape[1])]
        # Every term met so far, standardised, so that each is computed once.
        self.place: dict[Term, int] = {}
        self.columns = np.ones((len(y), 1), order="F")

    def additions(self) -> Iterator[Model]:
        terms: list[Term] = []
        fit = newton(self._design(terms), self.y)
        while True:
            yield terms, fit
            candidates = [term for term in self._allowed(terms) if term not in terms]
            if not candidates:
                return
            self._meet(candidates)
            met = self.columns[:, : len(self.place) + 1]
            gains = gains_from_adding(fit, self._design(terms), self.y, met)
            best = max(candidates, key=lambda term: gains[self.place[term]])
            if gains[self.place[best]] == 0:
                return
            terms = [*terms, best]
            fit = self._refit(terms, np.append(fit.coefficients, 0.0))

    def deletions(self, terms: list[Term], fit: Fit) -> Iterator[Model]:
        while terms:
            needed = {parent for term in terms for parent in self._parents(term)}
            costs = np.where([term in needed for term in terms], np.inf, costs_of_dropping(fit)[1:])
            worst = int(np.argmin(costs))
            terms = terms[:worst] + terms[worst + 1 :]
            fit = self._refit(terms, without(fit, worst + 1))
            yield terms, fit

    def _hinges(self, column: int) -> list[Factor]:
        values = self.x[:, column]
        return [
            Factor(column, Shape.ABOVE, knot)
            for knot in np.unique(np.quantile(values, KNOT_QUANTILES, method="nearest"))
            if min((values < knot).sum(), (values > knot).sum()) >= FEWEST_ROWS_PER_TERM
        ]

    def _parents(self, term: Term) -> list[Term]:
        """The terms one step simpler: a factor of a product dropped, or a hinge made a line."""
        simpler = [(factor, self.lines[factor.column]) for factor in term]
        parents = [*product(*simpler), *((factor,) for factor in term)]
        return [parent for parent in parents if parent != term]

    def _allowed(self, terms: list[Term]) -> Iterator[Term]:
        singles = sorted(term[0] for term in terms if len(term) == 1)
        yield from ((line,) for line in self.lines)
        for column in sorted({factor.column for factor in singles}):
            yield from ((hinge,) for hinge in self.hinges[column])
        present = set(terms)
        for pair in combinations(singles, 2):
            if pair[0].column != pair[1].column and present.issuperset(self._parents(pair)):
                yield pair

    def _meet(self, terms: list[Term]) -> None:
        new = [term for term in terms if term not in self.place]
        start, end = len(self.place) + 1, len(self.place) + 1 + len(new)
        if end > self.columns.shape[1]:
            grown = np.empty((len(self.y), 2 * end), order="F")
            grown[:, :start] = self.columns[:, :start]
            self.columns = grown
        values = Basis.of(self.x.shape[1], new).expand(self.x)
        self.columns[:, start:end] = Standardised.of(values).design[:, 1:]
        self.place |= zip(new, range(start, end), strict=True)

    def _design(self, terms: list[Term]) -> np.ndarray:
        return self.columns[:, [0, *(self.place[term] for term in terms)]]

    def _refit(self, terms: list[Term], start: np.ndarray) -> Fit:
        return newton(self._design(terms), self.y, start=start, tolerance=0.1)
