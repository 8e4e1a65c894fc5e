"""The published scores, in the order that they are shown."""

import pandas as pd

from icu_models.clinical.scores import apache2, saps2, sofa
from icu_models.clinical.scores.score import Score

SCORES = {
    published.key: published
    for published in (
        saps2.SAPS2,
        apache2.APACHE2,
        sofa.SOFA,
    )
}
WITH_EQUATION = [published for published in SCORES.values() if published.equation]
BY_ORGAN = [published for published in SCORES.values() if published.by_organ]


def score_all(table: pd.DataFrame) -> dict[str, Score]:
    """Every published score of a first-day table."""
    return {key: published.points(table) for key, published in SCORES.items()}
