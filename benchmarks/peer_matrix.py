"""The design matrix on which our Super Learner meets R's.

It is built without the package on purpose: R needs most of an hour, so its answer is cached,
and the matrix must not move when the package's chart rules do.
"""

import tarfile
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd

TRAINING_STAYS = 8000
# column: (2012 parameter, eICU hourly column, summary of the first day, lowest and highest kept)
COLUMNS = {
    "heart_rate": ("HR", "hr", "max", 10, 300),
    "systolic": ("SysABP", "sbp", "min", 30, 300),
    "temperature": ("Temp", "temp", "max", 25, 45),
    "pao2": ("PaO2", "po2", "min", 20, 700),
    "urine": ("Urine", "urine", "sum", 0, 3000),
    "bun": ("BUN", "bun", "max", 1, 300),
    "wbc": ("WBC", "wbc", "max", 0, 300),
    "potassium": ("K", "k", "max", 1, 12),
    "sodium": ("Na", "na", "min", 90, 200),
    "bicarbonate": ("HCO3", "bicar", "min", 2, 60),
    "bilirubin": ("Bilirubin", "bili", "max", 0, 80),
}


def _summaries(wide: pd.DataFrame, source: int) -> pd.DataFrame:
    columns = {}
    for name, (*headers, summary, low, high) in COLUMNS.items():
        values = wide[headers[source]]
        columns[name] = values[values.between(low, high)].groupby(level=0).agg(summary)
    return pd.DataFrame(columns)


def _challenge_2012(folder: Path) -> pd.DataFrame:
    rows = {}
    for part in "ab":
        with tarfile.open(folder / f"set-{part}.tar.gz") as archive:
            for member in archive:
                if file := archive.extractfile(member):
                    rows[int(Path(member.name).stem)] = pd.read_csv(BytesIO(file.read()))
    long = pd.concat(rows).query("Time <= '24:00'").replace({"NISysABP": "SysABP"})
    series = {name: group["Value"].droplevel(1) for name, group in long.groupby("Parameter")}
    outcomes = pd.concat(pd.read_csv(folder / f"Outcomes-{p}.txt", index_col=0) for p in "ab")
    return pd.DataFrame(
        {
            **_summaries(series, 0),
            "age": series["Age"],
            "gcs": series["GCS"].groupby(level=0).last(),
            "ventilated": series["MechVent"].groupby(level=0).max(),
            "scheduled": (series["ICUType"] == 2).astype(float),
            "y": outcomes["In-hospital_death"],
        }
    ).fillna({"ventilated": 0})


def _eicu(folder: Path) -> pd.DataFrame:
    hourly = pd.read_parquet(folder / "hourly/dyn.parquet").set_index("stay_id")
    hourly = hourly[hourly["time"] <= pd.Timedelta(hours=24)]
    patient, physiology, history = (
        pd.read_csv(folder / f"{name}.csv.gz", index_col="patientunitstayid", na_values=-1)
        for name in ("patient", "apacheApsVar", "apachePredVar")
    )
    patient = patient.sort_index().drop_duplicates("uniquepid")
    return _summaries(hourly, 1).assign(
        age=pd.to_numeric(patient["age"].replace("> 89", "90")),
        gcs=physiology["eyes"] + physiology["motor"] + physiology["verbal"],
        ventilated=physiology["vent"],
        scheduled=history["electivesurgery"].fillna(0),
        y=patient["hospitaldischargestatus"].map({"Alive": 0, "Expired": 1}),
    )


def peer_matrix(data: Path) -> pd.DataFrame:
    """One row per patient, medians for gaps, and a seeded `test` column."""
    stays = pd.concat([_challenge_2012(data / "challenge-2012"), _eicu(data / "eicu-demo")])
    stays = stays.dropna(subset="y").reset_index(drop=True)
    held_out = np.random.default_rng(0).permutation(len(stays)) >= TRAINING_STAYS
    return stays.fillna(stays.median()).assign(test=held_out.astype(int))
