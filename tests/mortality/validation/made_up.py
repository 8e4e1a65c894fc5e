"""A made-up ICU. `python -m tests.mortality.validation.made_up` prints assets/examples/cohort.csv.

One hidden severity drives the measurements and, with age and chance, the outcome. No model of the
product is involved.
"""

import numpy as np
import pandas as pd

UNITS = {"Medical": 0.48, "Surgical": 0.3, "Cardiac surgery": 0.2, "Burns": 0.02}


TROUBLE = "Surgical", "2025-07-01"


def made_up_cohort(size=1200, seed=0, baseline=-3.0, trouble=0.0):
    """`baseline` is the log odds of death of an average patient.

    `trouble` is added to them in one unit, from one date.
    """
    random = np.random.default_rng(seed)
    unit = random.choice(list(UNITS), size, p=list(UNITS.values()))
    planned = np.select([unit == "Cardiac surgery", unit == "Surgical"], [0.85, 0.4], 0)
    scheduled = random.random(size) < planned
    surgical = np.where(scheduled, "scheduled_surgical", "unscheduled_surgical")
    severity = random.normal(0.15 - 0.8 * scheduled, 1)
    age = random.normal(64, 15, size).clip(18, 96).round()
    cancer = random.random(size) < 0.05

    def derangement():
        return np.maximum(0.7 * severity + random.normal(0.3, 0.8, size), 0)

    def value(normal, step, spread, low, high, digits=0, missing=0.03):
        values = normal * np.exp(step * derangement() + random.normal(0, spread, size))
        return np.where(random.random(size) < missing, np.nan, values.clip(low, high).round(digits))

    def yes_no(answers):
        return np.where(answers, "yes", "no")

    ventilated = (derangement() > 0.7) | (unit == "Cardiac surgery")
    has_gas = ventilated | (random.random(size) < 0.3)
    fio2 = (0.3 + 0.1 * (ventilated * (1 + 1.5 * derangement())).round()).clip(max=1).round(1)
    systolic, bun = value(112, -0.17, 0.12, 50, 220, missing=0), value(16, 0.55, 0.35, 4, 160)
    minutes = np.sort(random.integers(0, 365 * 24 * 60, size))
    admitted = pd.Timestamp("2025-01-01") + pd.to_timedelta(minutes, "min")
    hours = np.exp(random.normal(3.9 + 0.3 * severity, 0.7)).clip(8).round()
    log_odds = baseline + 1.75 * severity + 0.035 * (age - 64) + 0.9 * cancer
    log_odds += trouble * ((unit == TROUBLE[0]) & (admitted >= TROUBLE[1]))
    return pd.DataFrame(
        {
            "patient_id": [f"made-up-{number:04}" for number in range(1, size + 1)],
            "icu_type": unit,
            "readmission": yes_no(random.random(size) < 0.04),
            "admitted_at": admitted.strftime("%Y-%m-%d %H:%M"),
            "discharged_at": (admitted + pd.to_timedelta(hours, "h")).strftime("%Y-%m-%d %H:%M"),
            "age": age,
            "sex": random.choice(["female", "male"], size, p=[0.42, 0.58]),
            "admission_type": np.where(unit == "Medical", "medical", surgical),
            "aids": yes_no(random.random(size) < 0.004),
            "metastatic_cancer": yes_no(cancer),
            "hematologic_malignancy": yes_no(random.random(size) < 0.02),
            "chronic_organ_failure": yes_no(random.random(size) < 0.12),
            "gcs": (15 - 4 * np.maximum(derangement() - 0.4, 0)).clip(3).round(),
            "heart_rate": value(92, 0.16, 0.15, 35, 190, missing=0),
            "systolic_bp": systolic,
            "mean_arterial_pressure": (systolic * random.normal(0.68, 0.04, size)).round(),
            "respiratory_rate": value(20, 0.2, 0.2, 8, 55),
            "temperature": value(37.2, 0.012, 0.017, 33, 41, 1),
            "ventilated": yes_no(ventilated),
            "pao2": np.where(has_gas, value(105, -0.2, 0.2, 45, 300, missing=0), np.nan),
            "fio2": np.where(has_gas, fio2, np.nan),
            "paco2": np.where(has_gas, value(39, 0.05, 0.15, 20, 90, missing=0), np.nan),
            "ph": np.where(has_gas, value(7.4, -0.009, 0.006, 6.9, 7.6, 2, missing=0), np.nan),
            "urine_output": (value(1900, -0.6, 0.35, 20, 6000) * np.minimum(hours / 24, 1)).round(
                -1
            ),
            "bun": bun,
            "creatinine": (bun / 19 * np.exp(random.normal(0, 0.25, size))).clip(0.4).round(1),
            "sodium": value(138, 0, 0.03, 118, 160),
            "potassium": value(4.1, 0.07, 0.12, 2.5, 7.2, 1),
            "bicarbonate": value(24.5, -0.16, 0.12, 6, 40),
            "bilirubin": value(0.6, 0.55, 0.6, 0.2, 25, 1, missing=0.3),
            "wbc": value(10, 0.25, 0.4, 0.5, 60, 1),
            "platelets": value(225, -0.3, 0.35, 10, 700),
            "hematocrit": value(34, -0.08, 0.15, 16, 52),
            "died": yes_no(random.logistic(size=size) < log_odds),
        }
    )


def registry(size=3000, odds=1.0):
    """No physiology. From July, the odds of death in unit C are multiplied by `odds`."""
    random = np.random.default_rng(4)
    risk = (1 / (1 + np.exp(-random.normal(-2, 1.2, size)))).round(3).clip(0.001)
    days = pd.Timestamp("2025-01-01") + pd.to_timedelta(random.integers(0, 365, size), "D")
    unit = random.choice(list("ABC"), size)
    ratio = np.where((unit == "C") & (days >= "2025-07-01"), odds, 1)
    died = random.random(size) < ratio * risk / (1 - risk + ratio * risk)
    columns = {"admitted_at": days.strftime("%Y-%m-%d"), "Hospital": unit, "national": risk}
    return pd.DataFrame(columns | {"died": 1 * died, "patient_id": [f"P-{n}" for n in range(size)]})


def example_cohort():
    """A year in which one unit goes wrong, with a made-up national audit's risk in per cent."""
    cohort = made_up_cohort(2000, seed=8, baseline=-4.25, trouble=2.3)
    noise = np.random.default_rng(1).normal(0, 0.4, len(cohort))
    log_odds = (
        -3.65
        + 0.035 * (cohort["age"] - 64)
        + 0.27 * (15 - cohort["gcs"])
        - 0.022 * (cohort["systolic_bp"] - 103)
        + 0.8 * np.log(cohort["bun"].fillna(20) / 22)
    )
    return cohort.assign(national_audit_risk=(100 / (1 + np.exp(-log_odds - noise))).round(1))


if __name__ == "__main__":
    print(example_cohort().to_csv(index=False, float_format="%g"), end="")
