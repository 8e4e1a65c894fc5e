"""What an intensivist expects of the shipped scores, whatever data they were last trained on."""

import numpy as np
import pandas as pd
import pytest

import icu_models
from icu_models.sepsis.model.explain import explain
from icu_models.sepsis.model.severity import SeverityModel
from icu_models.variables.dictionary import DOSE_UNKNOWN, VASOPRESSORS
from tests.sepsis.made_up import readings, scored, steady, timelines, ward

BOTH = ["ldss", "nldss"]
DAY = range(25)
SIRS = {"heart_rate": 118, "respiratory_rate": 26, "temperature": 38.7}
STATES = ["ventilated", "high_flow_oxygen", "renal_replacement", "ecmo"]
STATES += ["mechanical_circulatory_support"]


def after_a_day(*changes):
    """The scores of one stay for each change from normal."""
    stays = [steady(DAY, stay, **change) for stay, change in enumerate(changes)]
    return scored(pd.concat(stays)).xs(24, level=1)


@pytest.mark.parametrize(
    ("variable", "worsening"),
    [
        ("heart_rate", [72, 44, 35, 20]),
        ("heart_rate", [72, 95, 130, 170]),
        ("respiratory_rate", [14, 22, 32, 45]),
        ("respiratory_rate", [14, 7, 5, 3]),
        ("systolic_bp", [125, 97, 88, 75, 55]),
        ("mean_arterial_pressure", [85, 62, 55, 40]),
        ("temperature", [37, 38.2, 39, 40, 41]),
        ("temperature", [37, 35.9, 35, 34, 32]),
        ("spo2", [98, 89, 80, 65]),
        ("pao2_fio2", [450, 250, 150, 60]),
        ("paco2", [40, 55, 70, 100]),
        ("ph", [7.4, 7.3, 7.2, 7.1, 6.9]),
        ("bicarbonate", [24, 19, 14, 6]),
        ("lactate", [1, 2.2, 4, 8, 15]),
        ("gcs", [15, 13, 9, 6, 3]),
        ("creatinine", [0.9, 2, 3, 5, 8]),
        ("urine_output", [100, 28, 15, 0]),
        ("potassium", [4, 6, 7, 8]),
        ("potassium", [4, 2.8, 2.3, 1.8]),
        ("sodium", [140, 126, 118, 110]),
        ("sodium", [140, 150, 160, 175]),
        ("glucose", [100, 55, 35, 20]),
        ("bilirubin", [0.7, 2.5, 5, 10, 20]),
        ("inr", [1, 1.8, 3, 6]),
        ("platelets", [250, 95, 60, 30, 10]),
        ("wbc", [8, 13, 18, 25, 40]),
        ("wbc", [8, 3.5, 2, 0.2]),
        ("hematocrit", [42, 20, 15, 10]),
    ],
)
def test_every_failing_organ_counts_and_each_step_for_the_worse_counts_more(variable, worsening):
    scores = after_a_day(*({variable: value} for value in worsening))
    assert (scores.iloc[0] == 0).all()
    assert (scores[BOTH].diff().iloc[1:] > 0).all(axis=None)
    assert (scores["ldss"].iloc[-1] > 0.25) and (scores["ldss_support"] == 0).all()


def test_a_pulse_of_20_outscores_a_fever():
    pulse, fever = after_a_day({"heart_rate": 20}, {"temperature": 38.6, "heart_rate": 100})["ldss"]
    assert pulse > fever


def test_a_raised_lactate_counts_for_more_than_a_fast_pulse():
    changes = {"heart_rate": 110}, {"lactate": 2.2}, {"lactate": 3}, {"lactate": 3.9}
    pulse, slight, raised, high = after_a_day(*changes)["ldss"]
    assert slight > 0.15 and raised > pulse and high > 1.5 * pulse


def test_the_dose_matters_most_in_its_usual_range():
    doses = ({"norepinephrine": dose} for dose in (0.1, 0.5, 1, 3))
    low, high, very_high, extreme = after_a_day(*doses)["ldss"]
    assert 0 < extreme - very_high < (high - low) / 3


@pytest.mark.parametrize(
    "support",
    [
        *({state: {0: 1}} for state in STATES),
        *({drug: DOSE_UNKNOWN} for drug in (*VASOPRESSORS, "dobutamine")),
        {"fio2": 0.6},
    ],
    ids=lambda support: next(iter(support)),
)
def test_any_support_counts_as_support_even_at_an_unknown_dose(support):
    (scores,) = after_a_day(support).itertuples()
    assert scores.ldss == scores.ldss_support > 0.1
    assert scores.nldss > 0.1


@pytest.mark.parametrize("seed", range(8))
def test_more_support_never_lowers_either_score(seed):
    random = np.random.default_rng(seed)
    rows, hours = ward(20, seed), range(0, 48, 2)
    most = {"norepinephrine": 0.6, "vasopressin": 0.03, "dopamine": 10, "dobutamine": 8}
    less, more = [rows], [rows]
    for stay in range(20):
        for name in [*most, *STATES, "fio2"]:
            given = random.uniform(size=(2, len(hours))) * (random.uniform(size=(2, 1)) < 0.4)
            given *= random.uniform(size=given.shape) < 0.7
            for parts, level in ((less, given[0]), (more, given.max(axis=0))):
                level = most[name] * level if name in most else level
                level = 0.21 + 0.79 * level if name == "fio2" else level
                level = np.ceil(level) if name in STATES else level.round(3)
                parts.append(readings(stay, **{name: dict(zip(hours, level, strict=True))}))
    rise = scored(pd.concat(more)) - scored(pd.concat(less))
    assert rise.min(axis=None) >= 0
    assert (rise.max() > 1).all()


