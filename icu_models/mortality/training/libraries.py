"""Which learners compete in each model."""

from sklearn.base import BaseEstimator

from icu_models.learners.dropout_network import DropoutNetwork
from icu_models.learners.incomplete import BrokenLineRidge, RandomCutBoosting
from icu_models.learners.library import paper_library
from icu_models.learners.logistic import LogisticRegression
from icu_models.learners.monotone import MonotoneAdditive, MonotoneBoosting, MonotoneNetwork
from icu_models.mortality.model.design import BEDSIDE, FIRST_DAY_MODELS
from icu_models.mortality.training.design import LEAST_SHARES, PRIOR


def library_for(model: str) -> list[tuple[str, BaseEstimator]]:
    if model == BEDSIDE:
        return [
            ("monotone_additive", MonotoneAdditive(PRIOR, LEAST_SHARES)),
            ("monotone_boosting", MonotoneBoosting(PRIOR, LEAST_SHARES)),
            ("monotone_network", MonotoneNetwork(PRIOR, LEAST_SHARES)),
        ]
    if model in ("sl1_risk", "sl2_risk"):
        return paper_library()
    if model in FIRST_DAY_MODELS:
        return [("logistic", LogisticRegression())]
    return [
        ("broken_line_ridge", BrokenLineRidge()),
        ("dropout_network", DropoutNetwork()),
        ("random_cut_boosting", RandomCutBoosting()),
    ]
