"""Our Super Learner against R's on one design matrix: CPU time, test error and weights.

Usage: python -m benchmarks.superlearner [--rscript PATH]

R needs most of an hour, so its answer is kept under build/ and reused until the matrix changes.
"""

import argparse
import hashlib
import subprocess
import time
from collections import Counter
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import roc_auc_score

from benchmarks.measure import ROOT, SHARED
from benchmarks.peer_matrix import peer_matrix
from icu_models.learners.library import paper_library
from icu_models.learners.super_learner import SuperLearner
from icu_models.learners.weights import convex_weights

ENSEMBLE = "super_learner"
NAMES = {
    "SuperLearner": ENSEMBLE,
    "SL.glm": "logistic",
    "SL.stepAIC": "stepwise_aic",
    "SL.gam": "additive",
    "SL.glmnet": "lasso",
    "SL.polymars": "adaptive_splines",
    "SL.bayesglm": "bayesian_logistic",
    "SL.gbm1": "boosting",
    "SL.nnet": "neural_network",
    "SL.ipredbagg": "bagged_trees",
    "SL.rpartPrune": "pruned_tree",
    "SL.randomForest": "random_forest",
    "SL.dbarts": "bart",
}
SLOW_IN_R = ["boosting", "adaptive_splines"]
# superlearner.R prints its weights to four places only.
R_WEIGHTS = """
z <- as.matrix(read.csv("predictions.csv.cv"))
y <- subset(read.csv("design.csv"), test == 0)$y
fit <- SuperLearner::method.CC_LS()$computeCoef(z, y, colnames(z), FALSE, rep(1, length(y)))
write.csv(data.frame(weight = fit$coef), "weights.csv", row.names = FALSE)
"""
SECONDS: Counter[str] = Counter()


class Timed(ClassifierMixin, BaseEstimator):
    """Adds a learner's CPU time for fitting and predicting to SECONDS, as R's script does."""

    def __init__(self, name: str, learner: Any) -> None:
        self.name = name
        self.learner = learner

    def fit(self, x: np.ndarray, y: np.ndarray) -> Self:
        self._timed(self.learner.fit, x, y)
        return self

    def predict_proba(self, x: np.ndarray) -> np.ndarray:
        return self._timed(self.learner.predict_proba, x)

    def _timed(self, method: Any, *arguments: np.ndarray) -> Any:
        start = time.process_time()
        result = method(*arguments)
        SECONDS[self.name] += time.process_time() - start
        return result


def r_answer(design: pd.DataFrame, rscript: str) -> Path:
    """The folder that holds R's answer for this matrix, running R if it has none."""
    text = design.to_csv(index=False)
    folder = ROOT / "build" / "superlearner" / hashlib.sha256(text.encode()).hexdigest()[:12]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "design.csv").write_text(text)
    if not (folder / "summary.txt").exists():
        print("Running R's Super Learner, which takes most of an hour.", flush=True)
        script = (SHARED / "peers" / "superlearner.R").resolve()
        printed = subprocess.check_output(
            [rscript, script, "design.csv", "predictions.csv"], cwd=folder
        )
        (folder / "summary.txt").write_bytes(printed)
    if not (folder / "weights.csv").exists():
        subprocess.run([rscript, "-e", R_WEIGHTS], cwd=folder, check=True)
    return folder


def our_predictions(train: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    x, new = (part.drop(columns="y").to_numpy() for part in (train, test))
    start = time.process_time()
    model = SuperLearner([(name, Timed(name, one)) for name, one in paper_library()])
    model.fit(x, train["y"])
    risks = {ENSEMBLE: model.predict_proba(new)[:, 1], **model.learner_risks(new)}
    SECONDS[ENSEMBLE] = time.process_time() - start
    return pd.DataFrame(risks)


def comparison(ours: pd.DataFrame, folder: Path, y: np.ndarray) -> tuple[pd.DataFrame, float]:
    """A row per learner, and the paired standard error of the two ensembles' difference."""
    theirs = pd.read_csv(folder / "predictions.csv").rename(columns=NAMES)
    summary = pd.read_csv(folder / "summary.txt", sep=r"\s+").rename(index=NAMES)
    loss, r_loss = (risks.sub(y, axis=0) ** 2 for risks in (ours, theirs))
    columns = {
        "seconds": pd.Series(SECONDS),
        "r_seconds": summary["cpu_seconds"],
        "mse": loss.mean(),
        "r_mse": r_loss.mean(),
        "mse_ratio": loss.mean() / r_loss.mean(),
        "auroc": ours.apply(lambda risk: roc_auc_score(y, risk)),
        "r_auroc": theirs.apply(lambda risk: roc_auc_score(y, risk)),
    }
    table = pd.DataFrame(columns).reindex(NAMES.values())
    return table, (loss[ENSEMBLE] - r_loss[ENSEMBLE]).sem()


def targets(table: pd.DataFrame, paired_se: float, weight_gap: float) -> pd.DataFrame:
    whole, learners = table.loc[ENSEMBLE], table.drop(ENSEMBLE)
    ten = learners.drop(SLOW_IN_R).sum()
    rows = {
        "CPU time / R's, whole fit": (whole.seconds / whole.r_seconds, 1 / 100),
        "CPU time / R's, without boosting and polymars": (ten.seconds / ten.r_seconds, 1 / 2),
        "test error / R's, worst learner": (learners["mse_ratio"].max(skipna=False), 1.02),
        "ensemble's test error - R's, in paired SE": ((whole.mse - whole.r_mse) / paired_se, 1),
        "largest gap in weights on R's own predictions": (weight_gap, 1e-4),
    }
    result = pd.DataFrame.from_dict(rows, orient="index", columns=["measured", "at_most"])
    return result.assign(met=result["measured"] <= result["at_most"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rscript", default="Rscript", help="R's Rscript program")
    rscript = parser.parse_args().rscript
    design = peer_matrix(SHARED / "data")
    folder = r_answer(design, rscript)
    train, test = (part.drop(columns="test") for _, part in design.groupby("test"))
    table, paired_se = comparison(our_predictions(train, test), folder, test["y"].to_numpy())
    weights = convex_weights(pd.read_csv(folder / "predictions.csv.cv"), train["y"])
    gap = np.abs(weights - pd.read_csv(folder / "weights.csv")["weight"]).max()
    print(f"{len(train):,} training and {len(test):,} test patients, 10 folds\n")
    print(table.round(4).to_string(), end="\n\n")
    print(targets(table, paired_se, gap).to_string(float_format="{:.4g}".format))


if __name__ == "__main__":
    main()
