"""Fitted models as plain arrays, and the file that holds them."""

from icu_models.predictors.base import Link, Predictor
from icu_models.predictors.ensemble import Ensemble
from icu_models.predictors.linear import Basis, Factor, Linear, Shape
from icu_models.predictors.model_file import ModelFile
from icu_models.predictors.network import Network
from icu_models.predictors.trees import Trees

__all__ = [
    "Basis",
    "Ensemble",
    "Factor",
    "Linear",
    "Link",
    "ModelFile",
    "Network",
    "Predictor",
    "Shape",
    "Trees",
]
