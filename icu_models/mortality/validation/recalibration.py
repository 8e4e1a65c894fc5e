"""Shifts and stretches SICULA's log odds to fit one ICU. The ranking of patients is unchanged."""

from dataclasses import dataclass

import numpy as np

from icu_models.errors import Refusal
from icu_models.learners.folds import assign_folds
from icu_models.metrics.calibration import calibration_line, logit
from icu_models.metrics.estimate import Estimate, Undefined, mean
from icu_models.mortality.model.sicula import SiculaModel
from icu_models.mortality.plain_json import Json, as_json
from icu_models.mortality.validation.cohort import Validation
from icu_models.mortality.validation.performance import performance, too_few
from icu_models.predictors.base import logistic

FOLDS = 10
SEED = 0
# Ten for each of the two parameters.
FEWEST_EVENTS = 20


@dataclass(frozen=True)
class Recalibration:
    model: SiculaModel
    result: Json
    """`intercept`, `slope`, `brier_gain`, and the performance `before` and, held out, `after`."""

    @property
    def helps(self) -> bool:
        return self.result["brier_gain"]["low"] > 0

    @property
    def findings(self) -> list[str]:
        intercept, slope = (self.result[name]["value"] for name in ("intercept", "slope"))
        examples = np.array([0.05, 0.2, 0.5])
        moves = zip(examples, logistic(intercept + slope * logit(examples)), strict=True)
        before, after = (self.result[when]["brier"]["value"] for when in ("before", "after"))
        gain = self.result["brier_gain"]
        if self.helps:
            judgement = "Recalibration helps"
        elif gain["value"] > 0:
            judgement = "Recalibration may help, but these stays are too few to show it"
        else:
            judgement = "Recalibration does not help here, so prefer the model as it was"
        return [
            f"{judgement}: on patients held out from the fit ({FOLDS}-fold cross-validation), "
            f"the Brier score goes from {before:.4f} to {after:.4f}, and lower is better.",
            f"Risks change: {', '.join(f'{old:.0%} becomes {new:.1%}' for old, new in moves)} "
            f"(intercept {intercept:.3f}, slope {slope:.3f}). Their order stays the same.",
        ]


def hidden_by(validation: Validation) -> str:
    """What an audit by the recalibrated model would no longer show."""
    rows = validation.unseen
    deaths, expected = (
        validation.died[rows].sum(),
        validation.scored.table["sicula_risk"][rows].sum(),
    )
    here = f": here, {deaths:,} deaths against {expected:,.0f} expected" if rows.any() else ""
    return (
        f"Recalibration hides any excess or shortfall of deaths{here}. The new model takes that as "
        "normal, so an audit by it compares you with your own past, and not with other ICUs."
    )


def recalibrate(validation: Validation, name: str = "") -> Recalibration:
    """Fit on the included stays that the model has not seen: it is overconfident on the others."""
    rows, scored = validation.unseen, validation.scored
    died = validation.died[rows]
    if not validation.result["completeness"]:
        raise Refusal("SICULA scores none of these stays, so it cannot be recalibrated to them.")
    if validation.result["models"]["sicula_risk"]["apparent"]:
        raise Refusal(
            "SICULA was already trained or recalibrated on these stays. Recalibrate it on others."
        )
    risk = scored.table["sicula_risk"].to_numpy()[rows]
    result = fit_recalibration(died, risk, validation.patients[rows])
    model = scored.model.recalibrated(
        result["intercept"]["value"],
        result["slope"]["value"],
        ", ".join(filter(None, [name.strip(), f"{len(died):,} stays"])),
        records=scored.records,
        used=rows,
    )
    return Recalibration(model, result)


def fit_recalibration(died: np.ndarray, risk: np.ndarray, patients: np.ndarray) -> Json:
    if reason := too_few(died, FEWEST_EVENTS):
        raise Refusal(
            f"Recalibration needs at least {FEWEST_EVENTS} deaths and {FEWEST_EVENTS} survivors, "
            f"and these stays have {reason}. Add more stays."
        )
    intercept, slope = _line(died, risk)
    if slope.low <= 0:
        raise Refusal(
            "Those who died do not clearly have the higher SICULA risks (calibration slope "
            f"{slope.value:.2f}, 95% CI {slope.low:.2f} to {slope.high:.2f}), so recalibration "
            "could flatten or reverse the risks. Check that `died` is the right way round and "
            "belongs to the right patients."
        )
    held_out = _cross_validated(died, risk, patients)
    return as_json(
        {
            "intercept": intercept,
            "slope": slope,
            "brier_gain": mean((died - risk) ** 2 - (died - held_out) ** 2),
            "before": performance(died, risk),
            "after": performance(died, held_out),
        }
    )


def _cross_validated(died: np.ndarray, risk: np.ndarray, patients: np.ndarray) -> np.ndarray:
    folds, held_out = assign_folds(died, patients, FOLDS, SEED), np.empty(len(died))
    for fold in range(FOLDS):
        rows = folds == fold
        intercept, slope = _line(died[~rows], risk[~rows])
        held_out[rows] = logistic(intercept.value + slope.value * logit(risk[rows]))
    return held_out


def _line(died: np.ndarray, risk: np.ndarray) -> list[Estimate]:
    try:
        return calibration_line(died, risk).coefficients
    except Undefined as undefined:
        raise Refusal(f"Cannot recalibrate, because {undefined}. Add more stays.") from None
