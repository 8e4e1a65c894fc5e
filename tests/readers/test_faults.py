"""Made-up files that were once misread, each with its right result."""

import json
from pathlib import Path

import pandas as pd
import pytest

import icu_models
from icu_models.cli.main import main
from icu_models.errors import Refusal
from icu_models.readers.mapping import Mapping
from icu_models.readers.question import Question
from icu_models.readers.read import read

FAULTS = Path(__file__).with_name("faults")


def file(name):
    return FAULTS / f"{name}.csv"


def scored(name, mapping=None):
    return icu_models.score(file(name), details=True, mapping=mapping)


def asked(name):
    with pytest.raises(Question) as caught:
        read(file(name))
    return caught.value


def filled_in(name, capsys, meanings, command="score"):
    """The mapping that the command prints, with each "?" replaced."""
    assert main([command, str(file(name))]) == 1
    printed = capsys.readouterr()
    assert printed.out == ""
    draft = json.loads(printed.err[printed.err.index("{") :])
    for match in draft["columns"].values():
        match["values"] = {word: meanings[word] for word in match.get("values", ())}
    return Mapping.from_bytes(json.dumps(draft).encode())


def test_coded_classes(capsys):
    table = scored("coded-classes", filled_in("coded-classes", capsys, {"1": "yes", "2": "no"}))
    assert table["sofa_cardiovascular_points"].tolist() == [0, 0, 2, 0, 2, 0]
    assert table["sofa"].tolist() == [0, 0, 4, 0, 5, 0]


def test_banded_text():
    table = scored("banded-text")
    assert table["sofa"].tolist() == [0, 0, 0]
    assert table["problem"].str.contains("holds no measurement").all()


@pytest.mark.parametrize("command", ["score", "trajectory"])
def test_nothing_recognised(command, capsys):
    assert main([command, str(file("nothing-recognised"))]) == 1
    printed = capsys.readouterr()
    assert "hrt1, meanbp1, crea1, bili1, pafi1" in printed.err
    assert printed.out == ""


def test_two_outcomes():
    records = read(file("two-outcomes"))
    assert (records.report.outcome_column, records.stays["died"].sum()) == ("hospdead", 34)
    assert any(
        "hospdead" in line for line in icu_models.validate(file("two-outcomes")).attrs["report"]
    )


def test_icu_and_hospital_outcome():
    given = pd.read_csv(file("icu-and-hospital-outcome"), sep=";")
    died = read(file("icu-and-hospital-outcome")).stays["died"]
    assert died.tolist() == (given["Status at hospital discharge"] == "Dead").tolist()


def test_outcome_words(capsys):
    meanings = dict.fromkeys(["Rehab", "Nursing home", "Transferred"], "no")
    died = scored("outcome-words", filled_in("outcome-words", capsys, meanings, "validate"))["died"]
    given = pd.read_csv(file("outcome-words"), sep=";")["Hospital outcome"]
    assert died.tolist() == (given == "Died").tolist()


def test_admission_words(capsys):
    meanings = {"Elective": "scheduled_surgical", "Emergency": "unscheduled_surgical"}
    table = scored("admission-words", filled_in("admission-words", capsys, meanings))
    given = pd.read_csv(file("admission-words"))["admission_type"]
    points = given.map({"Medical": 6, "Elective": 0, "Emergency": 8})
    assert table["saps2_admission_type_points"].tolist() == points.tolist()


def test_stays_twice():
    stays = read(file("stays-twice")).stays
    assert (len(stays), stays["died"].sum(), set(stays["problem"])) == (60, 20, {""})


def test_cancelled_rows():
    stay = scored("cancelled-rows").iloc[0]
    assert (stay["sofa_cardiovascular_points"], stay["apache2_potassium_points"]) == (3, 0)


def test_other_specimens():
    assert scored("other-specimens")["saps2_wbc_value"].tolist() == [8.2] * 11


def test_dose_units():
    assert scored("dose-units")["sofa"].tolist() == [4, 4, 4]
    doses = read(file("dose-units")).observations["norepinephrine"]["value"]
    assert doses.tolist() == pytest.approx([0.2, 0.125, 0.2])


def test_dose_out_of_range():
    options = asked("dose-out-of-range").options
    assert scored("dose-out-of-range", options["µg/kg/min"])["sofa"].tolist() == [3, 4, 4, 3, 4, 4]
    assert scored("dose-out-of-range", options["µg/min"])["sofa"][3] == 4


def test_urine_running_total():
    stay = scored("urine-running-total", asked("urine-running-total").options["A running total"])
    assert (stay["saps2_urine_output_value"][0], stay["sofa"][0]) == (360, 3)


def test_death_at_midnight():
    assert scored("death-at-midnight")["saps2"].tolist() == [59]


def test_na_cells():
    assert "index_a, index_b" in str(asked("na-cells"))
    with pytest.raises(Refusal, match="No measurement"):
        icu_models.score([file("na-cells"), file("na-cells-ages")])


def test_row_names():
    stays = read(file("row-names")).stays
    wanted = [[64, 122, 95], [51, 88, 130], [77, 140, 72]]
    assert stays[["age", "heart_rate_min", "systolic_bp_min"]].to_numpy().tolist() == wanted


def test_two_row_header():
    assert scored("two-row-header")["sofa"].tolist() == [2, 0, 4]


def test_device_name():
    assert scored("device-name")["sofa"].tolist() == [2]
    flow = read(file("device-name")).observations["high_flow_oxygen"]
    assert flow[["hours", "value"]].to_numpy().tolist() == [[0, 0], [6, 1]]


def test_onset_flag_stays_on():
    assert read(file("onset-flag-stays-on")).observations["shock_onset"]["hours"].tolist() == [4]


def test_voided_urine_is_not_a_voided_row():
    rows = {"time": [2, 4, 6], "source": ["Foley", "Void", "voided"], "value": [100, 200, 150]}
    records = read(pd.DataFrame(rows).assign(variable="urine_output"))
    assert records.observations["urine_output"]["value"].sum() == 450
