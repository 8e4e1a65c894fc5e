"""Keeps a fitted model from being judged on the stays that it was fitted on."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from icu_models.mortality.model.fingerprints import source_labels
from icu_models.mortality.risks import PUBLISHED_EQUATIONS, label
from icu_models.mortality.scoring import Scored
from icu_models.mortality.validation.performance import too_few
from icu_models.readers.sources.known import SOURCES

# When this much of an open data set is recognised, the rest are training stays too, whose values
# a changed chart rule has moved. They are the sicker ones, and would pass for a validation.
NEARLY_ALL = 0.9
# An eICU stay's values depend on which tables are given, so the demo is known by its size.
EICU_DEMO_STAYS = range(2000, 2521)
SAME_PATIENTS = (
    "{} contains patients whom the fitted models were trained on. Only stays with the very same "
    "first-day values are recognised and left out, so this is not an independent validation of "
    "those models."
)


class Seen:
    """For each fitted model among `names`, the included stays that it was fitted on."""

    def __init__(
        self, scored: Scored, names: list[str], died: np.ndarray, included: np.ndarray
    ) -> None:
        model, records = scored.model, scored.records
        trained, self.overlap = _trained(scored, included)
        self.included, self.recalibrations = included, model.header["recalibration"]["notes"]
        self.rows = {name: trained for name in names if name not in PUBLISHED_EQUATIONS}
        if "sicula_risk" in self.rows:
            recalibrated = included & model.recalibrated_on(records, scored.first_day)
            self.rows["sicula_risk"] = trained | recalibrated
        # With too few other stays, a model is judged on them all and marked.
        self.apparent = [
            name
            for name, rows in self.rows.items()
            if rows.any() and too_few(died[included & ~rows])
        ]
        self.overlapping = list(self.rows) if self.overlap else []

    def hidden(self, risks: pd.DataFrame) -> pd.DataFrame:
        judged = {name: rows for name, rows in self.rows.items() if name not in self.apparent}
        return risks.assign(**{name: risks[name].mask(rows) for name, rows in judged.items()})

    def cautions(self, names: list[str]) -> Iterator[str]:
        """What should be said of the models in `names`."""
        alike: dict[tuple[int, bool], list[str]] = {}
        for name, rows in self.rows.items():
            if name in names and (count := int(rows.sum())):
                alike.setdefault((count, name in self.apparent), []).append(label(name))
        stays = int(self.included.sum())
        for (count, is_apparent), labels in alike.items():
            used = f"{count:,} of these {stays:,} stays were used to train or recalibrate"
            consequence = (
                "Figures marked apparent come from those stays, and are not a validation."
                if is_apparent
                else f"For these, only the other {stays - count:,} stays count."
            )
            yield f"{used}: {'; '.join(labels)}. {consequence}"
        if self.recalibrations and "sicula_risk" in set(names) & set(self.rows):
            yield (
                f"SICULA was recalibrated ({'; '.join(self.recalibrations)}), so it takes that "
                "cohort's deaths as normal, and hides any excess that it had."
            )
        if set(names) & set(self.overlapping):
            yield SAME_PATIENTS.format(SOURCES[self.overlap].name)


def _trained(scored: Scored, included: np.ndarray) -> tuple[np.ndarray, str]:
    """The included stays that training saw, and any source in which more may go unrecognised."""
    sizes = {part["source"]: part["stays"] for part in scored.model.header["data"]}
    labels = source_labels(scored.records.stays).to_numpy()
    trained = included & scored.model.trained_on(scored.records, scored.first_day)
    for source in filter(None, sizes):
        rows = included & (labels == source)
        if trained[rows].sum() > NEARLY_ALL * rows.sum():
            trained |= rows
    if sizes.get("eicu", 0) in EICU_DEMO_STAYS and (eicu := labels == "eicu").any():
        if eicu.sum() > EICU_DEMO_STAYS[-1]:
            return trained, "eicu"
        trained |= included & eicu
    return trained, "mimic-iii" if "challenge-2012" in sizes and "mimic-iii" in labels else ""
