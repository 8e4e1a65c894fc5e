import pytest

from icu_models.mortality.scoring import score_records
from icu_models.mortality.validation.cohort import validate_scored
from icu_models.mortality.validation.exclusions import Exclusion
from icu_models.readers.read import read
from tests.mortality.validation.made_up import made_up_cohort


@pytest.fixture
def cohort():
    """600 made-up stays with no readmissions and about 120 deaths."""
    return made_up_cohort(600, seed=1, baseline=-2).assign(readmission="no")


@pytest.fixture
def validated():
    def run(frame, *rules, model=None, **options):
        scored = score_records(read(frame), model=model)
        return validate_scored(scored, exclude=list(map(Exclusion.parse, rules)), **options)

    return run
