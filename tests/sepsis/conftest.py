import pytest
from sklearn.base import clone

from icu_models.sepsis.evidence import ordering
from icu_models.sepsis.training import fitting, from_stages


@pytest.fixture
def small_recipe(monkeypatch):
    """The same steps with fewer pairs and trees."""
    monkeypatch.setattr(from_stages, "TRAINING_PAIRS", 2400)
    monkeypatch.setattr(from_stages, "VALIDATION_PAIRS", 1200)
    monkeypatch.setattr(ordering, "PAIR_COUNTS", (120, 1200, 2400))
    monkeypatch.setattr(fitting, "TREES", clone(fitting.TREES).set_params(n_trees=15))
