"""Each table again, as text: points, then each edge and the points beyond it.

`[40` puts 40 in the band above; `60]` keeps 60 in the band below.
"""

import pandas as pd
import pytest

from icu_models.mortality.scoring import score_records
from icu_models.readers.read import read

VENTILATED = {"ventilated": "yes"}
EDGES = [
    ("saps2", "age", "age", "0 [40 7 [60 12 [70 15 [75 16 [80 18", {}),
    ("saps2", "heart_rate", "heart_rate", "11 [40 2 [70 0 [120 4 [160 7", {}),
    ("saps2", "systolic_bp", "systolic_bp", "13 [70 5 [100 0 [200 2", {}),
    ("saps2", "temperature", "temperature (C)", "0 [39 3", {}),
    ("saps2", "temperature", "temperature (F)", "0 [102.2 3", {}),
    ("saps2", "pao2_fio2", "pao2_fio2 (mmHg)", "11 [100 9 [200 6", VENTILATED),
    ("saps2", "pao2_fio2", "pao2_fio2 (kPa)", "11 [13.3 9 [26.6 6", VENTILATED),
    ("saps2", "pao2_fio2", "pao2 (kPa)", "11 [13.3 9 [26.6 6", {"fio2": 1, **VENTILATED}),
    ("saps2", "pao2_fio2", "pao2_fio2 (mmHg)", "0 [100 0 [200 0", {"ventilated": "no"}),
    ("saps2", "urine_output", "urine_output", "11 [500 4 [1000 0", {}),
    ("saps2", "bun", "bun (mg/dL)", "0 [28 6 [84 10", {}),
    ("saps2", "bun", "urea (mmol/L)", "0 [10 6 [30 10", {}),
    ("saps2", "wbc", "wbc", "12 [1 0 [20 3", {}),
    ("saps2", "potassium", "potassium", "3 [3 0 [5 3", {}),
    ("saps2", "sodium", "sodium", "5 [125 0 [145 1", {}),
    ("saps2", "bicarbonate", "bicarbonate", "6 [15 3 [20 0", {}),
    ("saps2", "bilirubin", "bilirubin", "0 [4 4 [6 9", {}),
    ("saps2", "bilirubin", "bilirubin (umol/L)", "0 [68.4 4 [102.6 9", {}),
    ("apache2", "temperature", "temperature", "4 [30 3 [32 2 [34 1 [36 0 [38.5 1 [39 3 [41 4", {}),
    (
        "apache2",
        "mean_arterial_pressure",
        "mean_arterial_pressure",
        "4 [50 2 [70 0 [110 2 [130 3 [160 4",
        {},
    ),
    ("apache2", "heart_rate", "heart_rate", "4 [40 3 [55 2 [70 0 [110 2 [140 3 [180 4", {}),
    ("apache2", "respiratory_rate", "respiratory_rate", "4 [6 2 [10 1 [12 0 [25 1 [35 3 [50 4", {}),
    ("apache2", "oxygenation", "aado2", "0 [200 2 [350 3 [500 4", {"fio2": 0.9}),
    ("apache2", "oxygenation", "pao2", "4 [55 3 60] 1 70] 0", {"fio2": 0.21}),
    ("apache2", "ph", "ph", "4 [7.15 3 [7.25 2 [7.33 0 [7.5 1 [7.6 3 [7.7 4", {"bicarbonate": 9}),
    ("apache2", "ph", "bicarbonate", "4 [15 3 [18 2 [22 0 [32 1 [41 3 [52 4", {}),
    ("apache2", "sodium", "sodium", "4 [111 3 [120 2 [130 0 [150 1 [155 2 [160 3 [180 4", {}),
    ("apache2", "potassium", "potassium", "4 [2.5 2 [3 1 [3.5 0 [5.5 1 [6 3 [7 4", {}),
    ("apache2", "creatinine", "creatinine", "2 [0.6 0 [1.5 2 [2 3 [3.5 4", {}),
    ("apache2", "creatinine", "creatinine", "0 [1.5 4 [2 6 [3.5 8", {"acute_renal_failure": 1}),
    ("apache2", "creatinine", "creatinine (umol/L)", "0 [132.6 2 [176.8 3 [309.4 4", {}),
    ("apache2", "hematocrit", "hematocrit", "4 [20 2 [30 0 [46 1 [50 2 [60 4", {}),
    ("apache2", "wbc", "wbc", "4 [1 2 [3 0 [15 1 [20 2 [40 4", {}),
    ("apache2", "age", "age", "0 [45 2 [55 3 [65 5 [75 6", {}),
    ("sofa", "respiratory", "pao2_fio2", "4 [100 3 [200 2 [300 1 [400 0", VENTILATED),
    ("sofa", "respiratory", "pao2_fio2", "2 [100 2 [200 2 [300 1 [400 0", {}),
    ("sofa", "coagulation", "platelets", "4 [20 3 [50 2 [100 1 [150 0", {}),
    ("sofa", "liver", "bilirubin", "0 [1.2 1 [2 2 [6 3 [12 4", {}),
    ("sofa", "liver", "bilirubin (umol/L)", "0 [20 1 [33 2 [102 3 204] 4", {}),
    ("sofa", "cardiovascular", "mean_arterial_pressure", "1 [70 0", {}),
    ("sofa", "cardiovascular", "dopamine", "2 5] 3 15] 4", {}),
    ("sofa", "cardiovascular", "dobutamine", "2 5] 2 15] 2", {}),
    ("sofa", "cardiovascular", "norepinephrine", "3 0.1] 4", {}),
    ("sofa", "cardiovascular", "epinephrine", "3 0.1] 4", {}),
    ("sofa", "renal", "creatinine", "0 [1.2 1 [2 2 [3.5 3 [5 4", {}),
    ("sofa", "renal", "creatinine (umol/L)", "0 [110 1 [171 2 [300 3 440] 4", {}),
    ("sofa", "renal", "urine_output", "4 [200 3 [500 0", {}),
]


def scored(header, values, context):
    return score_records(read(pd.DataFrame({"age": 30, **context, header: values})))


@pytest.mark.parametrize(("score", "component", "header", "table", "context"), EDGES)
def test_values_on_and_beside_every_edge_get_the_tables_points(
    score, component, header, table, context
):
    words, expected = table.split(), {}
    for below, edge, beyond in zip(words[::2], words[1::2], words[2::2], strict=False):
        cut = float(edge.strip("[]"))
        expected[round(cut - 0.01, 2)] = int(below)
        expected[cut] = int(beyond if edge.startswith("[") else below)
        expected[round(cut + 0.01, 2)] = int(beyond)
    points = scored(header, list(expected), context).scores[score].points[component]
    assert dict(zip(expected, points, strict=True)) == expected


def test_every_gcs_gets_the_tables_points():
    result = scored("gcs", range(3, 16), {})
    assert result.scores["saps2"].points["gcs"].tolist() == [
        26,
        26,
        26,
        13,
        13,
        13,
        7,
        7,
        5,
        5,
        5,
        0,
        0,
    ]
    assert result.scores["apache2"].points["gcs"].tolist() == list(range(12, -1, -1))
    assert result.scores["sofa"].points["neurological"].tolist() == [
        4,
        4,
        4,
        3,
        3,
        3,
        3,
        2,
        2,
        2,
        1,
        1,
        0,
    ]
