"""Bayesian additive regression trees (Chipman et al. 2010, doi:10.1214/09-AOAS285)."""

from typing import Any

import numpy as np
from scipy.special import ndtri

from icu_models.learners.bart_sampler import NODES, SPLIT, Chain
from icu_models.learners.base import Learner, draw_seed
from icu_models.predictors import Trees

CUTS = 100


class Bart(Learner):
    """Probit BART with the paper's default priors (R's dbarts).

    After `burn_in` sweeps, every `thinning`-th is kept until there are `draws`. They are joined
    into one sum of trees: their mean, shrunk for their spread, as E Φ(f) = Φ(m / √(1 + v)) when f
    is normal with mean m and variance v. The v used is the mean over the training rows.
    """

    def __init__(
        self,
        trees: int = 200,
        burn_in: int = 100,
        draws: int = 20,
        thinning: int = 15,
        k: float = 2.0,
        random_state: Any = None,
    ) -> None:
        self.trees = trees
        self.burn_in = burn_in
        self.draws = draws
        self.thinning = thinning
        self.k = k
        self.random_state = random_state

    def _fit(self, x: np.ndarray, y: np.ndarray) -> Trees:
        cuts = [_cuts(values) for values in x.T]
        bins = np.array([np.searchsorted(*pair) for pair in zip(cuts, x.T, strict=True)], np.uint8)
        offset = float(ndtri(y.mean()))
        leaf_variance = (3 / self.k) ** 2 / self.trees
        chain = Chain(bins, y, offset, self.trees, leaf_variance, draw_seed(self.random_state))
        chain.advance(self.burn_in)
        forests, margins = [], []
        for _ in range(self.draws):
            chain.advance(self.thinning)
            forests.append(chain.forest.copy())
            margins.append(chain.margin)
        shrink = 1 / np.sqrt(1 + np.var(margins, axis=0).mean())

        nodes = np.concatenate(forests).ravel()
        thresholds = np.array([np.pad(one, (0, CUTS - len(one))) for one in cuts])
        splits = nodes["state"] == SPLIT
        index = np.arange(len(nodes))
        left = np.where(splits, index + index % NODES, -1)
        leaves = nodes["value"] * shrink / self.draws
        return Trees.from_nodes(
            x.shape[1],
            np.arange(1, len(nodes), NODES),
            left=left,
            right=left + 1,
            column=nodes["column"],
            number=np.where(splits, thresholds[nodes["column"], nodes["cut"]], leaves),
            intercept=offset * shrink,
            link="probit",
        )


def _cuts(values: np.ndarray) -> np.ndarray:
    """Points halfway between neighbouring values, spread evenly over the distinct ones."""
    levels = np.unique(values)
    between = (levels[:-1] + levels[1:]) / 2
    return between[np.linspace(0, len(between) - 1, min(len(between), CUTS)).astype(int)]
