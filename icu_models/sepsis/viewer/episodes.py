"""Each shock onset and bolus with the score around it, as in the paper's Figure 2c and 2d."""

from dataclasses import dataclass

import numpy as np

from icu_models.sepsis.model import trends
from icu_models.sepsis.viewer.stay import Stay
from icu_models.sepsis.viewer.words import STEADY, movement, signed

SHOWN_AFTER_ONSET = 6
SHOWN_AROUND_BOLUS = 10
EXPLAINED = {
    "shock_onset": (
        "Δ1 is the mean score of the last six hours before onset, less that of the six before. "
        "Δ2 is how much that step exceeds the step before it."
    ),
    "fluid_bolus": (
        "Δprior is the score at the bolus, less its mean over the five hours before. Δpost is the "
        "mean of the five hours after, less the score at the bolus. Δtreat is Δpost less Δprior: "
        "below 0, the trend eased. Scores also tend to fall after a bad moment with no treatment, "
        "so this does not prove a response."
    ),
}


@dataclass(frozen=True, eq=False)
class Episode:
    """Times are hours from the event."""

    kind: str  # shock_onset or fluid_bolus
    title: str
    finding: str
    figures: str
    hours: np.ndarray
    scores: np.ndarray
    means: list[tuple[float, float, float]]  # from, to, and the mean score between


def before_shock(stay: Stay) -> list[Episode]:
    table = trends.before_onset(stay.grid, stay.scores(), stay.onsets)
    offsets = np.arange(-trends.LEAD_HOURS, SHOWN_AFTER_ONSET + 1)
    curves = trends.hours_around(stay.grid, stay.scores(), stay.onsets, offsets)
    onsets = stay.marks.get("shock_onset", ((), ()))
    return [
        Episode(
            "shock_onset",
            f"{title}: {stay.clock.tell_both(hours)}",
            _lead_up(row.delta1, row.mean_6_12 - row.mean_12_18),
            f"Δ1 {signed(row.delta1, 2)} · Δ2 {signed(row.delta2, 2)}",
            offsets - hours % 1,
            curve,
            [(-18, -12, row.mean_12_18), (-12, -6, row.mean_6_12), (-6, 0, row.mean_0_6)],
        )
        for hours, title, curve, row in zip(*onsets, curves, table.itertuples(), strict=True)
    ]


def around_boluses(stay: Stay) -> list[Episode]:
    given, window = stay.boluses, trends.TREATMENT_HOURS
    table = trends.around_treatment(stay.grid, stay.scores(), given.at).assign(
        given_at=given.hours,
        volume=given.value,
        alone=trends.isolated(given.at),
        instead=stay.ward.no_recovery(stay.at(*np.fmin(given.hours + window, stay.grid.hours[-1]))),
    )
    offsets = np.arange(-SHOWN_AROUND_BOLUS, SHOWN_AROUND_BOLUS + 1)
    curves = trends.hours_around(stay.grid, stay.scores(), given.at, offsets)
    return [
        Episode(
            "fluid_bolus",
            f"{row.volume:,.0f} mL at {stay.clock.tell(row.given_at)}",
            _response(row.delta_prior, row.delta_post, row.alone, row.instead),
            f"Δprior {signed(row.delta_prior, 2)} · Δpost {signed(row.delta_post, 2)} · "
            f"Δtreat {signed(row.delta_treat, 2)}",
            offsets + row.hour - row.given_at,
            curve,
            [(-window, 0, row.mean_before), (0, window, row.mean_after)],
        )
        for curve, row in zip(curves, table.itertuples(), strict=True)
    ]


def _lead_up(last_step: float, step_before: float) -> str:
    if np.isnan(last_step):
        return "Too few hours were scored before this onset to show a trend."
    sentence = f"In the six hours before onset L-DSS was {movement(last_step)} on the previous six"
    if np.isnan(step_before):
        return f"{sentence}."
    return f"{sentence}, which were {movement(step_before)} on the six before them."


def _response(prior: float, post: float, alone: bool, instead: str) -> str:
    before = _direction(prior, "rising", "falling", "steady")
    after = _direction(post, "higher on average", "lower on average", "about the same")
    company = "An isolated bolus." if alone else "Another bolus within five hours blurs this."
    if instead and post < STEADY:
        return f"L-DSS was {before} before. No response can be read after it: {instead}."
    return f"L-DSS was {before} before, and {after} after. {company}"


def _direction(delta: float, up: str, down: str, level: str) -> str:
    if np.isnan(delta):
        return "too seldom scored"
    return level if abs(delta) < STEADY else up if delta > 0 else down
