"""Unknown words and codes, and which column is the outcome."""

import pandas as pd
import pytest

import icu_models
from icu_models.errors import Refusal
from icu_models.readers.mapping import Mapping, Match
from icu_models.readers.question import Question, WordsQuestion
from icu_models.readers.read import read
from tests.readers.tables.made_up import (
    causes,
    charted,
    read_columns,
    read_lines,
    upload,
    values,
    workbook,
)


@pytest.mark.parametrize(
    ("header", "variable", "meanings", "expected"),
    [
        ("outcome", "died", {"D": "yes", "A": "no"}, [1, 0]),
        ("hospital outcome", "died", {"F": "yes", "V": "no"}, [1, 0]),
        ("died", "died", {"1": "no", "2": "yes"}, [0, 1]),
        ("died", "died", {"0": "no", "1": "yes", "2": "unknown"}, [0, 1, None]),
        ("survived", "died", {"1": "no", "2": "yes"}, [0, 1]),
        ("ventilated", "ventilated", {"Beatmet": "yes", "weaned off vent": "no"}, [1, 0]),
        (
            "admission_type",
            "admission_type",
            {"Chirurgie programmée": "scheduled_surgical", "Médecine": "medical"},
            ["scheduled_surgical", "medical"],
        ),
    ],
)
def test_unknown_words_are_asked_once_and_the_saved_mapping_reads_them(
    header, variable, meanings, expected
):
    columns = {header: [*meanings] * 5}
    with pytest.raises(WordsQuestion) as caught:
        read_columns(columns)
    assert caught.value.words == dict.fromkeys(meanings, "?")
    with pytest.raises(WordsQuestion):
        read_columns(columns, mapping=Mapping.from_bytes(caught.value.draft.to_bytes()))
    saved = Mapping.from_bytes(caught.value.answered(meanings).to_bytes())
    records = read_columns(columns, mapping=saved)
    assert (values(records, variable), causes(records)) == (expected * 5, [])


def test_codes_in_a_workbook_and_a_long_file_take_the_same_mapping():
    mapping = Mapping({"vent": Match("ventilated", values={"1": "yes", "2": "no"})})
    book = workbook({"Data": [["age", "Vent"], [50, 1.0], [60, 2.0]]})
    assert values(read(book, mapping=mapping), "ventilated") == [1, 0]
    long = read_lines("time,variable,value", "0,vent,1.0", "5,vent,2", mapping=mapping)
    assert charted(long, "ventilated") == [(0, 0, 1), (0, 5, 0)]


def test_a_stray_word_costs_only_its_value():
    records = read_columns({"died": ["pending", *["yes", "no"] * 10]})
    assert (values(records, "died")[:3], causes(records)) == ([None, 1, 0], ["not yes or no"])


@pytest.mark.parametrize(
    "columns",
    [
        {"sex": [1, 2, 1]},
        {"ventilation": [12.5, 0, 96, 40]},
        {"hospital mortality": [0.12, 0.4, 0.03]},
        {"apache_diagnosis": [f"note {number}" for number in range(50)]},
        {"outcome": [0, 1, 0], "predicted mortality": [0, 0, 1]},
        {"death": [0, 1, 0], "icu death": ["no", "yes", "no"]},
        {"died": [0, 1, 1], "icu death": [0, 0, 1]},
    ],
)
def test_no_needless_question(columns):
    assert len(read_columns(columns).stays) == len(next(iter(columns.values())))


def test_a_meaning_that_the_variable_cannot_have_is_refused():
    with pytest.raises(Refusal, match='"Rehab" means "perhaps"'):
        Match("died", values={"Rehab": "perhaps"})


