"""Made-up patients, as a user would type them."""

import numpy as np
import pandas as pd

from icu_models.clinical.first_day import first_day
from icu_models.readers.read import read
from icu_models.variables.dictionary import VARIABLES

# Each harmful side: the variable, where its normal range ends, and an extreme value.
SIDES = [
    ("age", 18, 105),
    ("gcs", 15, 3),
    ("heart_rate", 70, 15),
    ("heart_rate", 100, 220),
    ("systolic_bp", 100, 35),
    ("systolic_bp", 160, 270),
    ("temperature", 36, 27),
    ("temperature", 38, 42.5),
    ("pao2_fio2", 500, 35),
    ("urine_output", 4000, 0),
    ("bun", 5, 200),
    ("wbc", 4, 0.1),
    ("wbc", 12, 120),
    ("potassium", 3.5, 1.8),
    ("potassium", 5, 9),
    ("sodium", 135, 105),
    ("sodium", 145, 175),
    ("bicarbonate", 22, 3),
    ("bicarbonate", 28, 55),
    ("bilirubin", 0.2, 45),
]
MEASUREMENTS = list(dict.fromkeys(name for name, _, _ in SIDES if name != "age"))
TWO_SIDED = [name for name in MEASUREMENTS if sum(side[0] == name for side in SIDES) == 2]
FLAGS = ["ventilated", "aids", "metastatic_cancer", "hematologic_malignancy"]
NORMAL = {
    "age": 40,
    "admission_type": "medical",
    **{name: VARIABLES[name].normal for name in MEASUREMENTS},
    **dict.fromkeys(FLAGS, "no"),
}


OPTIONAL_SIDES = [
    ("norepinephrine", 0, 3),
    ("lactate", 1, 22),
    ("platelets", 150, 4),
    ("respiratory_rate", 12, 4),
    ("respiratory_rate", 24, 55),
]


def random_patients(count, seed=0, gaps=0.15):
    """Mostly near normal, with a few values far out and a few not measured."""
    random = np.random.default_rng(seed)
    patients = pd.DataFrame([NORMAL] * count)
    for name, _, extreme in SIDES:
        far = (NORMAL[name] + (extreme - NORMAL[name]) * random.random(count) ** 2).round(1)
        abnormal = random.random(count) < (0.9 if name == "age" else 0.25)
        patients[name] = np.where(abnormal, far, patients[name])
    patients["gcs"] = patients["gcs"].round()
    patients["admission_type"] = random.choice(VARIABLES["admission_type"].choices, count)
    for name in FLAGS:
        often = 0.4 if name == "ventilated" else 0.04
        patients[name] = np.where(random.random(count) < often, "yes", "no")
    patients[MEASUREMENTS] = patients[MEASUREMENTS].mask(
        random.random((count, len(MEASUREMENTS))) < gaps
    )
    return patients


def table_of(**values):
    """One otherwise normal patient's first day."""
    return first_day(read(pd.DataFrame([NORMAL | values])))


def timelines(count=1, hours=60, every=2, seed=0):
    """Wide rows, in which a hidden severity moves the vital signs and the outcome."""
    random = np.random.default_rng(seed)
    times = np.arange(0, hours + 0.01, every)
    severity = random.normal(size=count)

    def per_stay(values):
        return np.repeat(values, len(times))

    def reading(normal, step, spread):
        noise = random.normal(0, spread, count * len(times))
        return (normal + step * per_stay(severity) + noise).round(1)

    died = random.random(count) < 1 / (1 + np.exp(0.8 - 2 * severity))
    return pd.DataFrame(
        {
            "patient_id": per_stay([f"made-up-{number}" for number in range(count)]),
            "time": np.tile(times, count),
            "age": per_stay(random.integers(30, 90, count)),
            "heart_rate": reading(92, 12, 6),
            "systolic_bp": reading(115, -12, 8),
            "respiratory_rate": reading(20, 3, 1.5),
            "temperature": reading(37.2, 0.3, 0.3),
            "bun": reading(35, 7, 1),
            "died": per_stay(np.where(died, "yes", "no")),
        }
    )
