"""The model card, in Markdown, from a model file's header and its stored evidence."""

import json
from collections.abc import Iterable, Sequence

from icu_models.mortality.model.design import BEDSIDE
from icu_models.mortality.model.header import OPEN_POPULATION
from icu_models.mortality.model.sicula import SHIPPED, SiculaModel
from icu_models.mortality.plain_json import Json
from icu_models.readers.sources.known import SOURCES, Source

FEW_DEATHS = 100
PURPOSE = (
    "It estimates hospital mortality for adults from SAPS II's 17 variables, at their worst in the "
    "first 24 hours of an ICU stay. It is a new fit by the method of Pirracchio et al. (Lancet "
    "Respir Med 2015), not the authors' model, and is constrained so that a worse value never "
    "lowers the risk."
)
USES = [
    "**For** research, audit, teaching and describing case mix. It is not a medical device.",
    "**Not for** limiting treatment or allocating beds: a risk describes similar patients under "
    "the care that they got. Nor for children, or for later days of a stay.",
    "**Validate it on your own patients first**, and recalibrate it if need be.",
]
ELSEWHERE = (
    "Elsewhere, deaths can be far more common. Among 1,000 Italian stays (the R package givitiR's "
    "sample, in SAPS II's bands), they were about twice what SICULA 1.0 predicted. This model "
    "learnt from the same US data, and has not been measured on those stays."
)
LIMITS = [
    "An unknown input is averaged over what it is in similar patients, and widens the interval. "
    "That is right for a group, and too low for a patient whose unknown value is in fact very bad.",
    "The model starts from published weights. Each variable of SAPS II keeps at least a third of "
    "its effect in that score, and nearly all of it at values too rare to learn from.",
    "The very highest risks rest on those weights, and can exceed what the training data shows. "
    "Read one above 70% as very high, and no more exactly.",
    "The 95% interval covers chance in the training data, and what is unknown. It does not cover "
    "differences between hospitals, or what the inputs cannot see, such as frailty.",
    "Contributions and curves are associations, not the effects of treating a variable.",
    "Accuracy has not been examined by ethnicity.",
]


def shipped_evidence() -> Json:
    return json.loads(SHIPPED.with_name("sicula-evidence.json").read_text(encoding="utf-8"))


def model_card(model: SiculaModel, evidence: Json) -> str:
    """`evidence` is used only if it comes from the stays that the model was trained on."""
    data = model.header["data"]
    stand_ins = [line for part in data for line in _source(part).stand_ins]
    is_ours = evidence["cohort"] == model.header["cohort"]
    sections = [
        f"{_verbatim(model.name)}\n\n{PURPOSE}{_optional_inputs(model)}",
        "#### Intended use",
        _bullets(USES),
        "#### Training data",
        _table(("Source", "Stays", "Deaths", "Hospitals", "Credit"), map(_source_row, data)),
        _bullets(["Adults with a known outcome, one ICU stay per hospital admission.", *stand_ins]),
        "#### Library",
        _library(model),
        "#### Accuracy",
        _outer_accuracy(evidence) if is_ours else _inner_accuracy(model),
        "#### Limits",
        _bullets([_whose_risk(model), *cautions(model), *LIMITS]),
    ]
    return "\n\n".join(sections) + "\n"


def cautions(model: SiculaModel) -> list[str]:
    """What is weak about this particular fit."""
    found = []
    if (deaths := sum(part["deaths"] for part in model.header["data"])) < FEW_DEATHS:
        found.append(
            f"It learnt from only {deaths} deaths, so `sicula_risk` rests mostly on SAPS II's "
            "points, and the other fitted risks are unreliable."
        )
    unseen = [
        one.label for name, one in model.design.inputs.items() if len(set(model.ranges[name])) == 1
    ]
    if unseen:
        found.append(
            f"The training data has almost nothing on: {', '.join(unseen)}. In `sicula_risk`, such "
            "an effect comes from published weights."
        )
    if model.header["recalibration"]["notes"]:
        found.append("The accuracy above is that of the model before its recalibration.")
    return found


def _optional_inputs(model: SiculaModel) -> str:
    labels = [model.design.inputs[name].label for name in model.design.optional]
    return f" Its optional inputs are: {', '.join(labels)}." if labels else ""


def _whose_risk(model: SiculaModel) -> str:
    if model.population == OPEN_POPULATION:
        return f"**Its risks are those of {OPEN_POPULATION}.** {ELSEWHERE}"
    return f"**Its risks are those of** {_verbatim(model.population)}, and may not hold elsewhere."


def _source(part: Json) -> Source:
    label = part["source"]
    return SOURCES.get(label, Source(_verbatim(label) if label else "The trainer's own files"))


def _source_row(part: Json) -> Sequence[str]:
    source = _source(part)
    hospitals = f"{part['hospitals']:,}" if part["hospitals"] else "–"
    return source.name, f"{part['stays']:,}", f"{part['deaths']:,}", hospitals, source.credit


def _library(model: SiculaModel) -> str:
    header = model.header
    weights = [
        f"{_verbatim(one['learner'])} {one['weight']:.2f}"
        for fit in header["models"]
        if fit["model"] == BEDSIDE
        for one in fit["learners"]
    ]
    return (
        f"Weights from {header['folds']}-fold cross-validation, grouped by patient, with seed "
        f"{header['seed']}: {', '.join(weights)}."
    )


def _outer_accuracy(evidence: Json) -> str:
    def figure(study: Json, model: str, key: str, digits: int) -> str:
        estimate = study["aggregate"]["models"][model].get(key)
        if not estimate:
            return "too few to tell"
        value, low, high = (f"{estimate[part]:.{digits}f}" for part in ("value", "low", "high"))
        return f"{value} ({low}–{high})"

    rows = [
        (
            study["title"],
            f"{study['aggregate']['stays']:,}",
            figure(study, BEDSIDE, "auroc", 3),
            figure(study, "saps2_risk", "auroc", 3),
            figure(study, BEDSIDE, "observed_expected", 2),
        )
        for study in evidence["studies"]
    ]
    headings = ("Test", "Stays", "AUROC", "SAPS II's AUROC", "Observed / expected deaths")
    note = "On patients that neither the learners nor their weights had seen, with 95% intervals."
    return f"{note}\n\n{_table(headings, rows)}"


def _inner_accuracy(model: SiculaModel) -> str:
    rows = [
        (_verbatim(fit["model"]), f"{fit['stays']:,}", f"{fit['auroc']:.3f}", f"{fit['brier']:.4f}")
        for fit in model.header["models"]
    ]
    note = (
        "Cross-validated on the training data. The same folds set the weights, so these figures "
        "are slightly optimistic: `icu-models reproduce sicula` gives ones that are not."
    )
    return f"{note}\n\n{_table(('Model', 'Stays', 'AUROC', 'Brier score'), rows)}"


def _verbatim(text: str) -> str:
    """Text from a model file as a code span, inside which Markdown interprets nothing."""
    return "`" + (" ".join(text.replace("`", "'").replace("|", "/").split()) or "?") + "`"


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