def test_a_number_can_be_mapped_too():
    mapping = Mapping({"HR": Match("heart_rate", values={"99": "unknown", "asystole": "1"})})
    records = read_columns({"HR": [99, "asystole", 80]}, mapping=mapping)
    assert values(records, "heart_rate_min") == [None, 1, 80]


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        *((name, [1, 1, 0]) for name in ("hosp_death", "Died in hospital", "HospMort")),
        ("Décès hospitalier", [1, 1, 0]),
        ("Alive at hospital discharge", [0, 0, 1]),
    ],
)
def test_the_column_that_says_hospital_wins_in_any_table(header, expected):
    together = read_columns({"death": [0, 1, 1], header: [1, 1, 0]})
    first = upload("id,age,outcome", "a,50,0", "b,50,0", "c,50,1")
    second = upload(f"id,{header}", "a,1", "b,1", "c,0", name="outcomes.csv")
    for records in (together, read([first, second])):
        assert (values(records, "died"), records.report.outcome_column) == (expected, header)


@pytest.mark.parametrize("rival", ["dth30", "ICU outcome", "mortality", "Verstorben KH"])
def test_between_outcomes_that_do_not_say_hospital_the_user_chooses(rival):
    columns = {"death": [0, 1, 1, 0, 0], rival: [0, 0, 1, 0, 0]}
    with pytest.raises(Question, match="Which is death in hospital") as caught:
        read_columns(columns)
    for header, died in columns.items():
        mapping = caught.value.options[f'Use "{header}"']
        assert values(read_columns(columns, mapping=mapping), "died") == died


def test_a_yes_that_may_mean_survival_is_asked_about():
    with pytest.raises(WordsQuestion):
        read_columns({"outcome": [1, 1, 1, 0]})
    with pytest.raises(WordsQuestion):
        read_columns({"Überlebt": ["ja", "nein"]}, mapping=Mapping({"Überlebt": Match("died")}))
    with pytest.raises(WordsQuestion):
        read_columns({"Ausgang": [1, 1, 0]}, mapping=Mapping({"Ausgang": Match("died")}))
    assert values(read_columns({"Survive": [1, 1, 0]}), "died") == [0, 0, 1]


def test_oxygen_devices_say_whether_a_patient_is_ventilated_or_on_high_flow():
    devices = ["Bipap mask", "Optiflow 40 L", "Nasal cannula 2L", "ETT", "Trach collar", "HFNC"]
    records = read_columns({"O2 device": devices})
    assert values(records, "ventilated") == [1, 0, 0, 1, 0, 0]
    assert values(records, "high_flow_oxygen") == [0, 1, 0, 0, 0, 1]


def test_names_under_antibiotic_mean_yes():
    records = read_lines("time,antibiotic", "0,none", "1,Meropenem 1 g", "2,N/A")
    assert charted(records, "antibiotic") == [(0, 0, 0), (0, 1, 1)]


@pytest.mark.parametrize(
    "outcomes",
    [
        {"Outcome": ["Rehab", "Died", "Home"]},
        {"died": [1, 2, 2]},
        {"death": [1, 1, 0], "dth30": [1, 0, 0]},
        {"hospital death": [1, 1, 0], "hospital mortality": [1, 0, 0]},
        {"Outcome": ["Dead", "Alive", "Alive"], "Hospital status": ["Dead", "Dead", "Alive"]},
        {"died": [1, 0, 0], "Hospital discharge location": ["Expired", "Expired", "Home"]},
    ],
)
def test_an_outcome_in_doubt_stops_only_what_needs_it(outcomes):
    frame = pd.DataFrame({"patient_id": list("abc"), "age": 50, "HR": 130} | outcomes)
    table = icu_models.score(frame, details=True)
    assert table["saps2"].tolist() == [17] * 3
    assert table["died"].isna().all()
    for result in (table, icu_models.trajectory(frame.assign(time=0))):
        report = " ".join(result.attrs["report"])
        assert "The outcome was left unread" in report
        assert "The outcome, death in hospital" not in report
    with pytest.raises(Question):
        icu_models.validate(frame)


@pytest.mark.parametrize("device", ["Venturi 40%", "Hudson mask", "Self ventilating"])
def test_plain_oxygen_is_no_ventilation(device):
    assert values(read_columns({"O2 device": ["ETT", device]}), "ventilated") == [1, 0]


def test_a_count_of_antibiotics_needs_no_question():
    records = read_lines("time,HR,antibiotics", "0,80,0", "1,80,2", "2,80,3")
    assert charted(records, "antibiotic") == [(0, 0, 0), (0, 1, 1), (0, 2, 1)]
