"""Drugs and urine as the dictionary's variables, by the names that record systems give them."""

import re
from functools import lru_cache

import numpy as np
import pandas as pd

from icu_models.readers.exchange.stays import HOUR
from icu_models.readers.mapping import Mapping
from icu_models.variables import drugs
from icu_models.variables.dictionary import UNCLOCKED_HOURS

# Beside the databases' names: those of other countries, and of drugs that no model was trained on.
INFUSED = {
    **drugs.INFUSED,
    "norepinephrine": r"nor.?(epi|adren)|levophed|arterenol",
    "epinephrine": r"epinephe?rin|adrenalin|suprarenin",
    "dopamine": "dopamin",
    "phenylephrine": "phenylephrin|neo.?syn",
    "angiotensin_ii": "^angiotensin$|angiotensin ii(?! receptor)|giapreza",
    "other_vasopressor": "terlipressin",
    "other_inotrope": "milrinon|isoprenalin|isoproterenol|levosimendan|enoximon",
}
LOCAL_FORM = re.compile(f"{drugs.LOCAL_FORM}|{drugs.LOCAL_ANAESTHETIC}|racepi|racemic", re.I)
LOCAL_ROUTE = re.compile(f"{drugs.LOCAL_ROUTE}|nebuli|respiratory tract|nasal", re.I)
IRRIGANT = r"irrigant.*\bin\b|irrigation.urine"
IRRIGATED = r"irrigant.*urine|urine.*irrigant"
URINE = (
    r"^(foley|void|condom cath|straight cath|suprapubic|ileoconduit)$"
    r"|^([lr] )?(nephrostomy|ureteral stent)$"
)


def named(names: pd.Series, pattern: str) -> pd.Series:
    return names.isin([name for name in names.unique() if re.search(pattern, name, re.I)])


def drug_entries(given: pd.DataFrame, mapping: Mapping) -> pd.DataFrame:
    """From entries of a `medication`. A single dose ends as it starts, and a stop is a 0."""
    names = given["medication"].astype("str")
    ours = {name: variables_of(name) for name in names.unique() if not mapping.match(name)}
    written = given["value"].unique()
    stopped = given["value"].isin(
        written[pd.to_numeric(written.astype(object), errors="coerce") == 0]
    )
    ordered = given.assign(name=names).reset_index(drop=True).sort_values("start", kind="stable")
    ordered = ordered[ordered["status"] == ""]  # an entry in error does not end the one before
    following = ordered.groupby(["owner", "name"], observed=True)["start"].shift(-1)
    following = following.reindex(range(len(given)))
    until = given["end"].fillna(following.set_axis(given.index))
    until = until.fillna(given["start"] + UNCLOCKED_HOURS * HOUR)
    parts = [given[~names.isin([name for name in ours if ours[name]])]]
    for variable in dict.fromkeys(one for found in ours.values() for one in found):
        rows = names.isin([name for name in ours if variable in ours[name]]).to_numpy()
        entries = given.assign(medication=variable)
        if variable not in INFUSED or variable == "sedated":
            rows = rows & ~stopped.to_numpy()
            lasts = drugs.WAKING_HOURS * HOUR
            entries = entries.assign(value="yes", unit="", end=until + lasts)
        elif variable.startswith("other_"):  # several drugs, of which one may stop alone
            rows, entries = rows & ~stopped.to_numpy(), entries.assign(end=until)
        parts.append(entries[rows])
    return pd.concat(parts).astype({"medication": "str", "value": "str", "unit": "str"})


@lru_cache(maxsize=4096)
def variables_of(name: str) -> list[str]:
    """What giving a drug of this name says: dexmedetomidine sedates, and treats delirium."""
    if LOCAL_FORM.search(name):
        return []
    infused = [drug for drug, pattern in INFUSED.items() if re.search(pattern, name, re.I)]
    others = {"antibiotic": drugs.ANTIBIOTIC, "delirium_drug": drugs.DELIRIUM}
    return infused[:1] + [
        kind for kind, pattern in others.items() if re.search(pattern, name, re.I)
    ]


def less_irrigation(urine: pd.DataFrame, instilled: pd.DataFrame) -> np.ndarray:
    """Each volume of urine, less what was run into the bladder since the one before."""
    volume = pd.to_numeric(urine["value"].astype(object), errors="coerce").to_numpy(float)
    drained, washes = (
        frame[["owner", "start"]].astype({"owner": "str"}).reset_index(drop=True)
        for frame in (urine, instilled)
    )
    washes["volume"] = pd.to_numeric(instilled["value"].astype(object), errors="coerce").to_numpy()
    paired = pd.merge_asof(
        washes.dropna().sort_values("start"),
        drained.reset_index().dropna().sort_values("start"),
        on="start",
        by="owner",
        direction="forward",
    ).dropna()
    return np.maximum(
        volume - np.bincount(paired["index"].astype(int), paired["volume"], len(urine)), 0
    )
