"""Our fluid boluses beside mimic-code's, matched by stay and minute."""

import numpy as np
import pandas as pd

from icu_models.clinical.boluses import boluses
from icu_models.clinical.chart import Chart
from tools.mimic_code.conventions import AFTER_THE_STAY, SAME, UNEXPLAINED
from tools.mimic_code.source import Source

KEY = ["icustay_id", "charttime"]
COLLOIDS = (30008, 30012, 220862, 220864, 225174)
WATER_OR_DILUENT = (30058, 225797, 226089)


def compare_boluses(chart: Chart, source: Source, peer: pd.DataFrame) -> pd.DataFrame:
    stays = chart.stays.assign(icustay_id=chart.stays["patient_id"].astype(int))
    found = boluses(chart)
    times = stays["admitted_at"].to_numpy()[found.stay] + pd.to_timedelta(found.hours, unit="h")
    ours = pd.DataFrame(
        {
            "icustay_id": stays["icustay_id"].to_numpy()[found.stay],
            "charttime": times.round("min"),
            "ours": found.value,
        }
    )
    theirs = peer.rename(columns={"crystalloid_bolus": "theirs"}).astype({"charttime": "M8[s]"})
    both = ours.merge(theirs, how="outer").merge(stays).merge(_given(source), how="left")
    verdicts = {
        SAME: (both["ours"] - both["theirs"]).abs() < 1,
        AFTER_THE_STAY: both["ours"].isna()
        & (both["charttime"] >= both[["discharged_at", "died_at"]].min(axis=1)),
        "it counts water by tube, and a drug's diluent": both["ours"].isna() & both["water"],
        "it leaves out colloids": both["colloid"] & (both["ours"] > both["theirs"].fillna(0)),
        "it gives a long infusion's whole volume, and we its first hour's": both["long"]
        & (both["ours"] < both["theirs"]),
        "it leaves out a small volume given at the same time": both["small"]
        & (both["ours"] > both["theirs"]),
    }
    chosen = [condition.to_numpy(bool, na_value=False) for condition in verdicts.values()]
    return both[["patient_id", "ours", "theirs"]].assign(
        score="Boluses", component="volume", verdict=np.select(chosen, list(verdicts), UNEXPLAINED)
    )


def _given(source: Source) -> pd.DataFrame:
    """What kinds of fluid the source charts at each time."""
    carevue = source.table("inputevents_cv", *KEY, "itemid")
    columns = ("icustay_id", "starttime", "endtime", "itemid", "amount", "ordercategoryname")
    metavision = source.table("inputevents_mv", *columns).rename(columns={"starttime": "charttime"})
    rows = pd.concat([carevue, metavision], ignore_index=True)
    kinds = rows[KEY].assign(
        colloid=rows["itemid"].isin(COLLOIDS),
        water=rows["itemid"].isin(WATER_OR_DILUENT),
        long=rows["endtime"] - rows["charttime"] > pd.Timedelta(hours=1),
        small=rows["ordercategoryname"].str.contains("Fluid Bolus") & (rows["amount"] < 250),
    )
    return kinds.groupby(KEY, as_index=False).any()
