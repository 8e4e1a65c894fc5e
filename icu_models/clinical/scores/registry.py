"""The published scores, in the order that they are shown."""

import pandas as pd

from icu_models.clinical.chart import Chart
from icu_models.clinical.scores import apache2, saps2, sofa, sofa2
from icu_models.clinical.scores.score import Published, Score
from icu_models.clinical.series import Windows
from icu_models.clinical.worst import worst_values

SCORES = {
    published.key: published
    for published in (
        saps2.SAPS2,
        apache2.APACHE2,
        sofa.SOFA,
        sofa2.SOFA2,
    )
}
WITH_EQUATION = [published for published in SCORES.values() if published.equation]
BY_ORGAN = [published for published in SCORES.values() if published.by_organ]


def score_all(table: pd.DataFrame) -> dict[str, Score]:
    """Every published score of a first-day table."""
    return {key: published.points(table) for key, published in SCORES.items()}


def score_windows(chart: Chart, windows: Windows, scores: list[Published]) -> dict[str, Score]:
    """Some of the published scores, for any windows of a chart."""
    table = worst_values(chart, windows, {name for one in scores for name in one.inputs})
    own = {name: values for one in scores for name, values in one.charted(chart, windows).items()}
    return {one.key: one.points(table.assign(**own)) for one in scores}
