"""One model's deaths against its expected deaths, over time and by unit, as plain JSON."""

import numpy as np
import pandas as pd

from icu_models.metrics import counts, cusum
from icu_models.mortality.plain_json import Json, as_json
from icu_models.mortality.validation.columns import FEWEST_PATIENTS_NAMED
from icu_models.mortality.validation.performance import mortality_ratio
from icu_models.mortality.validation.periods import in_periods

ODDS_RATIOS = {"worse": 2.0, "better": 0.5}
FALSE_ALARM = 0.05
"""The chance of any signal in one direction, over all the stays, when deaths are as expected."""
COVERAGES = {"alert": 0.95, "alarm": 0.998}
# Among fewer units, trimming a tenth leaves an outlier in, to widen its own limits.
FEWEST_FOR_SPREAD = 11
FUNNEL_POINTS = 80


def over_time(died: np.ndarray, risk: np.ndarray, moments: pd.Series, length: str) -> Json | None:
    """The SMR by period, and the VLAD with its signals."""
    dated = moments.notna().to_numpy()
    if not dated.any():
        return None
    order = np.flatnonzero(dated)[_in_time(died[dated], risk[dated], moments.to_numpy()[dated])]
    died, risk, moments = died[order], risk[order], moments.iloc[order]
    periods = in_periods(moments, length)
    starts = np.flatnonzero(np.diff(periods.cat.codes)) + 1
    parts = zip(periods.cat.categories, np.split(died, starts), np.split(risk, starts), strict=True)
    return as_json(
        {
            "undated": np.count_nonzero(~dated),
            "first": f"{moments.iloc[0]:%Y-%m-%d}",
            "last": f"{moments.iloc[-1]:%Y-%m-%d}",
            "length": length,
            "periods": [{"level": name, **mortality_ratio(y, p)} for name, y, p in parts],
            **_vlad(died, risk, moments),
        }
    )


def _in_time(died: np.ndarray, risk: np.ndarray, moments: np.ndarray) -> np.ndarray:
    """Ties are shuffled: a file sorted by outcome would otherwise draw runs of deaths."""
    shuffled = np.random.default_rng(0).permutation(np.lexsort((died, risk)))
    return shuffled[np.argsort(moments[shuffled], kind="stable")]


def _vlad(died: np.ndarray, risk: np.ndarray, moments: pd.Series) -> Json:
    """By the week, since a step for each stay would give away each death's date and risk."""
    days = moments.to_numpy().astype("datetime64[D]")
    weeks = np.busday_offset(days, 0, roll="backward", weekmask="Mon").clip(min=days[0])
    ends = np.append(np.flatnonzero(np.diff(weeks)), len(weeks) - 1)
    limits = cusum.limits(risk, list(ODDS_RATIOS.values()), FALSE_ALARM)
    signals = [
        {"direction": direction, "week": str(weeks[end]), "since": str(weeks[start])}
        for (direction, ratio), limit in zip(ODDS_RATIOS.items(), limits, strict=True)
        for start, end in cusum.cusum(cusum.weights(died, risk, ratio), limit)[1]
    ]
    return {
        "weeks": weeks[ends].astype(str),
        "vlad": np.cumsum(risk - died)[ends].round(1),
        "limits": dict(zip(ODDS_RATIOS, limits, strict=True)),
        "signals": sorted(signals, key=lambda signal: signal["week"]),
    }


def funnel(
    died: np.ndarray, risk: np.ndarray, units: pd.Series, patients: np.ndarray
) -> Json | None:
    """Each unit that has enough patients to be named, if there are several."""
    stays = pd.DataFrame({"died": died, "risk": risk, "patient": patients}, units.index)
    table = stays.groupby(units, observed=True).agg(
        n=("died", "size"),
        deaths=("died", "sum"),
        expected=("risk", "sum"),
        patients=("patient", "nunique"),
    )
    table = table[(table.pop("patients") >= FEWEST_PATIENTS_NAMED) & (table["expected"] > 0)]
    if len(table) < 2:
        return None
    deaths, expected = table["deaths"], table["expected"]
    spread = counts.dispersion(deaths, expected)
    lines = {name: (coverage, 0.0) for name, coverage in COVERAGES.items()}
    if spread.between and len(table) >= FEWEST_FOR_SPREAD:
        lines["widened"] = (COVERAGES["alarm"], spread.between)
    sides = {
        name: counts.outside(deaths, expected, counts.funnel_limits(expected, *line))
        for name, line in lines.items()
    }
    least = min(expected.min() * 0.7, expected.max() * 0.1)
    grid = np.geomspace(least, expected.max() * 1.1, FUNNEL_POINTS)
    return as_json(
        {
            "units": table.assign(level=table.index.astype(str), **sides).to_dict("records"),
            "not_drawn": len(died) - table["n"].sum(),
            "dispersion": spread,
            "expected": grid.round(3),
            "limits": {n: counts.funnel_limits(grid, *line).round(4) for n, line in lines.items()},
        }
    )
