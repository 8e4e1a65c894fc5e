"""Each learner's error, AUROC and weight in a Super Learner: the SICULA paper's Figure 3."""

from icu_models.display.blocks import Block, Charts, Choice, Heading, Table, Text
from icu_models.display.figures import NONE, number
from icu_models.display.theme import INK, Figure, chart_text, figure, titled
from icu_models.metrics.estimate import Z_95
from icu_models.mortality.evidence import paper
from icu_models.mortality.plain_json import Json
from icu_models.mortality.risks import label, model_style
from icu_models.mortality.validation.charts import PERCENT

ROW_HEIGHT = 26


def learner_label(name: str) -> str:
    words = " ".join(word.upper() if word in ("aic", "bart") else word for word in name.split("_"))
    return words[:1].upper() + words[1:]


def section(evidence: Json) -> list[Block]:
    note = (
        "The paper's Figure 3. A Super Learner is a weighted average of several learners; the "
        "discrete one picks the single best. Error, with its 95% interval, and AUROC are from the "
        "outer cross-validation."
    )
    libraries = {label(name): _library(name, rows) for name, rows in evidence["learners"].items()}
    return [Heading("Each learner's error, AUROC and weight", note), Choice("Model", libraries)]


def _library(name: str, rows: list[Json]) -> list[Block]:
    table = [
        {
            "Learner": learner_label(row["name"]),
            "Mean squared error": _figure(row["error"], 4),
            "Its standard error": _figure(row["error_se"], 4),
            "AUROC": _figure(row["auroc"], 3),
            "Weight": _figure(row["weight"], 3),
        }
        for row in rows
    ]
    fitted = [row for row in rows if row["error"] is not None]
    blocks: list[Block] = [Charts([_chart(name, fitted)]), Table(table)]
    if name in paper.ERROR:
        error, best = paper.ERROR[name]
        blocks.insert(
            0,
            Text(
                f"In the paper, {label(name)} had an error of {error} and an AUROC of "
                f"{paper.AUROC[name][0]}, and its best single learner was {best}."
            ),
        )
    return blocks


def _figure(value: float | None, digits: int) -> str:
    return NONE if value is None else number(value, digits)


def _chart(model: str, learners: list[Json]) -> Figure:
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
