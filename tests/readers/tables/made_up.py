"""Small files written in place, and made-up cohorts."""

import io

import numpy as np
import pandas as pd
import xlsxwriter

from icu_models.mortality.scoring import score_records
from icu_models.readers.files import Upload
from icu_models.readers.read import read


def upload(*lines, name="file.csv"):
    return Upload(name, "\n".join([*lines, ""]).encode())


def read_lines(*lines, **options):
    return read(upload(*lines), **options)


def read_columns(columns, **options):
    """An admission table of 50-year-olds, through a CSV file."""
    frame = pd.DataFrame({"age": 50} | columns)
    return read(Upload("file.csv", frame.to_csv(index=False).encode()), **options)


def values(records, column):
    return [None if pd.isna(value) else value for value in records.stays[column]]


def charted(records, name):
    return [tuple(row) for row in records.observations[name].to_numpy().tolist()]


def causes(records):
    return records.report.discards["cause"].tolist()


def points(records):
    return score_records(records).details()


def workbook(sheets, name="book.xlsx"):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"default_date_format": "dd/mm/yyyy hh:mm"}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, [None if pd.isna(cell) else cell for cell in row])
    return Upload(name, buffer.getvalue())


# name: lowest, highest, decimals
RANGES = {
    "heart_rate": (30, 190, 0),
    "respiratory_rate": (5, 55, 0),
    "systolic_bp": (55, 220, 0),
    "temperature": (31, 41.5, 1),
    "gcs": (3, 15, 0),
    "pao2": (40, 400, 0),
    "paco2": (20, 80, 0),
    "fio2": (0.21, 1, 2),
    "ph": (6.9, 7.7, 3),
    "urine_output": (0, 4000, 0),
    "bun": (4, 150, 1),
    "creatinine": (0.3, 7, 2),
    "bilirubin": (0.2, 13, 1),
    "sodium": (115, 165, 0),
    "potassium": (2.3, 8, 1),
    "wbc": (0.4, 45, 1),
    "platelets": (8, 1300, 0),
    "hematocrit": (17, 62, 0),
    "lactate": (0.5, 9, 1),
    "norepinephrine": (0, 0.6, 2),
}


def measurements(random, count, missing):
    return pd.DataFrame(
        {
            name: np.where(
                random.random(count) < missing, np.nan, random.uniform(low, high, count)
            ).round(decimals)
            for name, (low, high, decimals) in RANGES.items()
        }
    )


def admissions(random, count):
    stays = {
        "patient_id": [f"{number:04}" for number in range(count)],
        "age": random.integers(18, 95, count),
        "weight": random.integers(45, 130, count),
        "admission_type": random.choice(["medical", "scheduled_surgical"], count),
        "ventilated": random.choice(["yes", "no"], count),
    }
    return pd.DataFrame(stays).join(measurements(random, count, 0.1))


def timeline(random, stays, hours):
    rows = {
        "patient_id": np.repeat([f"p{number}" for number in range(stays)], hours),
        "time": np.tile(np.arange(hours) * 0.75, stays),
        "age": np.repeat(random.integers(18, 95, stays), hours),
    }
    return pd.DataFrame(rows).join(measurements(random, stays * hours, 0.4))
