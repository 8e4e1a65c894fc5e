"""The statistics against outside answers: R, scikit-learn and the SICULA paper."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics as sk

from icu_models.metrics import calibration, ranking, reclassification
from icu_models.metrics.decision import net_benefit
from icu_models.metrics.estimate import Undefined, proportion

COHORTS = json.loads(Path(__file__).with_name("r_answers.json").read_text())["cohorts"]


@pytest.fixture(params=COHORTS)
def r(request):
    return COHORTS[request.param]


def close(expected):
    return pytest.approx(expected, abs=1e-6)


def test_auroc_and_its_interval_agree_with_proc(r):
    assert list(ranking.auroc(r["y"], r["updated"])) == close(r["auroc"])


def test_the_paired_test_agrees_with_proc(r):
    difference, p = ranking.auroc_difference(r["y"], r["updated"], r["initial"])
    assert [*difference, p] == close([*r["auroc_difference"], r["auroc_p"]])


def test_cox_statistics_and_brier_agree_with_rms(r):
    cox = calibration.cox_calibration(r["y"], r["updated"])
    assert r["val_prob"] == close(
        {
            "Intercept": cox.intercept.value,
            "Slope": cox.slope.value,
            "U": cox.u,
            "U:p": cox.p,
            "Brier": calibration.brier(r["y"], r["updated"]).value,
        }
    )


@pytest.mark.parametrize("name", ["intercept", "slope", "intercept_at_slope_1"])
def test_cox_intervals_agree_with_glm(r, name):
    cox = calibration.cox_calibration(r["y"], r["updated"])
    assert list(getattr(cox, name)) == close(r[name])


def test_nri_idi_and_proportions_agree_with_hmisc(r):
    cohort = r["y"], r["initial"], r["updated"]
    assert list(reclassification.continuous_nri(*cohort)) == close(r["nri"])
    assert list(reclassification.idi(*cohort)) == close(r["idi"])
    assert list(proportion(sum(r["y"]), len(r["y"]))) == close(r["proportion"])


def test_curves_agree_with_scikit_learn(r):
    cohort = r["y"], r["updated"]
    false, true, _ = sk.roc_curve(*cohort, drop_intermediate=False)
    precision, recall, _ = sk.precision_recall_curve(*cohort)
    np.testing.assert_allclose(ranking.roc_curve(*cohort), [false, true])
    assert ranking.average_precision(*cohort) == close(sk.average_precision_score(*cohort))
    assert ranking.best_min_sensitivity_precision(*cohort) == close(
        np.minimum(precision, recall).max()
    )


# Pirracchio et al. 2015, Table 3A: four rows of counts, each ending in its "% reclassified".
TABLE_3A = [
    [
        [13341, 134, 3, 0, 1],
        [4529, 723, 50, 0, 86],
        [2703, 1090, 174, 2, 96],
        [444, 705, 473, 137, 92],
    ],
    [
        [12932, 490, 55, 1, 4],
        [4062, 1087, 142, 11, 79],
        [2531, 1165, 258, 15, 93],
        [485, 775, 448, 51, 97],
    ],
    [[20104, 884, 30, 2, 4], [894, 1426, 238, 9, 44], [18, 328, 361, 62, 53], [1, 14, 71, 66, 57]],
    [
        [19221, 1667, 124, 8, 9],
        [765, 1478, 318, 6, 42],
        [24, 346, 367, 32, 52],
        [0, 26, 94, 32, 79],
    ],
    [
        [19659, 1140, 107, 6, 6],
        [1262, 1195, 296, 34, 57],
        [89, 298, 264, 71, 63],
        [7, 19, 33, 28, 68],
    ],
    [
        [18930, 1764, 200, 18, 9],
        [1028, 1395, 345, 19, 50],
        [50, 333, 309, 30, 57],
        [2, 25, 49, 11, 87],
    ],
]


@pytest.mark.parametrize("printed", np.array(TABLE_3A))
def test_the_papers_percent_reclassified_follows_from_its_counts(printed):
    counts, percent = printed[:, :4], printed[:, 4]
    # Each patient sits on the lower edge of a band.
    initial, updated = (np.repeat(band.ravel() / 4, counts.ravel()) for band in np.indices((4, 4)))
    table = reclassification.reclassification_table(initial, updated, [0.25, 0.5, 0.75])
    assert table.tolist() == counts.tolist()
    assert np.round(100 * reclassification.share_reclassified(table)).tolist() == percent.tolist()


def test_net_benefit_weighs_false_alarms_by_the_thresholds_odds():
    y, risk = [1, 1, 0, 0, 0], [0.9, 0.2, 0.5, 0.2, 0.1]
    benefit = net_benefit(y, risk, np.array([0.2, 0.5, 0.95]))
    assert benefit.tolist() == close([(2 - 2 / 4) / 5, (1 - 1) / 5, 0])


def test_calibration_bins_keep_ties_together_and_count_everyone():
    y, risk = [0, 0, 0, 1, 0, 0, 1, 1], [0.1] * 6 + [0.7, 0.9]
    low, high = calibration.calibration_curve(y, risk, bins=4)
    assert (low.n, low.predicted, low.observed.value) == close((6, 0.1, 1 / 6))
    assert (high.n, high.predicted, high.observed.value) == close((2, 0.8, 1))


def test_a_model_is_no_better_than_itself(r):
    assert ranking.auroc_difference(r["y"], r["updated"], r["updated"]) == ((0, 0, 0), 1)


@pytest.mark.parametrize(
    ("y", "risk", "why"),
    [
        ([0, 0, 0, 0], [0.1, 0.2, 0.3, 0.4], "fewer than two"),
        ([0, 0, 1, 1], [0.1, 0.2, 0.2, 0.4], "separate"),
        ([0, 1, 0, 1], [0.2, 0.2, 0.2, 0.2], "the same"),
    ],
)
def test_a_figure_that_does_not_exist_is_not_invented(y, risk, why):
    with pytest.raises(Undefined, match=why):
        calibration.cox_calibration(y, risk)


@pytest.mark.parametrize(
    ("y", "risk"), [([0, 0, 1, np.nan], [0.1] * 4), ([0, 0, 1, 1], [0.1, 0.2, 0.3, np.nan])]
)
def test_unknown_labels_and_scores_are_not_ranked(y, risk):
    with pytest.raises(ValueError, match="label"):
        ranking.auroc(y, risk)
