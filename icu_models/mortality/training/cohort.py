"""The stays that the mortality models learn from, and their design matrices."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from icu_models.clinical.chart import Chart
from icu_models.clinical.first_day import first_day
from icu_models.clinical.phrases import row_problems
from icu_models.clinical.scores import caveats
from icu_models.errors import Refusal
from icu_models.mortality.model.design import BEDSIDE, FIRST_DAY_MODELS, extended_name
from icu_models.mortality.model.fingerprints import fingerprints, source_labels
from icu_models.mortality.model.summaries import WINDOWS, unscorable
from icu_models.mortality.selection import follow, patient_numbers, readmission_steps
from icu_models.mortality.training.blanking import thinned_at_random
from icu_models.mortality.training.design import DESIGN
from icu_models.readers.sources.combine import subset
from icu_models.readers.sources.reserved import reserved_for_testing
from icu_models.variables.records import Records, Timelines

FEWEST_STAYS = 50
FEWEST_OF_EACH_OUTCOME = 10
# The extended model has some 200 columns, and no prior to lean on.
FEWEST_FOR_EXTENDED = 30


@dataclass(frozen=True, eq=False)
class Rows:
    """One model's rows. `stay` gives each row's stay; a `copy` lacks some of its columns."""

    x: np.ndarray
    stay: np.ndarray
    copy: np.ndarray

    @classmethod
    def of(cls, x: np.ndarray) -> "Rows":
        return cls(x, np.arange(len(x)), np.zeros(len(x), bool))

    def where(self, rows: np.ndarray) -> "Rows":
        return Rows(self.x[rows], self.stay[rows], self.copy[rows])


@dataclass(frozen=True, eq=False)
class Cohort:
    records: Records
    table: pd.DataFrame
    flow: list[dict[str, Any]]
    seen: np.ndarray
    """The fingerprints of these stays, and of the same people's stays that were left out."""
    seed: int

    @classmethod
    def of(cls, records: Records, *, seed: int = 0, keep_test_split: bool = False) -> "Cohort":
        """Adults with a known outcome, one ICU stay per hospital admission."""
        stays = records.stays
        if "died" not in stays or stays["died"].isna().all():
            raise Refusal(
                "Training needs outcomes, and no stay has one. Add a `died` column (yes or no, in "
                "hospital), or give a table of patient_id and died with --outcomes."
            )
        table, patients = first_day(records), patient_numbers(stays)
        unscored = np.any([row_problems(records) != "", *caveats.refusals(table).values()], axis=0)
        reserved = reserved_for_testing(stays) & (not keep_test_split)
        steps = [
            ("Reserved for testing (--keep-test-split uses them)", reserved),
            *readmission_steps(stays, patients),
            ("Outcome unknown", stays["died"].isna().to_numpy()),
            ("Not scored: under 16, no age, or unreadable", unscored),
            ("No physiology", DESIGN.lacks_physiology(table)),
        ]
        died = (stays["died"] == 1).to_numpy()
        kept, flow = follow(steps, died)
        flow = [step for step in flow if step["stays"]]
        _check_size(died[kept], patients[kept], flow)
        seen = np.unique(fingerprints(table)[np.isin(patients, patients[kept])])
        chosen = subset(records, kept)  # type: ignore[type-var]
        return cls(chosen, table[kept].reset_index(drop=True), flow, seen, seed)

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def died(self) -> np.ndarray:
        return self.table["died"].to_numpy(float)

    @cached_property
    def patients(self) -> np.ndarray:
        return patient_numbers(self.records.stays)

    @cached_property
    def sources(self) -> np.ndarray:
        return source_labels(self.records.stays).to_numpy(object)

    @cached_property
    def hospitals(self) -> np.ndarray:
        """A number per hospital, or -1 where the source names none."""
        stays = self.records.stays
        return pd.factorize(stays.get("hospital", pd.Series(np.nan, stays.index)))[0]

    @property
    def digest(self) -> str:
        """Ties a model file to the evidence from the same stays."""
        marks = np.sort(2 * fingerprints(self.table) + self.died.astype(np.int64))
        return hashlib.sha256(marks.astype("<i8").tobytes()).hexdigest()[:12]

    def describe(self) -> list[dict[str, Any]]:
        """Each source's size, largest first."""
        return [
            {
                "source": source,
                "stays": int((rows := self.sources == source).sum()),
                "deaths": int(self.died[rows].sum()),
                "hospitals": len(set(self.hospitals[rows]) - {-1}),
            }
            for source in pd.Series(self.sources).value_counts().index
        ]

    @cached_property
    def designs(self) -> dict[str, Rows]:
        """A design for each model that these stays can support."""
        designs = first_day_designs(self.table)
        if isinstance(self.records, Timelines):
            designs |= self._extended_designs(self.records)
        return designs

    def _extended_designs(self, timelines: Timelines) -> dict[str, Rows]:
        # Each stay also appears with columns lacking. Without such copies, a model takes a column
        # that was never exported for a test that nobody needed, and its risks come out too low.
        thinned = thinned_at_random(timelines, self.seed)
        versions = [(Chart(timelines), self.table), (Chart(thinned), first_day(thinned))]
        stay, copy = np.tile(np.arange(len(self)), 2), np.repeat([False, True], len(self))
        designs = {}
        for hours in WINDOWS:
            usable = [unscorable(chart, hours) == "" for chart, _ in versions]
            if fewest_of_an_outcome(self.died[usable[0]], self.patients[usable[0]]) >= (
                FEWEST_FOR_EXTENDED
            ):
                name = extended_name(hours)
                x = np.vstack([DESIGN.matrix(name, DESIGN.window(*one, hours)) for one in versions])
                designs[name] = Rows(x, stay, copy).where(np.concatenate(usable))
        return designs


def first_day_designs(table: pd.DataFrame) -> dict[str, Rows]:
    columns = DESIGN.first_day(table)
    designs = {name: Rows.of(DESIGN.matrix(name, columns)) for name in FIRST_DAY_MODELS}
    return designs | {BEDSIDE: Rows.of(DESIGN.graded(DESIGN.given(table), columns))}


def fewest_of_an_outcome(died: np.ndarray, patients: np.ndarray) -> int:
    """The patients who died, or those who survived, whichever are fewer."""
    return min(len(np.unique(patients[died == outcome])) for outcome in (0, 1))


def is_trainable(died: np.ndarray, patients: np.ndarray) -> bool:
    outcomes = fewest_of_an_outcome(died, patients)
    return len(died) >= FEWEST_STAYS and outcomes >= FEWEST_OF_EACH_OUTCOME


def _check_size(died: np.ndarray, patients: np.ndarray, flow: list[dict[str, Any]]) -> None:
    if not is_trainable(died, patients):
        left_out = "".join(f" Left out: {step['step']}, {step['stays']:,}." for step in flow)
        raise Refusal(
            f"Too few stays to train on: {len(died):,}, with {died.sum():,} deaths. It takes at "
            f"least {FEWEST_STAYS} stays, with {FEWEST_OF_EACH_OUTCOME} patients who died and "
            f"{FEWEST_OF_EACH_OUTCOME} who survived.{left_out} Add more stays, or use the shipped "
            "model."
        )
