"""The steps of reading MIMIC that look at several entries of a stay together."""

import numpy as np
import pandas as pd

from icu_models.readers.sources import mimic_codes as codes
from icu_models.readers.sources.shaping import PLACE, Entries, count, none_at_first
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.records import ReadReport

# Anaesthetics given in theatre are not in the ICU's chart.
ANAESTHESIA_HOURS = 2.0


def finish(entries: Entries, stays: pd.DataFrame, report: ReadReport) -> None:
    _keep_arterial_gases(entries, report)
    _subtract_irrigation(entries, report)
    _mark_what_is_recorded(entries)
    stays["weight"] = _first_weight(entries.take("weight"), report)
    stays.loc[stays["died_hours"] <= 0, "problem"] = "the time of death is before ICU admission"
    entries.add("sedated", _anaesthesia(entries, stays))


def _anaesthesia(entries: Entries, stays: pd.DataFrame) -> pd.DataFrame:
    """A surgical patient's first hours on the ventilator, which may begin well after `intime`."""
    operated = stays.index[stays["admission_type"].str.endswith("surgical")]
    breathing = entries["ventilated"]
    chosen = breathing["stay"].isin(operated.intersection(entries.stays_with("sedated")))
    first = breathing[chosen & (breathing["value"] > 0)].groupby("stay")["hours"].min()
    return pd.DataFrame(
        {"hours": first, "value": 1.0, "end": first + ANAESTHESIA_HOURS}
    ).reset_index()


def _keep_arterial_gases(entries: Entries, report: ReadReport) -> None:
    key = [*PLACE, "specimen"]
    # MIMIC-III has no specimen numbers, so two samples of one minute cannot be told apart.
    arterial = entries.take("specimen").reindex(columns=[*key, "value"]).groupby(key)["value"].min()
    for name in codes.GASES.keys() & entries.keys():
        gases = entries[name]
        kept = (arterial.reindex(pd.MultiIndex.from_frame(gases[key])) == 1).to_numpy()
        count(report, name, "not labelled as arterial", ~kept)
        entries[name] = gases[kept]


def _subtract_irrigation(entries: Entries, report: ReadReport) -> None:
    drained, instilled = (
        entries.take(f"urine_output:{form}").groupby(PLACE)["value"].sum()
        for form in ("irrigated", "irrigant")
    )
    urine = drained - instilled.reindex(drained.index)
    count(report, "urine_output", "mixed with an unknown volume of irrigation", urine.isna())
    entries.add("urine_output", urine.dropna().reset_index())


def _mark_what_is_recorded(entries: Entries) -> None:
    """Silence means no treatment only where the chart that would show it is there."""
    for name in ("ventilated", "renal_replacement"):
        entries.add(name, none_at_first(entries.stays_with("heart_rate")))
    fluids = ("fluid_bolus", "fluid_input", "fluid_input:expander")
    given = np.unique(np.concatenate([entries.stays_with(name) for name in fluids]))
    for name in ("sedated", "norepinephrine", "epinephrine", "dopamine", "dobutamine"):
        entries.add(name, none_at_first(given))


def _first_weight(weights: pd.DataFrame, report: ReadReport) -> pd.Series:
    impossible = VARIABLES["weight"].impossible(weights["value"])
    count(report, "weight", "impossible", impossible)
    first_day = weights[~impossible & (weights["hours"] <= 24)].sort_values([*PLACE, "value"])
    return first_day.groupby("stay")["value"].first().round(1)
