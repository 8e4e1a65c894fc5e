import pytest

from icu_models.learners.incomplete import RandomCutBoosting
from icu_models.learners.logistic import LogisticRegression
from icu_models.learners.tree_ensembles import RandomForest
from icu_models.mortality.model.sicula import SiculaModel
from icu_models.mortality.training import libraries


@pytest.fixture(scope="session")
def shipped():
    return SiculaModel.load()


@pytest.fixture(scope="module")
def small_libraries():
    """The same recipe with fewer learners and trees. The twelve have tests of their own."""
    few = [("logistic", LogisticRegression()), ("random_forest", RandomForest(trees=10))]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(libraries, "paper_library", lambda: few)
        patch.setattr(libraries, "RandomCutBoosting", lambda: RandomCutBoosting(trees=60))
        yield
