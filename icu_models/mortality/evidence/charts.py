"""Each learner's error, AUROC and weight in a Super Learner: the SICULA paper's Figure 3."""

from icu_models.display.theme import INK, Figure, chart_text, figure, titled
from icu_models.metrics.estimate import Z_95
from icu_models.mortality.risks import learner_label, model_style
from icu_models.mortality.validation.aggregate import Json
from icu_models.mortality.validation.charts import PERCENT

ROW_HEIGHT = 26


def learner_chart(model: str, learners: list[Json]) -> Figure:
    """Lowest error at the top. The rows with no weight are the ensembles themselves."""
    rows = sorted(learners, key=lambda row: row["error"], reverse=True)
    names, colour = (
        [chart_text(learner_label(row["name"])) for row in rows],
        model_style(model).colour,
    )
    is_ensemble = [row["weight"] is None for row in rows]
    marker = {
        "color": [INK if whole else colour for whole in is_ensemble],
        "symbol": ["diamond" if whole else "circle" for whole in is_ensemble],
        "size": 9,
    }
    points = {"y": names, "mode": "markers", "marker": marker, "hovertemplate": "%{x:.4f}"}
    margins = {"array": [Z_95 * row["error_se"] for row in rows], "thickness": 1, "color": colour}
    weights = {"type": "bar", "orientation": "h", "y": names, "marker": {"color": colour}}
    return figure(
        [
            points | {"name": "Error", "x": [row["error"] for row in rows], "error_x": margins},
            points | {"name": "AUROC", "x": [row["auroc"] for row in rows], "xaxis": "x2"},
            weights | {"name": "Weight", "x": [row["weight"] for row in rows], "xaxis": "x3"},
        ],
        ROW_HEIGHT * len(rows) + 110,
        xaxis=titled("Mean squared error", domain=[0, 0.38]),
        xaxis2=titled("AUROC", domain=[0.45, 0.73]),
        xaxis3=titled("Weight", domain=[0.8, 1], **PERCENT),
        yaxis={"type": "category"},
        showlegend=False,
    )
