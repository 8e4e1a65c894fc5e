"""Training stays stay known when their values move."""

from dataclasses import replace

import pytest

from icu_models.mortality.scoring import score_records
from icu_models.mortality.validation.cohort import validate_scored
from icu_models.mortality.validation.summary import summary
from icu_models.readers.read import read
from tests.mortality.validation.made_up import made_up_cohort


def basis(records):
    return summary(validate_scored(score_records(records)).result).set_index("model")["basis"]


def test_the_eicu_demo_is_no_validation_with_fewer_tables_than_training_had(shared):
    folder = shared / "data" / "eicu-demo"
    found = basis(read(sorted([*folder.glob("patient.*"), *folder.glob("apache*")])))
    assert found["sicula_risk"].startswith("APPARENT") and found["saps2_risk"] == "validation"


@pytest.mark.parametrize(
    ("source", "size", "words"),
    [
        ("eicu", 3000, "NOT INDEPENDENT"),
        ("mimic-iii", 300, "NOT INDEPENDENT"),
        ("mimic-iv", 300, "validation"),
        ("challenge-2012", 300, "validation"),
    ],
)
def test_a_database_that_holds_training_patients_is_no_independent_test(source, size, words):
    records = read(made_up_cohort(size))
    labelled = replace(records, stays=records.stays.assign(source=source))
    assert basis(labelled)["sicula_risk"].startswith(words)
