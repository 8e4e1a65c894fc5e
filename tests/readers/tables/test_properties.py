"""Any way of writing a table reads as the clean one; any bytes give a result or a refusal."""

import contextlib
import os

import numpy as np
import pandas as pd
import pytest

from icu_models.clinical.first_day import first_day
from icu_models.clinical.scores.apache2 import apache2
from icu_models.clinical.scores.saps2 import saps2
from icu_models.clinical.scores.sofa import sofa
from icu_models.errors import Refusal
from icu_models.readers.files import Upload
from icu_models.readers.read import read
from icu_models.variables.dictionary import VARIABLES
from tests.readers.tables.made_up import RANGES, admissions, timeline, workbook

SEEDS = range(int(os.environ.get("ICU_MODELS_SEEDS", 20)))
# Unit, and a default value in it: written out here so as not to trust the dictionary's factors.
OTHER_UNITS = {
    "temperature": ("°F", lambda x: x * 1.8 + 32),
    "pao2": ("kPa", lambda x: x / 7.50062),
    "paco2": ("kpa", lambda x: x / 7.50062),
    "fio2": ("%", lambda x: x * 100),
    "urine_output": ("L", lambda x: x / 1000),
    "bun": ("mmol/l", lambda x: x / 2.8),
    "creatinine": ("µmol/L", lambda x: x * 88.4),
    "bilirubin": ("umol/l", lambda x: x * 17.1),
    "wbc": ("/uL", lambda x: x * 1000),
    "platelets": ("G/L", lambda x: x),
    "hematocrit": ("L/L", lambda x: x / 100),
    "lactate": ("mg/dL", lambda x: x * 9.008),
}


def retyped(clean, random):
    """Other names, units, marks and words for the same values."""
    decimal, thousands = [(".", ""), (".", ","), (",", ""), (",", "."), (",", "\xa0")][
        random.integers(5)
    ]
    marks = str.maketrans({".": decimal, ",": thousands})
    missing = random.choice(["", "N/A", "-"])
    yes_no = dict(
        zip(("yes", "no"), random.choice([("Y", "N"), ("TRUE", "FALSE"), ("1", "0")]), strict=True)
    )
    columns = {}
    for name, column in clean.items():
        aliases = () if name == "time" else VARIABLES[name].aliases[:3]
        header = random.choice([str.upper, str.title, str])(random.choice([name, *aliases]))
        if name in RANGES or name == "time":
            unit, convert = OTHER_UNITS.get(name, ("", None))
            in_cell = ""
            if unit and random.random() < 0.8:
                column = convert(column)
                header, in_cell = (
                    (f"{header} ({unit})", "") if random.random() < 0.7 else (header, f" {unit}")
                )
            column = [
                missing
                if np.isnan(x)
                else f"{x:,.9f}".rstrip("0").rstrip(".").translate(marks) + in_cell
                for x in column
            ]
        columns[header] = column.map(yes_no) if name == "ventilated" else column
    return pd.DataFrame(columns)


def saved(frame, random):
    frame = frame[random.permutation(frame.columns)]
    titles = [["Export de la réanimation"], []][: random.choice([0, 2])]
    match random.integers(6):
        case 0:
            return workbook({"Data": [*titles, list(frame), *frame.to_numpy().tolist()]})
        case 1:
            return Upload("file.parquet", frame.astype("str").to_parquet())
    end = random.choice(["\n", "\r\n"])
    text = frame.to_csv(index=False, sep=random.choice(list(",;\t")), lineterminator=end)
    encoding = random.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    return Upload("file.csv", ("".join("".join(t) + end for t in titles) + text).encode(encoding))


@pytest.mark.parametrize("seed", SEEDS)
def test_an_admission_table_in_any_dialect_scores_as_the_clean_one(seed):
    random = np.random.default_rng(seed)
    clean = admissions(random, 30)
    clean.loc[0, "bilirubin"] = 0.5
    records = read(saved(retyped(clean, random), random))
    assert records.report.discards.empty
    assert records.stays["patient_id"].tolist() == clean["patient_id"].tolist()
    for name in RANGES:
        np.testing.assert_allclose(records.stays[f"{name}_min"], clean[name], atol=2e-6)
    ours, theirs = first_day(records), first_day(read(clean))
    # Between a band's two printed cuts, the unit rightly matters.
    ours[["creatinine_si", "bilirubin_si", "pao2_fio2_si"]] = False
    for score in (saps2, apache2, sofa):
        np.testing.assert_array_equal(score(ours).total, score(theirs).total)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_timeline_in_any_dialect_order_and_shape_reads_as_the_clean_one(seed):
    random = np.random.default_rng(seed)
    clean = timeline(random, 1, 24)
    clean.loc[0, "bilirubin"] = 0.5  # else it may fit both units, and is rightly asked about
    typed = retyped(clean, random)
    if seed % 2:
        typed = typed.melt(list(typed)[:2])
    typed = pd.concat([typed, typed[:5]]).sample(frac=1, random_state=seed)
    records = read(saved(typed, random))
    assert records.report.discards.empty
    for name in RANGES:
        expected = clean[["time", name]].dropna()
        np.testing.assert_allclose(
            records.observations[name][["hours", "value"]], expected, atol=2e-6
        )


PIECES = [
    *(
        "age",
        "time",
        "HR",
        "BP",
        "gcs",
        "variable",
        "value",
        "unit",
        "patient_id",
        "stay_id",
        "Date",
    ),
    *("admitted_at", "died_at", "end_time", "died", "urine (mL/h)", "dopamine (mg/h)", "weight"),
    *("event", "infection", "fluid_bolus", "ventilated", "sex", "min", "specimen", "creatinine"),
    *("status", "DOB", "hospdead", "death", "shock_onset", "cumulative urine", "pressors"),
    *("stop", "cancelled", "CSF", "HFNC", "none", "NA", "mg", ">=2", "norad"),
    *(
        "",
        "",
        "",
        "0",
        "1",
        "2",
        "50",
        "50",
        "-3",
        "1,200",
        "1e99",
        "9" * 400,
        "120/80",
        "10T",
        "<1",
    ),
    *(
        "2024-01-13",
        "01/02/03 4:05",
        "2024-01-13 10:00Z",
        "08:00",
        "99:99",
        "yes",
        "µ",
        "²",
        "٣",
        '"',
    ),
]


@pytest.mark.parametrize("seed", SEEDS)
def test_any_bytes_give_records_or_a_refusal(seed):
    random = np.random.default_rng(seed)

    def jumble():
        width, height = random.integers(1, 7), random.integers(0, 6)
        rows = [random.choice(PIECES[:34], width), *random.choice(PIECES, (height, width))]
        return Upload("jumble.csv", "\n".join(map(";".join, rows)).encode())

    good = saved(timeline(random, 2, 3), random).data
    damaged = np.frombuffer(good, np.uint8).copy()
    damaged[random.integers(len(good), size=4)] = random.integers(256, size=4)
    blobs = (random.bytes(300), good[: random.integers(len(good))], damaged.tobytes())
    sources = [Upload("blob", blob) for blob in blobs]
    sources += [[jumble() for _ in range(random.integers(1, 3))] for _ in range(12)]
    for source in sources:
        with contextlib.suppress(Refusal):
            records = read(source)
            assert len(first_day(records)) == len(records.stays) > 0
