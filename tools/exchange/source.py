"""A database's entries by clock time, as both writers take them."""

from pathlib import Path

import numpy as np
import pandas as pd

from icu_models.clinical.chart import Chart
from icu_models.clinical.spans import Spans
from icu_models.errors import Refusal
from icu_models.readers.read import read
from icu_models.variables.dictionary import DOSE_UNKNOWN, DRUGS, VARIABLES
from icu_models.variables.drugs import WAKING_HOURS
from icu_models.variables.records import Timelines

# A drug whose running gives each state.
STANDS_FOR = {"sedated": "propofol", "delirium_drug": "haloperidol"}


class Source:
    """Each stay is written as a hospital stay of its own, under its own number."""

    def __init__(self, database: Path) -> None:
        records = read(database)
        if not isinstance(records, Timelines) or "hour_zero" not in records.stays:
            raise Refusal("Give a database with clock times, such as the MIMIC-IV demo.")
        self.chart, self.stays = Chart(records), records.stays

    def entries(self, name: str) -> pd.DataFrame:
        charted = self.chart.charted(name)
        rows = self.timed(charted.stay, time=charted.hours)
        return rows.assign(value=charted.value, cuff=self.chart.flagged(name, "cuff"))

    def fluids(self) -> pd.DataFrame:
        parts = []
        for name in ("fluid_bolus", "fluid_input"):
            given, ends = self.chart.charted(name), self.chart.ends(name)
            rows = self.timed(given.stay, time=given.hours, end=np.fmax(ends, given.hours))
            kind = np.where(self.chart.flagged(name, "expander"), "Ringer", VARIABLES[name].label)
            parts.append(rows.assign(value=given.value, fluid=kind))
        return pd.concat(parts)

    def stretches(self, spans: Spans, shortened_by: float = 0) -> pd.DataFrame:
        last = self.stays["last_hour"].to_numpy()[spans.stay]
        end = np.maximum(np.fmin(spans.end, last + 24) - shortened_by, spans.start)
        return self.timed(spans.stay, time=spans.start, end=end).assign(value=spans.value)

    def infusions(self) -> pd.DataFrame:
        """Each drug's total rate over time."""
        parts = [
            self.stretches(self.chart.spans(drug)).assign(drug=drug, unit=VARIABLES[drug].unit)
            for drug in DRUGS
        ] + [
            self.stretches(self.chart.spans(state), WAKING_HOURS).assign(drug=drug, unit="mg/h")
            for state, drug in STANDS_FOR.items()
        ]
        rows = pd.concat(parts, ignore_index=True)
        unknown = rows["value"] == DOSE_UNKNOWN
        unit = rows["unit"].str.replace("µg", "mcg").mask(unknown, "mL/h")
        return rows.assign(value=rows["value"].mask(unknown, 1), unit=unit)

    def timed(self, stay: np.ndarray, **hours: np.ndarray) -> pd.DataFrame:
        zero = self.stays["hour_zero"].to_numpy()[stay]
        times = {key: zero + np.rint(h * 3600).astype("timedelta64[s]") for key, h in hours.items()}
        return pd.DataFrame({"id": self.stays["patient_id"].to_numpy()[stay], **times})
