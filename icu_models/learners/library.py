"""The library of Pirracchio et al. 2015, doi:10.1016/S2213-2600(14)70239-5."""

from icu_models.learners.adaptive_splines import AdaptiveSplines
from icu_models.learners.additive import AdditiveModel
from icu_models.learners.bart import Bart
from icu_models.learners.base import Learner
from icu_models.learners.logistic import BayesianLogistic, Lasso, LogisticRegression, StepwiseAIC
from icu_models.learners.neural_network import NeuralNetwork
from icu_models.learners.pruned_tree import PrunedTree
from icu_models.learners.tree_ensembles import BaggedTrees, Boosting, RandomForest


def paper_library() -> list[tuple[str, Learner]]:
    """The SICULA paper's twelve learners, by name. None of them takes missing values."""
    return [
        ("logistic", LogisticRegression()),
        ("stepwise_aic", StepwiseAIC()),
        ("additive", AdditiveModel()),
        ("lasso", Lasso()),
        ("adaptive_splines", AdaptiveSplines()),
        ("bayesian_logistic", BayesianLogistic()),
        ("boosting", Boosting()),
        ("neural_network", NeuralNetwork()),
        ("bagged_trees", BaggedTrees()),
        ("pruned_tree", PrunedTree()),
        ("random_forest", RandomForest()),
        ("bart", Bart()),
    ]
