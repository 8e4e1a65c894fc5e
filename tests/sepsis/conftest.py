import pytest
from sklearn.base import clone

from icu_models.sepsis.evidence import ordering
from icu_models.sepsis.training import from_stages, recipe


@pytest.fixture
def small_recipe(monkeypatch):
    """The same steps with fewer pairs and trees."""
    monkeypatch.setattr(from_stages, "TRAINING_PAIRS", 2400)
    monkeypatch.setattr(from_stages, "VALIDATION_PAIRS", 1200)
    monkeypatch.setattr(ordering, "PAIR_COUNTS", (120, 1200, 2400))
    monkeypatch.setattr(recipe, "TREES", clone(recipe.TREES).set_params(n_trees=15))