def test_a_second_drug_at_an_unknown_dose_adds_to_the_first():
    first = {"norepinephrine": 0.3}
    one, two = after_a_day(first, first | {"other_vasopressor": DOSE_UNKNOWN})["ldss"]
    assert two > one


@pytest.mark.parametrize("systolic", [88, 80, 70, 55])
@pytest.mark.parametrize("besides", [{}, SIRS | {"lactate": 4}], ids=["alone", "in sepsis"])
def test_pressure_restored_by_noradrenaline_scores_no_lower_than_the_hypotension(systolic, besides):
    hours = range(60)
    low = {"systolic_bp": (systolic, 120), "mean_arterial_pressure": (systolic / 1.5, 80)}
    pressures = {name: {h: values[h >= 30] for h in hours} for name, values in low.items()}
    dose = dict.fromkeys(hours[30:], 0.3)
    scores = scored(steady(hours, **besides, **pressures, norepinephrine=dose)).loc[0, BOTH]
    assert (scores.loc[30:] >= scores.loc[29]).all(axis=None)


def test_neither_a_change_of_syringe_nor_a_flush_moves_the_score():
    rates = {0: 0.3, 2.8: 0, 3.2: 0.3, 5.99: 2.4, 6.01: 0.3}
    assert scored(steady(range(9), norepinephrine=rates))["ldss"].nunique() == 1


def test_what_still_counts_after_it_stopped_says_so():
    rows = steady(range(31), renal_replacement={0: 1, 4: 0}, norepinephrine={0: 0.5, 8: 0.1, 9: 0})
    texts = explain(SeverityModel.load(), timelines(rows), 0, 8).drivers.query("points > 0")["text"]
    assert texts.tolist() == ["0.5 µg/kg/min within the hour", "recently stopped"]
    assert scored(rows)["ldss_support"][0, 28] == 0


def test_sedation_alone_does_not_raise_the_score():
    gcs = {hour: 15 if hour < 4 else 3 for hour in range(100)}
    assert (scored(steady(range(100), gcs=gcs, sedated={4: 1})) == 0).all(axis=None)
    assert (scored(steady(range(9), gcs=3, sedated={0: 1})) == 0).all(axis=None)


@pytest.mark.parametrize("under_sedation", [{}, dict.fromkeys(range(4, 100), 3)])
def test_sedation_does_not_hide_a_coma(under_sedation):
    rows = steady(range(100), gcs={2: 5} | under_sedation, sedated={4: 1})
    ldss = scored(rows).loc[0, "ldss"]
    assert ldss[2] > 0.5
    assert (ldss.loc[2:] == ldss[2]).all()


def test_waking_under_sedation_counts_and_deeper_sedation_does_not_undo_it():
    rows = steady(range(12), gcs={0: 5, 4: 11, 8: 3}, sedated={2: 1})
    ldss = scored(rows).loc[0, "ldss"]
    assert ldss[3] > ldss[4] == ldss[8] > 0


def test_one_stays_sedation_does_not_touch_anothers_gcs():
    coma = steady(range(90), 1, gcs={2: 5})
    beside = scored(pd.concat([steady(range(90), 0, gcs={0: 15}, sedated={1: 1}), coma])).loc[1]
    pd.testing.assert_frame_equal(beside, scored(coma.assign(stay=0)).loc[0])


def test_a_lapse_is_no_sudden_recovery_while_support_goes_on():
    once = {"lactate": 9, "ph": 7.1, "pao2_fio2": 90, "creatinine": 4, "gcs": 6, "fio2": 0.9}
    tests = {name: {1: value} for name, value in once.items()}
    rows = steady(range(96), **tests, norepinephrine=0.5, ventilated={0: 1})
    ldss = scored(rows).loc[0, "ldss"]
    assert ldss[13] == ldss[1] > ldss[95] + 3
    assert ldss.diff().min() > -0.015 * ldss[1]


def test_the_explanation_tells_support_from_physiology():
    drugs = {"norepinephrine": {0: 0.1, 3: 0.1, 6: 0.4}, "other_vasopressor": {6: DOSE_UNKNOWN}}
    rows = steady(range(9), lactate={5: 6}, ventilated={4: 1}, **drugs)
    why = explain(SeverityModel.load(), timelines(rows), 0, 8)
    support = why.drivers.query("support and points > 0")
    assert support["points"].sum() == pytest.approx(scored(rows)["ldss_support"][0, 8], abs=1e-5)
    assert support["text"].tolist() == ["at least 0.4 µg/kg/min", "on"]
    changes = why.changes.set_index("variable")
    assert changes["cause"].to_dict() == {
        "norepinephrine_equivalent": "support",
        "ventilated": "support",
        "lactate": "first reading",
    }
    assert changes["before_text"].to_dict()["norepinephrine_equivalent"] == "0.1 µg/kg/min"


def test_shock_on_noradrenaline_scores_far_above_a_fever(shared):
    hours = icu_models.trajectory(shared / "cases" / "faults" / "shock-and-fever.csv")
    shock, fever = hours.groupby("patient_id")[BOTH].last().to_numpy()
    assert (shock > 3 * fever).all()


def test_the_score_rises_with_the_dose_though_the_vital_signs_are_restored(shared):
    hours = icu_models.trajectory(shared / "cases" / "faults" / "dose-rising.csv")[BOTH]
    assert (hours.iloc[19:].diff().iloc[1:] > 0).all(axis=None)
    assert (hours.iloc[-1] > hours.iloc[:-1].max()).all()
