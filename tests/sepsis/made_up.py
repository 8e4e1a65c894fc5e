"""Made-up stays for the severity tests."""

import numpy as np
import pandas as pd

from icu_models.clinical.chart import Chart
from icu_models.clinical.hourly import hour_grid
from icu_models.clinical.series import Points
from icu_models.readers.assemble import assemble
from icu_models.sepsis.model.severity import SeverityModel
from icu_models.variables.records import ReadReport

WELL = {"heart_rate": 72, "respiratory_rate": 14, "systolic_bp": 125, "temperature": 37}
# Per variable: its value when well, its change per unit of illness, its noise, hours between.
PHYSIOLOGY = {
    "heart_rate": (78, 14, 7, 1),
    "respiratory_rate": (16, 3, 2, 1),
    "systolic_bp": (125, -14, 7, 1),
    "temperature": (36.9, 0.5, 0.3, 4),
    "wbc": (8, 3, 1.5, 12),
    "lactate": (1.2, 0.8, 0.2, 12),
    "creatinine": (1, 0.4, 0.1, 24),
    "platelets": (220, -35, 20, 24),
}


def timelines(rows, stays=None):
    """From a frame of stay, hours, variable and value."""
    count = rows["stay"].max() + 1
    about = pd.DataFrame({"patient_id": [f"p{n}" for n in range(count)], "problem": ""})
    observations = {name: part.drop(columns="variable") for name, part in rows.groupby("variable")}
    return assemble(about.assign(**(stays or {})), observations, ReadReport())


def readings(stay=0, **variables):
    """Each variable as {hour: value}."""
    rows = [
        (stay, float(hour), name, float(value))
        for name, values in variables.items()
        for hour, value in values.items()
    ]
    return pd.DataFrame(rows, columns=["stay", "hours", "variable", "value"])


def steady(hours, stay=0, **changed):
    """Normal vital signs at these hours. A change is a number, {hour: value}, or None."""
    variables = {
        name: value if isinstance(value, dict) else dict.fromkeys(hours, value)
        for name, value in (WELL | changed).items()
        if value is not None
    }
    return readings(stay, **variables)


def ward(stays, seed=0, hours=48):
    """Stays whose hidden illness drifts. Every other one is infected and gets worse."""
    random = np.random.default_rng(seed)
    infected = np.arange(stays) % 2
    drift = random.normal(0.06 * infected[:, None], 0.12, (stays, hours))
    illness = np.clip(random.uniform(0, 0.8, (stays, 1)) + drift.cumsum(axis=1), 0, 3.5)
    parts = [pd.DataFrame({"stay": range(stays), "hours": 0.0, "value": 1.0 * infected})]
    parts[0]["variable"] = "infection"
    for name, (well, slope, noise, every) in PHYSIOLOGY.items():
        stay, hour = np.indices(illness.shape)[:, :, ::every].reshape(2, -1)
        value = random.normal(well + slope * illness[stay, hour], noise).round(1)
        parts.append(
            pd.DataFrame({"stay": stay, "hours": 1.0 * hour, "variable": name, "value": value})
        )
    return pd.concat(parts, ignore_index=True)


def scored(rows, stays=None):
    """The shipped scores, by stay and hour."""
    records = timelines(rows, stays)
    grid = hour_grid(Chart(records))
    return SeverityModel.load().scores(records, grid).set_index([grid.stay, grid.hours])


def points(stay, hours):
    return Points(np.broadcast_to(stay, len(hours)), np.array(hours, float))
