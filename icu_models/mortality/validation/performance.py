"""One model's figures on the stays that it scores: its SMR, ranking and calibration."""

import numpy as np

from icu_models.metrics import calibration, ranking
from icu_models.metrics.counts import exact_ratio
from icu_models.metrics.estimate import Undefined
from icu_models.mortality.plain_json import Json

FEWEST_EVENTS = 5
# With fewer of either outcome a subgroup gets no AUROC, and any SMR gets an exact interval.
FEWEST_SUBGROUP_EVENTS = 10
HISTOGRAM_EDGES = np.linspace(0, 1, 21)
CURVE_POINTS = 100


def too_few(y: np.ndarray, fewest: int = FEWEST_EVENTS) -> str | None:
    """Why these outcomes cannot judge a model, if they cannot."""
    if not len(y):
        return "no stays scored"
    for noun, count in (("deaths", y.sum()), ("survivors", (~y).sum())):
        if count < fewest:
            return f"fewer than {fewest} {noun}" if count else f"no {noun}"
    return None


def size(y: np.ndarray, fewest: int = FEWEST_EVENTS) -> Json:
    return {"n": len(y), "deaths": y.sum(), "reason": too_few(y, fewest)}


def mortality_ratio(y: np.ndarray, risk: np.ndarray) -> Json:
    """Observed and expected deaths, however few. With none expected there is no ratio."""
    figures = {"n": len(y), "deaths": y.sum(), "expected": risk.sum()}
    if not risk.any():
        return figures
    if too_few(y, FEWEST_SUBGROUP_EVENTS):
        return figures | {"observed_expected": exact_ratio(int(y.sum()), risk.sum())}
    return figures | {"observed_expected": calibration.observed_expected(y, risk)}


def performance(y: np.ndarray, risk: np.ndarray) -> Json:
    """Everything about one model on the stays that it scores."""
    figures = size(y) | mortality_ratio(y, risk)
    if figures["reason"]:
        return figures
    try:
        cox: Json = {"reason": None, **calibration.cox_calibration(y, risk)._asdict()}
    except Undefined as undefined:
        cox = {"reason": str(undefined)}
    precision, recall = ranking.precision_recall_curve(y, risk)
    false_rate, true_rate = ranking.roc_curve(y, risk)
    return figures | {
        "risk_quartiles": np.quantile(risk, [0.25, 0.5, 0.75]),
        "auroc": ranking.auroc(y, risk),
        "auprc": ranking.average_precision(y, risk),
        "min_sensitivity_precision": ranking.best_min_sensitivity_precision(y, risk),
        "brier": calibration.brier(y, risk),
        "discrimination_slope": calibration.discrimination_slope(y, risk),
        "cox": cox,
        "calibration": calibration.calibration_curve(y, risk, _bins(y)),
        "roc": _thinned(false_rate + true_rate, x=false_rate, y=true_rate),
        "precision_recall": _thinned(recall, x=recall, y=precision),
        "died": _distribution(risk[y]),
        "survived": _distribution(risk[~y]),
    }


def _bins(y: np.ndarray) -> int:
    """Tenths; fewer for a small cohort, and more where the highest risks can be told apart."""
    events = int(min(y.sum(), (~y).sum()))
    return 20 if events >= 1000 else min(max(events // 10, 3), 10)


def _thinned(progress: np.ndarray, **axes: np.ndarray) -> Json:
    """Enough of a curve's points to draw it, evenly spaced in `progress`."""
    wanted = np.linspace(progress[0], progress[-1], CURVE_POINTS)
    kept = np.unique(np.searchsorted(progress, wanted))
    return {axis: values[kept].round(4) for axis, values in axes.items()}


def _distribution(risk: np.ndarray) -> Json:
    return {"mean": risk.mean(), "counts": np.histogram(risk, HISTOGRAM_EDGES)[0]}


def in_subgroup(y: np.ndarray, risk: np.ndarray) -> Json:
    figures = size(y, FEWEST_SUBGROUP_EVENTS) | mortality_ratio(y, risk)
    return figures if figures["reason"] else figures | {"auroc": ranking.auroc(y, risk)}
